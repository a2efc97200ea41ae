"""The sample's shadows on the floor and walls, and the simple regression on each wall."""

import numpy as np

from regplane.components.engine.analysis import Analysis
from regplane.components.engine.display.names import own_name
from regplane.components.engine.scene.grid import grid, ruler
from regplane.components.engine.scene.layers.layer import Layer, is_solid
from regplane.components.engine.scene.layers.points import dot_size
from regplane.components.engine.scene.scatter import Scatter
from regplane.components.engine.settings.kinds import Flag
from regplane.regression.design import Variable
from regplane.regression.inference import least_squares
from regplane.regression.slopes import simple_line
from regplane.regression.table import Floats


def draw_shadows(scatter: Scatter) -> None:
    observed = scatter.cloud.observed
    for wall in range(3):
        scatter.dots(
            f"shadow-{wall}", observed, "shadow", 0.62 * dot_size(len(observed[0])), wall=wall
        )


def simple_fit(analysis: Analysis, variable: Variable, values: Floats) -> Floats:
    """The response regressed on this predictor alone, at the given values."""
    if variable.categorical:
        return analysis.remember(
            ("means", variable.name), lambda: _means(variable, analysis.fit.y)
        )[values.astype(int)]
    with np.errstate(all="ignore"):
        return np.polyval(simple_coefficients(analysis, variable), variable.apply(values))


def bends(analysis: Analysis, variable: Variable) -> bool:
    return variable.curved or variable.name in analysis.regression.model.squares


def simple_coefficients(analysis: Analysis, variable: Variable) -> Floats:
    """The highest power first. A predictor keeps its square: only the others are ignored."""

    def fit_alone() -> Floats:
        x, y = variable.apply(variable.values), analysis.fit.y
        if variable.name not in analysis.regression.model.squares:
            return np.array(simple_line(x, y)[::-1])
        powers = np.vander(x, 3, increasing=True)
        return least_squares(powers, y).solution.coefficients[::-1]

    return analysis.remember(("simple", variable.name), fit_alone)


def _means(variable: Variable, y: Floats) -> Floats:
    levels = variable.values.astype(int)
    return np.bincount(levels, y) / np.maximum(np.bincount(levels), 1)


def others_than(analysis: Analysis, variable: Variable) -> str:
    names = [own_name(v, 28) for v in analysis.design.predictors.values() if v is not variable]
    return names[0] if len(names) == 1 else "the rest"


def draw_lines(scatter: Scatter) -> None:
    analysis = scatter.analysis
    for axis, variable in enumerate(analysis.arranged.axes):
        line = grid(ruler(variable, scatter.box.ranges[axis], bends(analysis, variable), 0), None)
        nodes = np.empty((3, line.places.shape[1]))
        nodes[axis], nodes[1 - axis] = line.places[0], scatter.box.centre[1 - axis]
        nodes[2] = simple_fit(analysis, variable, line.values[0])
        scatter.outline(f"simple-{axis}", nodes, "simple", 3, line, wall=1 - axis)
        scatter.label(
            f"ignoring {others_than(analysis, variable)}",
            nodes[:, line.landmarks],
            "simple",
            1 - axis,
        )


SHADOWS = Layer(Flag("shadows", "Shadows", True), draw_shadows, is_solid)
SIMPLE_LINES = Layer(Flag("simple", "Simple regressions", True), draw_lines, is_solid)
