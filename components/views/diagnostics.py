"""Whether the plane can be trusted, and what one point can do to it."""

import math
from collections.abc import Callable

import numpy as np
from markupsafe import Markup

from components.display import widgets
from components.display.markup import hint, join, say, tinted
from components.display.names import pretty, shorten
from components.display.numbers import number
from components.scenario.kinds import Choice, Number, Text
from components.scenario.settings import SELECT
from components.scene import draw_scene
from components.scene.figure import Figure
from components.scene.layers.shadows import SIMPLE_LINES
from components.stage import Stage
from components.views import residual_plots as plots
from components.views.rows import row_name
from components.views.view import Picture, View, needs_vertical, value_slider
from regression.design import Variable

PLOT = Choice(
    "plot",
    "Plot",
    "residuals",
    options={"residuals": "Residuals", "order": "In order", "qq": "Q-Q", "influence": "Influence"},
)
AGAINST = Text("against", "Against", "")
MOVE = Number("move.", "Move", 0)
HIDES = (SIMPLE_LINES,)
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
        options = {"": "Fitted values", **{name: pretty(name) for name in stage.design.predictors}}
        parts.append(widgets.select(AGAINST, scenario[AGAINST], options))
    if stage.selected is not None:
        row = int(scenario[SELECT]) - 1
        for variable in filter(None, _movable(stage)):
            setting = MOVE.of(variable.name, f"Move {shorten(pretty(variable.name), 24)}")
            # The track comes from the table as stored, so it does not run away from the point.
            stored = stage.opened.table[variable.name].values
            whole = Variable(variable.column, stored[~np.isnan(stored)], variable.transform)
            parts.append(value_slider(setting, whole, variable.column.values[row], pad=0.7))
    if stage.moves:
        parts.append(widgets.buttons(widgets.button("Put it back", {MOVE.key: None})))
    return join(parts)


def draw(stage: Stage) -> Picture:
    figure = draw_scene(stage, skip=HIDES)
    plot = PLOTS[stage.scenario[PLOT]](stage)
    measures = plots.measures(stage)
    position = stage.selected
    if position is not None:
        _offer_handle(figure)
    elif not np.isnan(measures.cooks).all():
        position = int(np.nanargmax(measures.cooks))
    else:
        return Picture(figure, plot)
    facts = {
        "row": row_name(stage.table, int(stage.regression.rows[position]) + 1),
        "studentised": number(measures.studentised[position]),
        "leverage": number(stage.fit.leverage[position]),
        "cook": number(measures.cooks[position]),
    }
    if stage.selected is None:
        verdict = say(
            f"The most influential point is {facts['row']}: Cook’s distance {facts['cook']}."
        )
        verdict += hint("Click any point to pick it up and move it. The stored data never change.")
    else:
        verdict = _verdict(stage, position, facts)
    return Picture(figure, plot + verdict, facts=facts)


def _offer_handle(figure: Figure) -> None:
    stage = figure.stage
    point = figure.cloud.points[:, stage.drawn_rows == stage.scenario[SELECT]]
    # A transformed response is drawn on another scale than its slider's.
    keys = [v and not (v is stage.response and v.transform) and MOVE.key + v.name
            for v in _movable(stage)]  # fmt: skip
    figure.handle = {"at": figure.box.to_cube(point)[:, 0].tolist(), "keys": keys}


def _verdict(stage: Stage, position: int, facts: dict[str, str]) -> Markup:
    fit, measures = stage.fit, plots.measures(stage)
    stray, cook = abs(measures.studentised[position]), measures.cooks[position]
    if math.isnan(cook):
        return say("The plane passes exactly through this point, so its influence is undefined.")
    return say(
        "This point is ",
        tinted("not an outlier" if stray <= 2 else "an outlier", "points"),
        f" (studentised residual {facts['studentised']}), has ",
        tinted("high" if fit.leverage[position] > 2 * fit.rank / fit.n else "ordinary", "points"),
        f" leverage ({facts['leverage']}), and ",
        tinted("strong" if cook > 0.5 else "some" if cook > 4 / fit.n else "little", "points"),
        f" influence (Cook’s distance {facts['cook']}).",
    )


VIEW = View(
    "diagnostics",
    "Diagnostics",
    "Can I trust this plane?",
    draw,
    (PLOT, AGAINST, MOVE),
    controls,
    needs_vertical,
    HIDES,
    moves=lambda scenario: scenario.family(MOVE),
)
