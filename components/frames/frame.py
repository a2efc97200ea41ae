"""One frame: the scene, with the equation, panel and messages that belong to it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from components.display.markup import say
from components.frames.remarks import captions, remarks, selection
from components.moves import move_key
from components.opening import FindSource, Opened, built_in, open_scenario
from components.scenario import settings as s
from components.scenario.scenario import Scenario
from components.scene import draw_scene
from components.stage import Stage
from components.turns import computing
from components.views import VIEW, VIEWS
from components.views.equation import equation
from components.views.view import Picture, View
from regression.errors import InputError

# The ids of the elements that a frame fills.
PARTS = ("equation", "panel", "remarks", "caption", "selection")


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
        stage, picture = self.stage, self.picture
        parts: dict[str, str] = dict.fromkeys(PARTS, "")
        parts["remarks"] = remarks(self.opened, stage if picture else None, self.problems)
        if stage is None or picture is None:
            return parts | {"panel": self.view.without_fit(self.opened)}
        return parts | {
            "equation": picture.equation or equation(stage),
            "panel": picture.panel,
            "caption": captions(stage, picture.scene),
            "selection": selection(stage, picture.scene),
        }


def make_frame(scenario: Scenario, find: FindSource = built_in) -> Frame:
    """Raises InputError if the data cannot be opened."""
    view, source = VIEWS[scenario[VIEW]], find(scenario[s.DATA])
    opened = open_scenario(scenario, lambda key: source)
    stage, objection, problems = None, "", opened.problems
    try:
        with computing(len(opened.table)):
            stage = Stage(opened)
            problems = problems + stage.problems
            if (settled := _settled(stage, view)) != opened.scenario:
                stage = Stage(opened := replace(opened, scenario=settled))
            objection = view.objection(stage)
            picture = Picture(draw_scene(stage), say(objection)) if objection else view.draw(stage)
    except InputError as error:
        return Frame(opened, view, [*problems, str(error)], stage, None, not objection)
    return Frame(opened, view, problems, stage, picture, not objection)


def _settled(stage: Stage, view: View) -> Scenario:
    """Writes out the moves and axes in full, so that a later change cannot alter their sense."""
    scenario = stage.scenario
    changes: dict[str, Any] = dict.fromkeys(s.MOVE.key + key for key in scenario.family(s.MOVE))
    changes |= {move_key(*cell): value for cell, value in stage.moves.items()}
    chosen = set(scenario.family(s.ON_AXIS).values())
    if len(stage.axes) == 2 and chosen and chosen <= stage.design.predictors.keys():
        changes |= {
            f"{s.ON_AXIS.key}{i}": variable.name for i, variable in enumerate(stage.axes, 1)
        }
    return _changed(scenario, changes | dict(view.arranges(stage)))


def _changed(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    if not changes:
        return scenario
    return scenario.updated(changes).without(key for key in changes if changes[key] is None)
