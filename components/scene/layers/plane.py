"""The fitted surface: one for each group, with ghosts of the planes that it might have been."""

import numpy as np

from components.display.names import level_name, shape_name
from components.scenario.kinds import Flag
from components.scene.figure import Figure
from components.scene.grid import INSET, grid
from components.scene.layers.layer import Layer
from regression.table import Floats

OPACITY = 0.2


def draw(figure: Figure) -> None:
    stage, cloud = figure.stage, figure.cloud
    if cloud.plane:
        _draw_implicit(figure)
        return
    if stage.group:
        for i, level in enumerate(stage.group.levels):
            nodes = figure.grid.lifted(figure.heights(cloud.coefficients, level))
            figure.surface(f"plane-{i}", nodes, f"group-{i}", 0.6 * OPACITY)
            figure.name_surface(level_name(stage.group, level, 20), nodes, f"group-{i}")
    else:
        nodes = figure.grid.lifted(figure.heights(cloud.coefficients))
        figure.surface("plane", nodes, figure.colour, OPACITY)
    figure.normal = _normal(figure, nodes)
    if cloud.coefficients is stage.fit.solution.coefficients:
        _draw_former(figure)
    if figure.colour == "plane":
        _draw_rivals(figure)


def _normal(figure: Figure, nodes: Floats) -> list[float]:
    """Of the plane through three corners of the surface."""
    if figure.flat:
        return figure.normal
    width = int(np.argmax(nodes[0] != nodes[0, 0]))
    origin, back, side = figure.box.to_cube(nodes[:, [0, width - 1, -width]]).T.tolist()
    slopes = [(end[2] - origin[2]) / (end[i] - origin[i]) for i, end in enumerate((side, back))]
    return [-slopes[0], -slopes[1], 1.0] if abs(sum(slopes)) < 1e200 else figure.normal


def _draw_implicit(figure: Figure) -> None:
    """Solved for whichever axis it faces most, so that an upright plane is no special case."""
    normal, offset = figure.cloud.slice_of_plane
    box = figure.box
    facing, shift = normal * box.half[:, 0], offset + float(normal @ box.centre[:, 0])
    if not facing.any():
        figure.captions.append("This plane involves only held predictors, so it misses the scene.")
        return
    solved = int(np.abs(facing).argmax())
    free = [axis for axis in ((0, 2) if figure.flat else (0, 1, 2)) if axis != solved]
    ruler = INSET - 1, 1 - INSET, 1
    sheet = grid(ruler, None if figure.flat else ruler)
    nodes = np.zeros((3, sheet.places.shape[1]))
    nodes[free] = sheet.places[: len(free)]
    nodes[solved] = -(shift + facing @ nodes) / facing[solved]
    figure.surface("plane", box.from_cube(nodes), "plane", OPACITY, sheet)
    figure.normal = (facing / abs(facing[solved])).tolist()


def _draw_former(figure: Figure) -> None:
    if former := figure.stage.former:
        heights = figure.heights(former.fit.solution.coefficients, design=former.design)
        nodes = figure.grid.lifted(heights)
        figure.outline("former", nodes, "muted", 1.8, dash=True)
        if not figure.flat:
            figure.triangles("former-fill", nodes[:, figure.grid.triangles], "muted", 0.08)
        figure.name_surface("before", nodes, "muted")


def _draw_rivals(figure: Figure) -> None:
    """Dependent columns let the plane swing about the points without changing the fit."""
    stage = figure.stage
    if not stage.fit.solution.aliases or stage.held:
        return
    rows = figure.cloud.rows_at(figure.grid.values)
    for direction in stage.fit.null_directions:
        with np.errstate(all="ignore"):
            swing, parts = rows @ direction, np.abs(rows) @ np.abs(direction)
        largest = np.abs(swing).max()
        # Columns that are also dependent all over the floor cancel, and leave only rounding.
        if 1e-6 * parts.max() < largest < np.inf:
            swings = np.outer(swing / largest * figure.box.half[2], [-0.8, 0.8])
            heights = figure.heights(stage.fit.solution.coefficients)[:, None] + swings
            figure.outlines("rivals", heights, "plane", 0.8)
            shapes = f"{shape_name(stage.design)}s"
            figure.captions.append(f"The two thin {shapes} also have the least sum of squares.")
            return


PLANE = Layer(Flag("plane", "Plane", True), draw)
