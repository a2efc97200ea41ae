"""The scene is drawn whether or not Plotly's private parts are as the fast path expects."""

import numpy as np
import pytest
from selenium.webdriver import Keys

from tests.links import Shown

# Each spoils a scene just after Plotly has made it, as another release might.
SPOILT = """let plotly;
Object.defineProperty(globalThis, "Plotly", { get: () => plotly, set(library) {
    const spoiling = (make) => async (holder, ...rest) => {
        await make(holder, ...rest);
        const scene = holder._fullLayout.scene?._scene;
        if (scene) { %s }
    };
    plotly = { ...library, newPlot: spoiling(library.newPlot), react: spoiling(library.react) };
} });"""
DOTS = """return [...document.querySelectorAll("#scene .plain [class*=tracepoints-] .point")]
    .map((dot) => dot.getBoundingClientRect())
    .map((r) => [r.x + r.width / 2, r.y + r.height / 2])"""


def test_this_plotly_takes_the_fast_path(page):
    page.open()
    page.find("#noise").send_keys(Keys.END)
    page.expect("#equation", Shown("noise=3").text["equation"])
    page.frames(5)
    assert page.find("#scene .plot canvas")
    assert page.find("#scene[data-painter=webgl]")


@pytest.mark.parametrize(
    "spoil",
    [
        "delete scene.glplot._stopped",
        "scene.traces.points && delete scene.traces.points.scatterPlot.vertexCount",
        "scene.traces.residuals && (scene.traces.residuals.linePlot.update = null)",
    ],
)
def test_another_plotly_draws_the_same_points_with_react(page, spoil):
    page.before_load(SPOILT % spoil)
    page.open()
    page.frames(10)
    page.find("#noise").send_keys(Keys.HOME)
    page.until(lambda: page.address("noise") == "0")
    points = Shown(page.driver.current_url.partition("?")[2]).cube("points").T[:5]
    wanted = np.array([page.on_screen(point) for point in points])

    def misses():
        dots = np.reshape(page.js(DOTS), (-1, 1, 2))
        return np.abs(dots - wanted).max(axis=2).min(axis=0, initial=np.inf)

    page.until(lambda: misses().max() < 1.5)
    assert page.find("#scene[data-painter=react]")
    assert page.text("#faults") == ""
