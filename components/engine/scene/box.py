"""The ranges of the three axes: they hold still while they can, and widen when they must."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regplane.components.engine.display.ticks import round_range
from regplane.components.engine.scene.cloud import Cloud
from regplane.components.engine.settings.shared import AXES
from regplane.regression.errors import InputError
from regplane.regression.lazy import cached_property
from regplane.regression.table import Floats

Range = tuple[float, float]
# Axes held from earlier give way when the data have shrunk to a speck inside them.
SPECK = 60
# A left-out row this many times the data's width away would flatten the rest.
FAR = 3


@dataclass(frozen=True)
class Box:
    ranges: tuple[Range, ...]
    # Whether a unit is equally long on every axis, so that right angles look right.
    to_scale: bool = False

    @cached_property
    def centre(self) -> Floats:
        return np.array([[(low + high) / 2] for low, high in self.ranges])

    @cached_property
    def half(self) -> Floats:
        return np.array([[(high - low) / 2] for low, high in self.ranges])

    def to_cube(self, points: Floats) -> Floats:
        return (points - self.centre) / self.half

    def from_cube(self, points: Floats) -> Floats:
        return points * self.half + self.centre


def fit_box(cloud: Cloud, include: Sequence[Sequence[float]] = ()) -> Box:
    analysis = cloud.analysis
    parts = [cloud.points, cloud.feet, cloud.observed, *(np.reshape(p, (3, 1)) for p in include)]
    everything = np.concatenate(parts, axis=1)
    if not np.abs(everything).max() < 1e115:
        raise InputError("The surface is undefined, or too far away to draw, at these values.")
    if analysis.resolved.omitted:
        others = cloud.left_out[1]
        reach = FAR * np.ptp(everything, axis=1, keepdims=True)
        near = (np.abs(others - everything.mean(axis=1, keepdims=True)) <= reach).all(axis=0)
        everything = np.concatenate([everything, others[:, near]], axis=1)

    needed = zip(everything.min(axis=1).tolist(), everything.max(axis=1).tolist(), strict=True)
    held = analysis.link[AXES]
    to_scale = cloud.plane is not None and analysis.distance == "perpendicular"
    ranges = [
        _range(ends, (held[2 * axis], held[2 * axis + 1]) if held else None, to_scale)
        for axis, ends in enumerate(needed)
    ]
    for axis, variable in enumerate(analysis.arranged.axes):
        if variable.categorical:
            ranges[axis] = variable.levels[0] - 0.6, variable.levels[-1] + 0.6
    if to_scale:
        ranges = _equally_long(
            ranges, used=(0, 1, 2) if len(analysis.arranged.axes) == 2 else (0, 2)
        )
    if len(analysis.arranged.axes) == 1:
        ranges[1] = -1.0, 1.0
    return Box(tuple(ranges), to_scale)


def _range(needed: Range, held: Range | None, keep: bool) -> Range:
    low, high = needed
    if held is None or (not keep and 0 < SPECK * (high - low) < held[1] - held[0]):
        return round_range(low, high, pad=0.06)
    if held[0] < low and high < held[1]:
        return held
    # Widen by more than is needed, so that it happens seldom.
    wide = round_range(min(low, held[0]), max(high, held[1]), pad=0.12)
    return held[0] if held[0] < low else wide[0], held[1] if high < held[1] else wide[1]


def _equally_long(ranges: list[Range], used: tuple[int, ...]) -> list[Range]:
    longest = max(ranges[axis][1] - ranges[axis][0] for axis in used)
    spare = [(longest - (high - low)) / 2 for low, high in ranges]
    return [
        (low - extra, high + extra) if extra > 1e-9 * longest else (low, high)
        for (low, high), extra in zip(ranges, spare, strict=True)
    ]
