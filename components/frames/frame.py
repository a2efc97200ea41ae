"""One frame: the scene, with the equation, panel and messages that belong to it."""

from dataclasses import dataclass

from markupsafe import Markup

from components.display import explain, widgets
from components.display.markup import NOTHING, join, say, tag
from components.display.names import listing, pretty, variable_name
from components.display.numbers import cell, number
from components.opening import FindSource, Opened, built_in, open_scenario
from components.scenario import settings as s
from components.scenario.scenario import Scenario
from components.scene import draw_scene
from components.scene.figure import Figure
from components.scene.layers.shadows import SHADOWS
from components.stage import Stage
from components.turns import computing
from components.views import VIEW, VIEWS
from components.views.decisions import decisions
from components.views.equation import equation
from components.views.leaving_out import bring_all_back, leave_out_button
from components.views.rows import row_name
from components.views.view import Picture, View
from regression.errors import InputError

WAITING = "Waiting for more runs."


@dataclass(frozen=True)
class Frame:
    opened: Opened
    view: View
    problems: list[str]
    # Each is None when nothing could be fitted, or drawn.
    stage: Stage | None = None
    picture: Picture | None = None
    # Whether the view makes sense for this model.
    applies: bool = False

    def html(self) -> dict[str, str]:
        """By the id of the element that it fills."""
        stage, picture = self.stage, self.picture
        problems = join([tag("p", problem, class_="problem") for problem in self.problems])
        if stage is None or picture is None:
            if self.opened.source.growing and not len(self.opened.table):
                problems = join(map(say, [*self.opened.table.notes, WAITING]))
            panel = self.view.without_fit(self.opened)
            empty = dict.fromkeys(("equation", "caption", "selection"), "")
            return {**empty, "panel": panel, "remarks": problems + _choices(self.opened)}
        return {
            "equation": picture.equation or equation(stage),
            "panel": picture.panel,
            "remarks": problems + _remarks(stage) + _choices(self.opened),
            "caption": join([say(text) for text in _captions(stage, picture)]),
            "selection": _selection(stage, picture),
        }


def make_frame(scenario: Scenario, find: FindSource = built_in) -> Frame:
    view = VIEWS[scenario[VIEW]]
    try:
        opened = open_scenario(scenario, find)
    except InputError as error:
        opened = open_scenario(scenario.without([s.DATA.key]))
        opened.problems.insert(0, str(error))
    stage, objection = None, ""
    try:
        with computing(len(opened.table)):
            stage = Stage(opened, view.moves(opened.scenario))
            objection = view.objection(stage)
            picture = Picture(draw_scene(stage), say(objection)) if objection else view.draw(stage)
    except InputError as error:
        return Frame(opened, view, [*opened.problems, str(error)], stage, None, not objection)
    return Frame(opened, view, opened.problems + stage.problems, stage, picture, not objection)


def _remarks(stage: Stage) -> Markup:
    regression = stage.regression
    sentences = explain.dropped_rows(regression) + explain.unsettled(regression)
    if stage.source.growing:
        early = regression.fit.n < 2 * len(regression.fit.names) and explain.unsettled(regression)
        sentences = [*stage.table.notes, *([WAITING] if early else sentences)]
    return join(map(say, sentences))


def _choices(opened: Opened) -> Markup:
    return bring_all_back(opened) + decisions(opened)


def _captions(stage: Stage, picture: Picture) -> list[str]:
    captions = list(picture.scene.captions)
    if not isinstance(picture.scene, Figure):
        return captions
    if stage.held:
        held = [f"{pretty(v.name)} = {cell(v.column, stage.value_at(v))}" for v in stage.held]
        shadows = "; shadows are not" * stage.scenario[SHADOWS.switch]
        captions.append(f"Points are adjusted to {listing(held, 3)}{shadows}.")
    if len(stage.drawn_rows) < stage.fit.n:
        captions.append(
            f"Fitted on all {stage.fit.n:,} rows; {len(stage.drawn_rows):,} are drawn, "
            "the extremes among them."
        )
    return captions


def _selection(stage: Stage, picture: Picture) -> Markup:
    row = int(stage.scenario[s.SELECT])
    if not 0 < row <= len(stage.table):
        return NOTHING
    name = row_name(stage.table, row)
    parts: list[object] = [tag("b", name[0].upper() + name[1:])]
    if stage.selected is not None and isinstance(picture.scene, Figure):
        cloud, which = picture.scene.cloud, stage.drawn_rows == row
        observed, residual = cloud.observed[2, which][0], cloud.residuals[which][0]
        numbers = f"{variable_name(stage.response, 20)} {number(observed)}, "
        numbers += f"{'distance' if cloud.plane else 'residual'} {number(residual)}"
        parts.append(tag("span", numbers, class_="detail"))
    parts.append(leave_out_button(stage.opened, row))
    parts.append(widgets.button("×", {s.SELECT.key: None, "move.": None}, aria_label="Deselect"))
    return join(parts)
