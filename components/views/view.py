"""What a view is, and the parts that several views share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from markupsafe import Markup

from components.display import widgets
from components.display.markup import NOTHING
from components.display.names import pretty, shorten, term_name
from components.display.numbers import date
from components.display.ticks import multiple
from components.opening import Opened
from components.scenario.kinds import Number, Setting, exact
from components.scenario.scenario import Scenario
from components.scenario.settings import AT, TERM
from components.scene.canvas import Canvas
from components.scene.layers import Layer
from components.stage import Stage, slider_range
from regression.design import Variable

# A slider's box shows a longer value at the nearest stop.
MAX_DIGITS = 12


@dataclass(frozen=True)
class Picture:
    scene: Canvas
    panel: Markup
    # When it is not the fitted equation.
    equation: Markup | None = None
    # Printed numbers that a lesson's text can quote by name.
    facts: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class View:
    key: str
    title: str
    question: str
    draw: Callable[[Stage], Picture]
    settings: tuple[Setting[Any], ...] = ()
    controls: Callable[[Stage], Markup] = lambda stage: NOTHING
    # Why the view makes no sense for this model, if it doesn't.
    objection: Callable[[Stage], str] = lambda stage: ""
    # Layers that would clutter this view, or give its answer away.
    hides: tuple[Layer, ...] = ()
    # Other values for the selected row.
    moves: Callable[[Scenario], Mapping[str, float]] = lambda scenario: {}
    # A panel for when there is a table but nothing could be fitted.
    without_fit: Callable[[Opened], Markup] = lambda opened: NOTHING


def needs_vertical(stage: Stage) -> str:
    if stage.plane:
        return "This view is about vertical distances. Choose “Vertical” under Distance."
    return ""


def needs_estimates(stage: Stage) -> str:
    if stage.fit.solution.aliases:
        return "This view needs an estimate of every coefficient. Remove the dependent predictor."
    return needs_vertical(stage)


def slope_columns(stage: Stage) -> list[int]:
    """The columns that have a slope, those of the axes first."""
    first = [stage.design.columns_of(variable.name)[0] for variable in stage.axes]
    columns = dict.fromkeys([*first, *range(stage.fit.intercept, len(stage.design.terms))])
    return [column for column in columns if column not in stage.fit.solution.aliases]


def chosen_column(stage: Stage) -> int:
    columns, names = slope_columns(stage), stage.design.names
    return next((c for c in columns if names[c] == stage.scenario[TERM]), columns[0])


def column_name(stage: Stage, column: int, length: int = 24) -> str:
    return term_name(stage.design.terms[column], length)


def term_control(stage: Stage) -> Markup:
    names = stage.design.names
    options = {names[column]: column_name(stage, column) for column in slope_columns(stage)}
    return (
        widgets.one_of(TERM, names[chosen_column(stage)], options) if len(options) > 1 else NOTHING
    )


def value_slider(setting: Number, variable: Variable, value: float, pad: float = 0.04) -> Markup:
    low, high, step = slider_range(variable, pad)
    if len(exact(value)) > MAX_DIGITS:
        value = multiple(round(value / step), step)
    reading = date(value) if variable.column.kind == "date" else ""
    return widgets.slider(replace(setting, step=step), value, span=(low, high), reading=reading)


def hold_control(stage: Stage, variable: Variable, wording: str, pad: float = 0.04) -> Markup:
    """Chooses a predictor's value. `wording` has a {} for its name."""
    setting = AT.of(variable.name, wording.format(shorten(pretty(variable.name), 24)))
    value = stage.value_at(variable)
    if not variable.categorical:
        return value_slider(setting, variable, value, pad)
    levels = {str(level): variable.column.levels[level] for level in variable.levels}
    return widgets.select(setting, str(int(value)), levels)
