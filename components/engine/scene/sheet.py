"""How far a surface reaches: over the data, and clear of the walls."""

import numpy as np

from regplane.components.engine.analysis.grouping import has_levels
from regplane.components.engine.scene.cloud import Cloud
from regplane.components.engine.scene.grid import Grid, Range, grid, ruler
from regplane.regression.estimators.least_squares import least_squares_surface
from regplane.regression.table import Floats

# The share of an axis that is left bare at each end, under a sheet and under a single line.
CLEARANCE = 0.11
LINE_CLEARANCE = 0.02


def sheet_grid(cloud: Cloud, ranges: list[Range] | tuple[Range, ...], curved: bool) -> Grid:
    axes = cloud.analysis.arranged.axes
    if len(axes) == 1:
        return grid(ruler(axes[0], ranges[0], curved, LINE_CLEARANCE), None)
    first, second = (ruler(v, ranges[i], curved, CLEARANCE) for i, v in enumerate(axes))
    return grid(first, second)


def with_clearance(low: float, high: float) -> Range:
    """The least range whose sheet reaches a little beyond low and high."""
    margin = (high - low) * (CLEARANCE + 0.015) / (1 - 2 * CLEARANCE)
    return low - margin, high + margin


def without_clearance(low: float, high: float) -> Range:
    margin = CLEARANCE * (high - low)
    return low + margin, high - margin


def sheet_heights(cloud: Cloud, floor: list[Range]) -> Floats:
    """Of every group's sheet. A plane made by hand may go anywhere, so the best one stands in."""
    analysis = cloud.analysis
    surface, group = analysis.surface, analysis.arranged.group
    if surface.method == "by hand":
        surface = least_squares_surface(analysis.regression)
    values = sheet_grid(cloud, floor, cloud.curved).values
    levels = group.levels if group else [None]
    heights = np.concatenate([surface.mean_at(cloud.values_at(values, level)) for level in levels])
    return heights[np.isfinite(heights)]


def implicit_sheet(cloud: Cloud) -> tuple[Grid, Floats] | None:
    """The grid and nodes of a plane of other distances, unless that misses the scene.

    It is solved for whichever axis it faces most, so that an upright plane is no special case.
    """
    normal, offset = cloud.slice_of_plane
    flat = len(cloud.analysis.arranged.axes) == 1
    both = np.hstack([cloud.points, cloud.feet])
    low, widths = both.min(axis=1), np.ptp(both, axis=1)
    widths[widths == 0] = 1
    if not normal.any():
        return None
    solved = int(np.abs(normal * widths).argmax())
    free = [axis for axis in ((0, 2) if flat else (0, 1, 2)) if axis != solved]
    shares = -0.03, 1.03, 1
    sheet = grid(shares, None if flat else shares)
    nodes = np.zeros((3, sheet.places.shape[1]))
    nodes[free] = low[free, None] + widths[free, None] * sheet.places[: len(free)]
    nodes[solved] = -(offset + normal @ nodes) / normal[solved]
    return sheet, nodes


def is_sliced(cloud: Cloud, axis: int) -> bool:
    """Whether the surface has a strip for each level along this axis."""
    return cloud.plane is None and has_levels(cloud.analysis.arranged.axes[axis])
