"""The sample's shadows on the floor and walls, and the simple regression on each wall."""

import numpy as np

from components.display.names import own_name
from components.scenario.kinds import Flag
from components.scene.figure import Figure
from components.scene.grid import grid, ruler
from components.scene.layers.layer import Layer, is_solid
from components.scene.layers.points import dot_size
from components.stage import Stage
from regression.design import Variable
from regression.slopes import simple_line
from regression.table import Floats


def draw_shadows(figure: Figure) -> None:
    observed = figure.cloud.observed
    for wall in range(3):
        figure.dots(
            f"shadow-{wall}", observed, "shadow", 0.62 * dot_size(len(observed[0])), wall=wall
        )


def simple_fit(stage: Stage, variable: Variable, values: Floats) -> Floats:
    """The response regressed on this predictor alone, at the given values."""
    if variable.categorical:
        return stage.remember(("means", variable.name), lambda: _means(variable, stage.fit.y))[
            values.astype(int)
        ]
    intercept, slope = simple_coefficients(stage, variable)
    with np.errstate(all="ignore"):
        return intercept + slope * variable.apply(values)


def simple_coefficients(stage: Stage, variable: Variable) -> tuple[float, float]:
    return stage.remember(
        ("simple", variable.name), lambda: simple_line(variable.apply(variable.values), stage.fit.y)
    )


def _means(variable: Variable, y: Floats) -> Floats:
    levels = variable.values.astype(int)
    return np.bincount(levels, y) / np.maximum(np.bincount(levels), 1)


def others_than(stage: Stage, variable: Variable) -> str:
    names = [own_name(v, 28) for v in stage.design.predictors.values() if v is not variable]
    return names[0] if len(names) == 1 else "the rest"


def draw_lines(figure: Figure) -> None:
    stage = figure.stage
    for axis, variable in enumerate(stage.axes):
        line = grid(ruler(variable, figure.box.ranges[axis], variable.curved), None)
        nodes = np.empty((3, line.places.shape[1]))
        nodes[axis], nodes[1 - axis] = line.places[0], figure.box.centre[1 - axis]
        nodes[2] = simple_fit(stage, variable, line.values[0])
        figure.outline(f"simple-{axis}", nodes, "simple", 3, line, wall=1 - axis)
        figure.label(
            f"ignoring {others_than(stage, variable)}", nodes[:, line.landmarks], "simple", 1 - axis
        )


SHADOWS = Layer(Flag("shadows", "Shadows", True), draw_shadows, is_solid)
SIMPLE_LINES = Layer(Flag("simple", "Simple regressions", True), draw_lines, is_solid)
