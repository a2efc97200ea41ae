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
DOTS = """return [...document.querySelectorAll("#scene .plain .tracepoints .point")]
    .map((dot) => dot.getBoundingClientRect())
    .map((r) => [r.x + r.width / 2, r.y + r.height / 2])"""


def test_this_plotly_takes_the_fast_path(page):
    page.open()
    page.find("#noise").send_keys(Keys.END)
    page.expect("#equation", Shown("noise=3").text["equation"])
    page.frames(5)
    assert page.find("#scene .plot canvas")
    assert not page.js("return document.querySelector('#scene .plain')")
    page.js("return regplane.scene.withImage(1, (image) => globalThis.saved = image.toDataURL())")
    assert len(page.js("return saved")) > 20_000


@pytest.mark.parametrize(
    "spoil",
    [
        "delete scene.glplot._stopped",
        "scene.traces.points && delete scene.traces.points.scatterPlot.pointCount",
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
    page.until(lambda: (dots := page.js(DOTS)) and np.abs(dots[:5] - wanted).max() < 1.5)
    assert page.text("#faults") == ""
    assert (
        page.js(
            "let width; await regplane.scene.withImage(2, (i) => width = i.width); return width"
        )
        > 1000
    )
