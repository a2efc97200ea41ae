"""Why a slope changes when another predictor joins."""

import numpy as np
from markupsafe import Markup

from components.display.chart import Chart, span
from components.display.markup import NOTHING, detail, hint, join, say, table, tag, tinted
from components.display.names import level_name, own_name, variable_name
from components.display.numbers import number
from components.scenario.settings import AXES, ON_AXIS
from components.scene import draw_scene
from components.scene.layers.shadows import SIMPLE_LINES, others_than
from components.stage import Stage
from components.views.rows import plot_rows
from components.views.slices import (
    SliceSlope,
    bends,
    draw_slice,
    draw_tangent,
    is_tangled,
    simple_slope,
    slice_slope,
    variable_of,
)
from components.views.view import (
    Picture,
    View,
    chosen_column,
    column_name,
    held_values,
    hold_control,
    needs_estimates,
    slope_columns,
    term_control,
)
from regression.design import Variable
from regression.slopes import SlopeSplit, split_slope, variance_inflation
from regression.table import Floats

HIDES = (SIMPLE_LINES,)
MAX_PARTS = 3


def objection(stage: Stage) -> str:
    if len(stage.axes) < 2:
        return "Add a second predictor, to see what it does to the first one’s slope."
    if not stage.fit.intercept:
        return "The comparison needs an intercept. Switch it on under Model."
    return needs_estimates(stage)


def _main_columns(stage: Stage) -> list[int]:
    return list(filter(stage.design.is_main_effect, slope_columns(stage)))


def _chosen(stage: Stage) -> int:
    """A square or an interaction has no slope of its own, so it stands for its first predictor."""
    column = chosen_column(stage)
    if stage.design.is_main_effect(column):
        return column
    return stage.design.columns_of(variable_of(stage, column).name)[0]


def arranges(stage: Stage) -> dict[str, object]:
    """The slice runs along an axis, so the chosen predictor needs one."""
    if objection(stage) or (variable := variable_of(stage, _chosen(stage))) in stage.axes:
        return {}
    first, second = ON_AXIS.key + "1", ON_AXIS.key + "2"
    return {first: variable.name, second: stage.axes[1].name, AXES.key: None}


def controls(stage: Stage) -> Markup:
    column = _chosen(stage)
    variable = variable_of(stage, column)
    across = stage.axes[1 - stage.axes.index(variable)]
    parts = [term_control(stage, _main_columns(stage), column)]
    parts += [hold_control(stage, v, "Slice at {}") for v in (across, stage.group) if v]
    if bends(stage, variable):
        parts.append(hold_control(stage, variable, "Slope at {}"))
    return join(parts)


def draw(stage: Stage) -> Picture:
    column = _chosen(stage)
    variable, sliced = variable_of(stage, column), slice_slope(stage, column)
    axis = stage.axes.index(variable)
    place = [
        stage.value_at(v) if v is not variable or bends(stage, v) else v.mean for v in stage.axes
    ]
    figure = draw_scene(stage, skip=HIDES, include=[(*place, stage.fit.y[0])])
    draw_slice(figure, axis)
    if bends(stage, variable):
        draw_tangent(figure, axis, sliced.slope)
    if is_tangled(stage, variable):
        parts = [_sum_of_parts(stage, sliced), _about_the_slice(stage, column, sliced)]
    else:
        siblings = stage.design.siblings_of(column)
        split = stage.remember(("split", column), lambda: split_slope(stage.fit, column, siblings))
        rescaled = variable.transform not in ("", "centre")
        parts = [
            _identity(stage, column, split),
            _about_the_slice(stage, column, sliced) if rescaled else _why(stage, column, split),
            _added(stage, column, split),
        ]
    return Picture(figure, _side_by_side(stage) + join(parts))


def _inflation(stage: Stage) -> Floats:
    return stage.remember("inflation", lambda: variance_inflation(stage.fit))


def _side_by_side(stage: Stage) -> Markup:
    fit, rows, places = stage.fit, [], []
    for column in _main_columns(stage):
        variable, name = variable_of(stage, column), column_name(stage, column)
        alone, together = simple_slope(stage, column), fit.estimates[column]
        error, inflation = fit.std_errors[column], number(_inflation(stage)[column - 1])
        if is_tangled(stage, variable):
            sliced = slice_slope(stage, column)
            alone, together, error, inflation = sliced.simple, sliced.slope, sliced.error, "–"
            name = name if variable.categorical else own_name(variable, 24)
            places += _depends_on(stage, variable)
        slopes = tinted(number(alone, error), "simple"), tinted(number(together, error))
        rows.append((name, *slopes, inflation))
    vif = tag("abbr", "VIF", title="Variance inflation factor")
    where = held_values(stage, list(dict.fromkeys(places)), 6)
    note = hint(f"Slopes that vary across the surface are given at {where}.") if places else NOTHING
    return table(["Slope of", "Alone", "Together", vif], rows, "slopes") + note


def _depends_on(stage: Stage, variable: Variable) -> list[Variable]:
    """The predictors whose values change this one's slope."""
    terms = [stage.design.terms[column] for column in stage.design.columns_of(variable.name)]
    partners = [f.variable for term in terms for f in term if f.variable is not variable]
    return list(dict.fromkeys([variable, *partners] if bends(stage, variable) else partners))


