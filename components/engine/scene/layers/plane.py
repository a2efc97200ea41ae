"""The fitted surface: one for each group, with ghosts of the planes that it might have been."""

import numpy as np

from regplane.components.engine.display.names import level_name, shape_name
from regplane.components.engine.scene.grid import INSET, grid
from regplane.components.engine.scene.layers.layer import Layer
from regplane.components.engine.scene.scatter import Scatter
from regplane.components.engine.settings.kinds import Flag
from regplane.regression.table import Floats

OPACITY = 0.2


def draw(scatter: Scatter) -> None:
    analysis, cloud = scatter.analysis, scatter.cloud
    if cloud.plane:
        _draw_implicit(scatter)
        return
    if analysis.arranged.group:
        for i, level in enumerate(analysis.arranged.group.levels):
            nodes = scatter.nodes_of(analysis.surface, level)
            scatter.surface(f"plane-{i}", nodes, f"group-{i}", 0.6 * OPACITY)
            scatter.name_surface(
                level_name(analysis.arranged.group, level, 20), nodes, f"group-{i}"
            )
    else:
        nodes = scatter.nodes_of(analysis.surface)
        scatter.surface("plane", nodes, scatter.colour, OPACITY)
    scatter.normal = _normal(scatter, nodes)
    if analysis.surface.method == "least squares":
        _draw_former(scatter)
    if scatter.colour == "plane":
        _draw_rivals(scatter)


def _normal(scatter: Scatter, nodes: Floats) -> list[float]:
    """Of the plane through three corners of the surface."""
    if scatter.flat:
        return scatter.normal
    width = int(np.argmax(nodes[0] != nodes[0, 0]))
    origin, back, side = scatter.box.to_cube(nodes[:, [0, width - 1, -width]]).T.tolist()
    slopes = [(end[2] - origin[2]) / (end[i] - origin[i]) for i, end in enumerate((side, back))]
    return [-slopes[0], -slopes[1], 1.0] if abs(sum(slopes)) < 1e200 else scatter.normal


def _draw_implicit(scatter: Scatter) -> None:
    """Solved for whichever axis it faces most, so that an upright plane is no special case."""
    normal, offset = scatter.cloud.slice_of_plane
    box = scatter.box
    facing, shift = normal * box.half[:, 0], offset + float(normal @ box.centre[:, 0])
    if not facing.any():
        scatter.captions.append("This plane involves only held predictors, so it misses the scene.")
        return
    solved = int(np.abs(facing).argmax())
    free = [axis for axis in ((0, 2) if scatter.flat else (0, 1, 2)) if axis != solved]
    ruler = INSET - 1, 1 - INSET, 1
    sheet = grid(ruler, None if scatter.flat else ruler)
    nodes = np.zeros((3, sheet.places.shape[1]))
    nodes[free] = sheet.places[: len(free)]
    nodes[solved] = -(shift + facing @ nodes) / facing[solved]
    scatter.surface("plane", box.from_cube(nodes), "plane", OPACITY, sheet)
    scatter.normal = (facing / abs(facing[solved])).tolist()


def _draw_former(scatter: Scatter) -> None:
    if former := scatter.analysis.former:
        nodes = scatter.nodes_of(former)
        scatter.outline("former", nodes, "muted", 1.8, dash=True)
        if not scatter.flat:
            scatter.triangles("former-fill", nodes[:, scatter.grid.triangles], "muted", 0.08)
        scatter.name_surface("before", nodes, "muted")


def _draw_rivals(scatter: Scatter) -> None:
    """Dependent columns let the plane swing about the points without changing the fit."""
    analysis = scatter.analysis
    if not analysis.fit.solution.aliases or analysis.arranged.held:
        return
    rows = scatter.cloud.rows_at(scatter.grid.values)
    for direction in analysis.fit.null_directions:
        with np.errstate(all="ignore"):
            swing, parts = rows @ direction, np.abs(rows) @ np.abs(direction)
        largest = np.abs(swing).max()
        # Columns that are also dependent all over the floor cancel, and leave only rounding.
        if 1e-6 * parts.max() < largest < np.inf:
            swings = np.outer(swing / largest * scatter.box.half[2], [-0.8, 0.8])
            heights = scatter.heights(analysis.fit.solution.coefficients)[:, None] + swings
            scatter.outlines("rivals", heights, "plane", 0.8)
            shapes = f"{shape_name(analysis.design)}s"
            scatter.captions.append(f"The two thin {shapes} also have the least sum of squares.")
            return


PLANE = Layer(Flag("plane", "Plane", True), draw)
