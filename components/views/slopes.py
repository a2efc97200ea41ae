"""Why a slope changes when another predictor joins."""

import numpy as np
from markupsafe import Markup

from components.display.chart import Chart, span
from components.display.markup import detail, join, say, table, tag, tinted
from components.display.names import variable_name
from components.display.numbers import number
from components.scene import draw_scene
from components.scene.figure import Figure
from components.scene.grid import grid, ruler
from components.scene.layers.shadows import SIMPLE_LINES, others_than, simple_fit
from components.stage import Stage
from components.views.rows import plot_rows
from components.views.view import (
    Picture,
    View,
    chosen_column,
    column_name,
    hold_control,
    needs_estimates,
    slope_columns,
    term_control,
)
from regression.slopes import SlopeSplit, simple_line, split_slope, variance_inflation
from regression.table import Floats

HIDES = (SIMPLE_LINES,)


def objection(stage: Stage) -> str:
    if len(stage.axes) < 2:
        return "Add a second predictor, to see what it does to the first one’s slope."
    if not stage.fit.intercept:
        return "The comparison needs an intercept. Switch it on under Model."
    return needs_estimates(stage)


def _axis_of(stage: Stage, column: int) -> int:
    """The axis along which the slice runs."""
    return int(stage.design.terms[column][0].variable is stage.axes[1])


def controls(stage: Stage) -> Markup:
    across = stage.axes[1 - _axis_of(stage, chosen_column(stage))]
    return term_control(stage) + hold_control(stage, across, "Slice at {}")


def draw(stage: Stage) -> Picture:
    column = chosen_column(stage)
    split = stage.remember(("split", column), lambda: split_slope(stage.fit, column))
    axis = _axis_of(stage, column)
    place = [variable.mean for variable in stage.axes]
    place[1 - axis] = stage.value_at(stage.axes[1 - axis])
    figure = draw_scene(stage, skip=HIDES, include=[(*place, stage.fit.y[0])])
    _draw_slice(figure, axis, place[1 - axis])
    parts = [_side_by_side(stage), _identity(stage, column, split), _added(stage, column, split)]
    return Picture(figure, join(parts))


def _draw_slice(figure: Figure, axis: int, at: float) -> None:
    """The plane's slice, and beside it the simple line, so that their slopes can be compared."""
    stage, variable = figure.stage, figure.stage.axes[axis]
    line = grid(ruler(variable, figure.box.ranges[axis], not stage.design.additive), None)
    nodes = np.full((3, line.places.shape[1]), float(at))
    nodes[axis] = line.values[0]
    nodes[2] = figure.cloud.heights_at(nodes, stage.fit.solution.coefficients)
    nodes[axis] = line.places[0]
    simple = nodes.copy()
    simple[2] = simple_fit(stage, variable, line.values[0])
    figure.outline("slice", nodes, "plane", 5, line)
    figure.outline("slice-simple", simple, "simple", 4, line)
    figure.label(f"ignoring {others_than(stage, variable)}", simple[:, line.landmarks], "simple")
    figure.label(f"holding {others_than(stage, variable)} fixed", nodes[:, line.landmarks], "plane")


def _inflation(stage: Stage) -> Floats:
    return stage.remember("inflation", lambda: variance_inflation(stage.fit))


def _side_by_side(stage: Stage) -> Markup:
    fit = stage.fit
    factors = _inflation(stage)
    alone = stage.remember("alone", lambda: [simple_line(x, fit.y)[1] for x in fit.x.T])
    rows = [
        (
            column_name(stage, c),
            tinted(number(alone[c]), "simple"),
            tinted(number(fit.estimates[c], fit.std_errors[c])),
            number(factors[c - 1]),
        )
        for c in slope_columns(stage)
    ]
    inflation = tag("abbr", "VIF", title="Variance inflation factor")
    return table(["Slope of", "Alone", "Together", inflation], rows, "slopes")


def _identity(stage: Stage, column: int, split: SlopeSplit) -> Markup:
    name = column_name(stage, column, 14)
    others = [column_name(stage, other, 14) for other, _, _ in split.others]
    rest = others[0] if len(others) == 1 else "the rest"

    def part(sign: str, value: object, caption: str) -> Markup:
        return tag("div", tag("i", sign), " ", tag("span", value, " ", tag("small", caption)))

    def bracketed(value: float) -> str:
        return f"({number(value)})" if value < 0 else number(value)

    parts = [
        part("", tinted(number(split.simple), "simple"), f"ignoring {rest}"),
        part("=", tinted(number(split.partial)), f"{rest} held fixed"),
    ]
    carried = sum(slope * follows for _, slope, follows in split.others)
    if len(others) == 1:
        _, slope, follows = split.others[0]
        parts.append(part("+", tinted(bracketed(slope)), f"slope of {rest}"))
        parts.append(part("×", bracketed(follows), f"{rest} on {name}"))
    else:
        parts.append(part("+", bracketed(carried), f"each one’s slope × its slope on {name}"))
    sentence = f"Alone, {name} picks up {number(carried)} from {rest} moving along with it."
    return tag("div", *parts, class_="identity") + say(sentence)


def _added(stage: Stage, column: int, split: SlopeSplit) -> Markup:
    name, response = column_name(stage, column), variable_name(stage.response, 24)
    x, y = split.x_left[stage.drawn], split.y_left[stage.drawn]
    chart = Chart(
        f"{name}, less what the rest explain",
        f"{response}, less what the rest explain",
        span(x),
        span(y),
    )
    chart.line(0, split.partial, "plane thick")
    plot_rows(chart, stage, x, y)
    inflation = _inflation(stage)[column - 1]
    return tag(
        "div",
        chart.html(f"Added-variable plot for {name}"),
        detail(
            "The added-variable plot has the table’s slope, ",
            tinted(number(split.partial)),
            f". Overlap with the rest multiplies its variance by {number(inflation)}, the VIF.",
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
)
