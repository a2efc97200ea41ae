"""Whether the plane can be trusted, and what one point can do to it."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from components.display import widgets
from components.display.markup import hint, join, say, tinted
from components.display.names import own_name, shape_name
from components.display.numbers import fraction
from components.moves import move_key
from components.scenario.kinds import Choice, Text
from components.scenario.settings import MOVE, SELECT
from components.scene import draw_scene
from components.scene.figure import Figure
from components.scene.layers.points import ring
from components.scene.layers.shadows import SIMPLE_LINES
from components.stage import Stage
from components.views import residual_plots as plots
from components.views.rows import row_name
from components.views.view import Fact, Picture, View, needs_vertical, value_slider
from regression.design import Variable
from regression.diagnostics import outlier_p_value

PLOT = Choice(
    "plot",
    "Plot",
    "residuals",
    options={"residuals": "Residuals", "order": "In order", "qq": "Q-Q", "influence": "Influence"},
)
AGAINST = Text("against", "Against", "")
HIDES = (SIMPLE_LINES,)
# A studentised residual beyond this is large. It marks an outlier if Bonferroni's test says so.
LARGE = 2
SIGNIFICANT = 0.05
PLOTS: dict[str, Callable[[Stage], Markup]] = {
    "residuals": lambda stage: plots.against(stage, stage.scenario[AGAINST]),
    "order": plots.in_order,
    "qq": plots.quantiles,
    "influence": plots.influence,
}


def _movable(stage: Stage) -> list[Variable | None]:
    """By axis."""
    floor: list[Variable | None] = [None if v.categorical else v for v in stage.axes]
    return [*floor, *[None] * (2 - len(floor)), stage.response]


def controls(stage: Stage) -> Markup:
    scenario = stage.scenario
    parts = [widgets.chips(PLOT, [scenario[PLOT]], PLOT.options)]
    if scenario[PLOT] == "residuals":
        names = {name: own_name(variable) for name, variable in stage.design.predictors.items()}
        parts.append(widgets.select(AGAINST, scenario[AGAINST], {"": "Fitted values", **names}))
    if stage.selected is not None:
        row = int(scenario[SELECT])
        for variable in filter(None, _movable(stage)):
            label = f"Move {own_name(variable, 24)}"
            setting = replace(MOVE, key=move_key(row, variable.name), label=label)
            # The track comes from the table as stored, so it does not run away from the point.
            stored = stage.opened.table[variable.name].values
            known = stored[~np.isnan(stored)]
            whole = replace(variable, values=known if len(known) else variable.values)
            value = variable.column.values[row - 1]
            parts.append(value_slider(stage, setting, whole, value, pad=0.7))
    return join(parts)


def draw(stage: Stage) -> Picture:
    figure = draw_scene(stage, skip=HIDES)
    plot, measures = PLOTS[stage.scenario[PLOT]](stage), plots.measures(stage)
    strongest = measures.most_influential
    position = strongest if stage.selected is None else stage.selected
    if position is None:
        return Picture(figure, plot)
    facts = {
        "row": Fact(_name(stage, position)),
        "influential": Fact() if strongest is None else Fact(_name(stage, strongest)),
        "studentised": Fact.of(measures.studentised[position]),
        "leverage": Fact.of(stage.fit.leverage[position], fraction),
        "cook": Fact.of(measures.cooks[position]),
    }
    if stage.selected is None:
        _mark(figure, position)
        verdict = _most_influential(stage, facts)
    else:
        _offer_handle(figure)
        verdict = _verdict(stage, facts)
    return Picture(figure, plot + verdict, facts=facts)


def _name(stage: Stage, position: int) -> str:
    return row_name(stage.table, int(stage.regression.rows[position]) + 1)


def _mark(figure: Figure, position: int) -> None:
    stage = figure.stage
    point = figure.cloud.points[:, stage.drawn_rows == stage.regression.rows[position] + 1]
    ring(figure, "most-influential", point)
    figure.label(_name(stage, position), point, "ink")


def _most_influential(stage: Stage, facts: dict[str, Fact]) -> Markup:
    start = "The most influential point"
    if np.isnan(plots.measures(stage).cooks).any():
        start = "Of the points whose influence is defined, the most influential"
    return say(
        f"{start} is {facts['row'].text}, which is ringed. Its Cook’s distance is "
        f"{facts['cook'].text}."
    ) + hint("Click any point to pick it up and move it. The stored data never change.")


def _offer_handle(figure: Figure) -> None:
    stage = figure.stage
    row = int(stage.scenario[SELECT])
    point = figure.cloud.points[:, stage.drawn_rows == row]
    keys = [variable and move_key(row, variable.name) for variable in _movable(stage)]
    if stage.response.transform:
        keys[2] = None  # It is drawn on another scale than its slider's.
    figure.handle = {"at": figure.box.to_cube(point)[:, 0].tolist(), "keys": keys}


def _verdict(stage: Stage, facts: dict[str, Fact]) -> Markup:
    fit, shape = stage.fit, shape_name(stage.design)
    stray, leverage, cook = (facts[name] for name in ("studentised", "leverage", "cook"))
    if leverage.value == 1:
        return say(
            f"This point has leverage 1: the {shape} passes through it wherever it is, so its "
            "studentised residual and Cook’s distance are undefined."
        )
    if not fit.rss:
        return say(f"This point lies on the {shape}. Its leverage is {leverage.text}.")
    if math.isnan(stray.value):
        return say(
            f"Without this point, the {shape} would pass through all the others. That leaves no "
            "scatter to judge it against, so its studentised residual is undefined. Its leverage "
            f"is {leverage.text}, and its Cook’s distance is {cook.text}."
        )
    outlying = "a possible outlier" if abs(stray.value) > LARGE else "not an outlier"
    if outlier_p_value(fit, stray.value) < SIGNIFICANT:
        outlying = "an outlier"
    influence = "some" if cook.value > 4 / fit.n else "little"
    return say(
        "This point is ",
        tinted(outlying, "points"),
        f" (studentised residual {stray.text}), has ",
        tinted("high" if leverage.value > 2 * fit.rank / fit.n else "ordinary", "points"),
        f" leverage ({leverage.text}), and ",
        tinted("strong" if cook.value > 0.5 else influence, "points"),
        f" influence (Cook’s distance {cook.text}).",
    )


VIEW = View(
    "diagnostics",
    "Diagnostics",
    "Can I trust this {shape}?",
    draw,
    (PLOT, AGAINST),
    controls,
    needs_vertical,
    HIDES,
)
