"""The upright axis of a response of 0 and 1, and the morph from probabilities to log-odds."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from regplane.components.engine.analysis import Analysis
from regplane.components.engine.display.inference import event_of
from regplane.components.engine.display.ticks import Ticks, number_ticks, round_range
from regplane.components.engine.scene.scatter import Scatter
from regplane.components.engine.scene.scene import Axis
from regplane.regression.logistic import probability
from regplane.regression.surface import Surface

# The sheet reaches beyond the data by about this share of their width.
OVERHANG = 0.08
# Ticks keep this far from the heights of 0 and 1, which have their own.
TICK_ROOM = 0.08


@dataclass(frozen=True, eq=False)
class Unbent(Surface):
    """Some way to the log-odds scale. Heights stay between 0 and 1, so the box holds still."""

    share: float = 1
    # The log-odds that end up at height 1.
    reach: float = 1

    def heights(self, sums: Any) -> Any:
        straight = 0.5 + sums / (2 * self.reach)
        return (1 - self.share) * probability(sums) + self.share * straight


def unbent(analysis: Analysis, share: float) -> Surface:
    surface, arranged = analysis.surface, analysis.arranged
    places = {name: [arranged.value_at(v)] for name, v in analysis.design.predictors.items()}
    for variable in filter(None, (*arranged.axes, arranged.group)):
        low, high = variable.extent
        beyond = low + (high - low) * np.array([-OVERHANG, 0, 0.25, 0.5, 0.75, 1, 1 + OVERHANG])
        places[variable.name] = [*(variable.levels if variable.categorical else beyond)]
    floor = dict(zip(places, np.array([*product(*places.values())]).T, strict=True))
    with np.errstate(all="ignore"):
        sizes = np.abs(analysis.design.matrix(floor) @ surface.coefficients)
    reach = round_range(0, 1.1 * sizes[np.isfinite(sizes)].max(initial=1))[1]
    figures = surface.coefficients, surface.sum_of_squares, surface.inference
    return Unbent("log-odds", surface.regression, *figures, share=share, reach=reach)


def name_outcome_axis(scatter: Scatter) -> None:
    surface, event = scatter.analysis.surface, event_of(scatter.analysis.regression, 16)
    title, ticks = f"P({event})", number_ticks(0, 1, 5)
    if isinstance(surface, Unbent) and surface.share == 1:
        title, ticks = f"log-odds({event})", _log_odds_ticks(surface)
        scatter.captions.append("An outcome of 0 or 1 has infinite log-odds: it is off the scale.")
    elif isinstance(surface, Unbent):
        chances = np.array([0.1, 0.5, 0.9])
        heights = surface.heights(np.log(chances / (1 - chances))).tolist()
        ticks = _between("0", tuple(zip(heights, map(str, chances.tolist()), strict=True)), "1")
    elif not surface.design.linked:
        ticks = number_ticks(*scatter.box.ranges[2])
    low, high = scatter.box.ranges[2]
    scatter.axes[2] = Axis(title, tuple(tick for tick in ticks if low <= tick[0] <= high))


def _log_odds_ticks(surface: Unbent) -> Ticks:
    ticks = number_ticks(-surface.reach, surface.reach, 6)
    return _between("−∞", tuple((surface.heights(at), text) for at, text in ticks), "∞")


def _between(bottom: str, ticks: Ticks, top: str) -> Ticks:
    inner = [(float(at), text) for at, text in ticks if TICK_ROOM < at < 1 - TICK_ROOM]
    return ((0.0, bottom), *inner, (1.0, top))