def _part(sign: str, value: object, caption: str) -> Markup:
    return tag("div", tag("i", sign), " ", tag("span", value, " ", tag("small", caption)))


def _bracketed(value: float, beside: float = 0) -> str:
    return f"({number(value, beside)})" if value < 0 else number(value, beside)


def _sum_of_parts(stage: Stage, sliced: SliceSlope) -> Markup:
    """The slice's slope as a sum over the coefficients, while that fits on a line."""
    fit, columns = stage.fit, np.flatnonzero(sliced.weights).tolist()
    if not 0 < len(columns) <= MAX_PARTS or not np.isfinite(sliced.slope):
        return NOTHING
    parts = [_part("", tinted(number(sliced.slope, sliced.error)), "this slice")]
    for column in columns:
        weight, sign = sliced.weights[column], "=" if column == columns[0] else "+"
        value = tinted(_bracketed(fit.estimates[column], fit.std_errors[column]))
        times = "" if weight == 1 else f" × {_bracketed(weight)}"
        parts.append(_part(sign, value + times, f"from {column_name(stage, column, 14)}"))
    return tag("div", *parts, class_="identity")


def _about_the_slice(stage: Stage, column: int, sliced: SliceSlope) -> Markup:
    variable, places = variable_of(stage, column), _depends_on(stage, variable_of(stage, column))
    start = f"At {held_values(stage, places)}, the" if places else "The"
    slope = tinted(number(sliced.slope, sliced.error))
    simple = tinted(number(sliced.simple, sliced.error), "simple")
    ignoring = f". Ignoring {others_than(stage, variable)}, it is "
    if (level := stage.design.terms[column][0].level) is not None:
        first, second = (level_name(variable, i) for i in (variable.levels[0], level))
        return say(f"{start} step from {first} to {second} is ", slope, ignoring, simple, ".")
    per_unit = f" for each unit of {own_name(variable, 24)}"
    return say(f"{start} slice has slope ", slope, per_unit, ignoring, simple, ".")


def _rest(stage: Stage, split: SlopeSplit, length: int) -> str:
    return column_name(stage, split.others[0][0], length) if len(split.others) == 1 else "the rest"


def _identity(stage: Stage, column: int, split: SlopeSplit) -> Markup:
    name, rest = column_name(stage, column, 14), _rest(stage, split, 14)
    errors = stage.fit.std_errors
    parts = [
        _part("", tinted(number(split.simple, errors[column]), "simple"), f"ignoring {rest}"),
        _part("=", tinted(number(split.partial, errors[column])), f"{rest} held fixed"),
    ]
    if len(split.others) == 1:
        other, slope, follows = split.others[0]
        parts.append(_part("+", tinted(_bracketed(slope, errors[other])), f"slope of {rest}"))
        parts.append(_part("×", _bracketed(follows), f"{rest} on {name}"))
    else:
        parts.append(_part("+", _bracketed(split.shift), f"each one’s slope × its slope on {name}"))
    return tag("div", *parts, class_="identity")


def _why(stage: Stage, column: int, split: SlopeSplit) -> Markup:
    name, rest = column_name(stage, column), _rest(stage, split, 24)
    if split.shift == 0:
        return say(f"Leaving {rest} out does not change the slope of {name}.")
    shift = f"Leaving {rest} out shifts the slope of {name} by {number(split.shift)}."
    if len(split.others) > 1 or any(v.categorical for v in stage.design.predictors.values()):
        return say(shift)
    _, slope, follows = split.others[0]
    response = variable_name(stage.response, 24)
    cause = (
        f"Rows with higher {name} tend to have {'higher' if follows > 0 else 'lower'} {rest}, and "
        f"higher {rest} goes with {'higher' if slope > 0 else 'lower'} {response}. "
    )
    return say(tag("span", cause, class_="detail"), shift)


def _added(stage: Stage, column: int, split: SlopeSplit) -> Markup:
    name, response = column_name(stage, column), variable_name(stage.response, 24)
    x, y = split.x_left[stage.drawn], split.y_left[stage.drawn]
    chart = Chart(
        f"Residual of {name} on the other terms",
        f"Residual of {response} on the other terms",
        span(x),
        span(y),
    )
    chart.line(0, split.partial, "plane thick")
    plot_rows(chart, stage, x, y)
    inflation = number(_inflation(stage)[column - 1])
    overlap = f" Overlap with the other terms multiplies its variance by {inflation}, the VIF."
    return tag(
        "div",
        chart.html(f"Added-variable plot for {name}"),
        detail(
            "The added-variable plot has the table’s slope, ",
            tinted(number(split.partial, stage.fit.std_errors[column])),
            ".",
            # That holds for the classical variance only.
            overlap if stage.fit.clusters is None else "",
        ),
        class_="detail figure",
    )


VIEW = View(
    "slopes",
    "Slopes",
    "Why does a slope change when another predictor joins?",
    draw,
    controls=controls,
    objection=objection,
    hides=HIDES,
    arranges=arranges,
)
