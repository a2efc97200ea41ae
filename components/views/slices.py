"""A slice through the fit, along one predictor with the others held: its drawing and its slope."""

from dataclasses import dataclass

import numpy as np

from components.scene.figure import Figure
from components.scene.grid import grid, ruler
from components.scene.layers.shadows import others_than, simple_fit
from components.stage import Stage
from regression.design import Variable
from regression.slopes import slope_alone
from regression.table import Floats

# Half the length of a tangent, as a share of its axis.
TANGENT = 0.16


@dataclass(frozen=True, eq=False)
class SliceSlope:
    """In the predictor's own units. For a category's level, it is the step from the reference."""

    slope: float
    error: float
    # What each coefficient is multiplied by, to give the slope.
    weights: Floats
    # The same for the regression on this predictor alone.
    simple: float


def variable_of(stage: Stage, column: int) -> Variable:
    return stage.design.terms[column][0].variable


def is_tangled(stage: Stage, variable: Variable) -> bool:
    """Whether it has a square or an interaction, so that no one coefficient is its slope."""
    return not all(map(stage.design.is_main_effect, stage.design.columns_of(variable.name)))


def bends(stage: Stage, variable: Variable) -> bool:
    return variable.curved or variable.name in stage.regression.model.squares


def simple_slope(stage: Stage, column: int) -> float:
    fit, siblings = stage.fit, stage.design.siblings_of(column)
    return stage.remember(("alone", column), lambda: slope_alone(fit, column, fit.y, siblings))


def slice_slope(stage: Stage, column: int) -> SliceSlope:
    """Where the user holds the predictors. `column` is a main effect."""
    design, fit, (factor,) = stage.design, stage.fit, stage.design.terms[column]
    values = {name: stage.value_at(variable) for name, variable in design.predictors.items()}
    variable, simple = factor.variable, simple_slope(stage, column)
    with np.errstate(all="ignore"):
        if factor.level is None:
            weights = design.derivatives(variable.name, values)
            simple *= variable.derivative(values[variable.name])
        else:
            rows = design.matrix(
                values | {variable.name: np.array([factor.level, variable.levels[0]])}
            )
            weights = rows[0] - rows[1]
        parts = weights * fit.solution.coefficients
        slope = 0.0 if abs(parts.sum()) <= 1e-13 * np.abs(parts).sum() < np.inf else parts.sum()
        error = np.hypot.reduce(weights @ fit.covariance_root)
    return SliceSlope(float(slope), float(error), weights, simple)


def draw_slice(figure: Figure, axis: int) -> None:
    """The slice, and beside it the simple regression, so that their slopes can be compared."""
    stage, variable = figure.stage, figure.stage.axes[axis]
    line = grid(ruler(variable, figure.box.ranges[axis], not stage.design.additive), None)
    nodes = np.full((3, line.places.shape[1]), float(stage.value_at(stage.axes[1 - axis])))
    nodes[axis] = line.values[0]
    nodes[2] = figure.cloud.heights_at(nodes, stage.fit.solution.coefficients)
    nodes[axis] = line.places[0]
    simple = nodes.copy()
    simple[2] = simple_fit(stage, variable, line.values[0])
    figure.outline("slice", nodes, "plane", 5, line)
    figure.outline("slice-simple", simple, "simple", 4, line)
    figure.label(f"ignoring {others_than(stage, variable)}", simple[:, line.landmarks], "simple")
    figure.label(f"holding {others_than(stage, variable)} fixed", nodes[:, line.landmarks], "plane")


def draw_tangent(figure: Figure, axis: int, slope: float) -> None:
    """A curved slice has another slope at each point, so the one that is printed is marked."""
    stage = figure.stage
    point = np.array([[stage.value_at(variable)] for variable in stage.axes] + [[0.0]])
    point[2] = figure.cloud.heights_at(point, stage.fit.solution.coefficients)
    run = np.zeros((3, 1))
    run[axis] = 2 * TANGENT * figure.box.half[axis]
    run[2] = slope * run[axis]
    if np.isfinite([point, run]).all():
        figure.lines("tangent", point - run, point + run, "ink", 2)
        figure.dots("tangent-point", point, "ink", 9)
