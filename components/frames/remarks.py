"""The words around the scene in every view: remarks, captions, and the selected row."""

from collections.abc import Sequence

from markupsafe import Markup

from components.display import explain, widgets
from components.display.markup import NOTHING, join, say, tag
from components.display.names import capitalised, level_name, listing, own_name
from components.display.numbers import number
from components.moves import read_moves
from components.opening import Opened
from components.scenario import settings as s
from components.scene.canvas import Canvas
from components.scene.figure import Figure
from components.scene.layers.points import row_numbers
from components.stage import Stage
from components.views.decisions import decisions
from components.views.leaving_out import bring_all_back, leave_out_button
from components.views.rows import row_name
from components.views.view import held_values
from regression.model import BY_HAND

WAITING = "Waiting for more runs."


def problem(text: str) -> Markup:
    return tag("p", text, class_="problem")


def remarks(opened: Opened, stage: Stage | None, problems: Sequence[str]) -> Markup:
    """`stage` is None when there is no fit to show."""
    source, table = opened.source, opened.table
    parts = [say(note) for note in table.notes] if source.room else []
    if source.room and len(opened.omitted) == len(table):
        empty = WAITING if source.growing else "This room is closed, and has no runs to show."
        parts.append(say(empty))
    else:
        parts = [*map(problem, problems), *parts]
    if stage:
        parts += [_barred_distance(stage), *map(say, _about_the_fit(stage))]
    return join([*parts, bring_all_back(opened), _moved(opened, stage), decisions(opened)])


def _about_the_fit(stage: Stage) -> list[str]:
    regression, fit = stage.regression, stage.fit
    # A room's notes name the runs that are left out.
    dropped = explain.dropped_rows(regression, but_for=BY_HAND if stage.source.room else "")
    unsettled = explain.unsettled(regression)
    if stage.source.growing and unsettled:
        if wanted := _runs_wanted(stage):
            return dropped + wanted
        if fit.n < 2 * len(fit.names):
            return [*dropped, WAITING]
    return dropped + unsettled


def _runs_wanted(stage: Stage) -> list[str]:
    sentences = []
    for variable in explain.single_level(stage.regression):
        name, (level,) = own_name(variable), variable.levels
        if name in ("hand", "finger"):
            used, other = (level_name(variable, i) for i in (level, 1 - level))
            sentences.append(
                f"Every run in the fit used the {used} {name}. To compare {name}s, ask for some "
                f"runs with the {other} {name}."
            )
    return sentences


def _barred_distance(stage: Stage) -> Markup:
    if not stage.distance_obstacle:
        return NOTHING
    accept = widgets.button("Keep them vertical", {s.DISTANCE.key: None})
    return say("The distances shown are vertical.") + accept


def _moved(opened: Opened, stage: Stage | None) -> Markup:
    moves = stage.moves if stage else read_moves(opened.scenario, opened.table)[0]
    if not moves:
        return NOTHING
    rows = sorted({row for row, _ in moves})
    names = listing([row_name(opened.table, row) for row in rows], 4)
    back = widgets.button("Put it back" if len(rows) == 1 else "Put them back", {s.MOVE.key: None})
    return say(f"You have moved {names}. The stored data are unchanged.") + back


def captions(stage: Stage, scene: Canvas) -> Markup:
    sentences = list(scene.captions)
    if isinstance(scene, Figure):
        if stage.held:
            sentences.append(_about_held(stage, scene))
        if len(stage.drawn_rows) < stage.fit.n:
            sentences.append(
                f"The fit uses {stage.fit.n:,} rows; {len(stage.drawn_rows):,} are drawn, the "
                "extremes among them."
            )
    return join(map(say, sentences))


def _about_held(stage: Stage, figure: Figure) -> str:
    held = held_values(stage, stage.held)
    if not figure.cloud.adjusted:
        return f"The fit is drawn at {held}."
    marks = {"shadow": "shadows", "simple": "green lines", "slice-simple": "green line"}
    observed = [words for prefix, words in marks.items() if figure.has(prefix)]
    others = f", unlike the {listing(observed)}" if observed else ""
    return f"The points are adjusted to {held}{others}."


def selection(stage: Stage, scene: Canvas) -> Markup:
    row = int(stage.scenario[s.SELECT])
    if not 0 < row <= len(stage.table):
        return NOTHING
    parts = [tag("b", capitalised(row_name(stage.table, row)))]
    if stage.selected is not None and isinstance(scene, Figure):
        which, sigma = stage.drawn_rows == row, stage.fit.sigma
        numbers = [
            f"{caption} {number(values[which][0], min(sigma, abs(values[which][0])))}"
            for caption, values in row_numbers(scene.cloud)
            if caption != "ŷ"
        ]
        parts.append(tag("span", ", ".join(numbers), class_="detail"))
    deselect = widgets.button("×", {s.SELECT.key: None}, aria_label="Deselect")
    return join([*parts, leave_out_button(stage.opened, row), deselect])
