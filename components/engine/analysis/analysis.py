"""The fitted model, and how its predictors are shared out among axes, colours and sliders."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from regplane.components.engine.analysis.moves import Moves, read_moves, with_moves
from regplane.components.engine.caching.cache import CACHES
from regplane.components.engine.caching.turns import computing
from regplane.components.engine.display.ticks import multiple, round_range, round_step
from regplane.components.engine.resolving import Resolved
from regplane.components.engine.settings import shared as s
from regplane.regression.design import Variable
from regplane.regression.diagnostics import cooks_distance
from regplane.regression.estimators.distances import Plane, distance_obstacle, fit_plane
from regplane.regression.lazy import cached_property
from regplane.regression.model import BY_HAND, Regression, fit_model
from regplane.regression.table import Rows

T = TypeVar("T")
MAX_DRAWN = 1000
MAX_GROUPS = 7
EXTREMES = 10


@dataclass(frozen=True, eq=False)
class _Fitted:
    regression: Regression
    memos: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        """With room for what the views remember: a few columns, and a thousand samples."""
        n, p = self.regression.fit.x.shape
        return 8 * n * (3 * p + 12) + 20_000 * p + self.regression.table.nbytes


class Analysis:
    def __init__(self, resolved: Resolved) -> None:
        self.resolved, self.link, self.source = resolved, resolved.link, resolved.source
        # Other values for some cells, in a copy of the table.
        self.moves, self.problems = read_moves(self.link, resolved.table)
        self._fitted = self._analyse(resolved.omitted, self.moves)
        self.regression = self._fitted.regression
        self.table, self.fit = self.regression.table, self.regression.fit
        self.design, self.response = self.regression.design, self.regression.response
        self.axes, self.group, self.held = self._share_out()
        self.distance_obstacle = self.obstacle_to(self.link[s.DISTANCE])
        self.distance = "vertical" if self.distance_obstacle else self.link[s.DISTANCE]
        if self.distance_obstacle:
            self.problems.append(self.distance_obstacle)
        self.plane = self._other_plane()

    def obstacle_to(self, distance: str) -> str:
        """Why this model cannot be fitted by that distance, if it cannot."""
        return distance_obstacle(self.design, distance)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keeps a result for as long as this fit is cached."""
        memos = self._fitted.memos
        if key not in memos:
            with computing(self.fit.x.size):
                memos[key] = compute()
        return memos[key]

    def remember_costly(self, key: Hashable, size: int, compute: Callable[[], T]) -> T:
        """Keeps a small result that took `size` numbers to compute, even after the fit has gone.

        `key` must hold all that the result depends on.
        """

        def in_turn() -> T:
            with computing(size):
                return compute()

        return CACHES.samples(key, in_turn, self.source.key, self.source.version)

    @property
    def key(self) -> Hashable:
        """Equal for two screens only if they have the same fit."""
        return self._key(self.resolved.omitted, self.moves)

    @cached_property
    def former(self) -> Regression | None:
        """The fit before any row was left out or moved."""
        left_out = BY_HAND in self.regression.dropped
        if self.source.room:
            # A spoilt run stays out for good, so its effect shows only while it is selected.
            left_out = left_out and self.link[s.SELECT] - 1 in self.resolved.omitted
        return self._analyse((), {}).regression if self.moves or left_out else None

    @cached_property
    def selected(self) -> int | None:
        """The selected row's position among the rows in use."""
        return self.position_of(int(self.link[s.SELECT]))

    def position_of(self, row: int) -> int | None:
        """Among the rows in use. `row` counts the table's rows from 1."""
        rows = self.regression.rows
        position = int(np.searchsorted(rows, row - 1)) if row > 0 else len(rows)
        return position if position < len(rows) and rows[position] == row - 1 else None

    @cached_property
    def drawn(self) -> Rows | slice:
        """Positions, among the rows in use, of those that are drawn."""
        if self.fit.n <= MAX_DRAWN:
            return slice(None)
        sample = self.remember("sample", self._sample)
        wanted = {self.selected, *(self.position_of(row) for row, _ in self.moves)}
        extra = [position for position in wanted if position is not None]
        return np.union1d(sample, extra) if extra else sample

    @cached_property
    def drawn_rows(self) -> Rows:
        """Their row numbers in the table, counted from 1."""
        return self.regression.rows[self.drawn] + 1

    def value_at(self, variable: Variable) -> float:
        """Where the user holds a predictor: at first its mean, or its reference level."""
        chosen = self.link.values.get(s.AT.key + variable.name)
        if variable.categorical:
            return chosen if chosen in variable.levels else variable.levels[0]
        if chosen is not None:
            return chosen
        step = slider_range(variable)[2]
        rounded = multiple(round(variable.mean / step), step)
        if variable.extent[0] < rounded < variable.extent[1]:
            return rounded
        return round(variable.mean) if has_whole_days(variable) else variable.mean

    def _analyse(self, omitted: tuple[int, ...], moves: Moves) -> _Fitted:
        resolved, source = self.resolved, self.source
        model, clustered = resolved.model, self.link[s.CLUSTERED]
        # A dragged point, like a simulation, makes a new fit for every frame.
        cache = CACHES.simulations if source.settings or moves else CACHES.data

        def analyse() -> _Fitted:
            with computing(len(resolved.table) * (len(model.predictors) + 1)):
                table = with_moves(resolved.table, moves)
                return _Fitted(fit_model(table, model, omitted, clustered))

        return cache(self._key(omitted, moves), analyse, source.key, source.version)

    def _key(self, omitted: tuple[int, ...], moves: Moves) -> Hashable:
        identity, clustered = self.source.identity(self.link), self.link[s.CLUSTERED]
        return identity, self.resolved.model, omitted, tuple(moves.items()), clustered

    def _share_out(self) -> tuple[list[Variable], Variable | None, list[Variable]]:
        predictors = self.design.predictors
        order = sorted(predictors, key=lambda name: predictors[name].categorical)
        # In the order of the link, so that the later of two choices of one predictor holds.
        for number, name in self.link.family(s.ON_AXIS).items():
            if name in predictors and number in ("1", "2")[: len(order)]:
                axis, place = int(number) - 1, order.index(name)
                order[axis], order[place] = order[place], order[axis]
        variables = [predictors[name] for name in order]
        rest = variables[2:]
        group = next((v for v in rest if v.categorical and len(v.levels) <= MAX_GROUPS), None)
        return variables[:2], group, [variable for variable in rest if variable is not group]

    def _other_plane(self) -> Plane | None:
        distance, axes = self.distance, tuple(v.name for v in self.axes)
        if distance == "vertical":
            return None
        return self.remember((distance, axes), lambda: fit_plane(self.regression, distance, axes))

    def _sample(self) -> Rows:
        """Spread evenly by row number, so it holds still as sliders move, plus the extremes."""
        fit = self.fit
        columns = [fit.y, *(variable.values for variable in self.design.predictors.values())]
        ends = [find(column) for column in columns for find in (np.argmin, np.argmax)]
        measures = abs(fit.residuals), fit.leverage, cooks_distance(fit)
        far = [np.argpartition(-values, EXTREMES)[:EXTREMES] for values in measures]
        share = (MAX_DRAWN - len(ends) - len(far) * EXTREMES - 10) / fit.n
        # Multiples of the golden ratio fill the unit interval evenly, and never fall into step.
        order = self.regression.rows.astype(np.uint32) * np.uint32(2_654_435_769)
        return np.unique(np.concatenate([np.flatnonzero(order < share * 2**32), ends, *far]))


def slider_range(variable: Variable, pad: float = 0.04) -> tuple[float, float, float]:
    """Low, high and step for a slider over a variable's values."""
    low, high = round_range(*variable.extent, pad)
    step = round_step((high - low) / 400)
    if has_whole_days(variable):
        step = max(step, 1)
    return (max(low, step) if variable.transform == "log" else low), high, step


def has_whole_days(variable: Variable) -> bool:
    """Whether it holds dates with no time of day."""
    return variable.column.kind == "date" and not (variable.values % 1).any()
