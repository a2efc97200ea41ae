"""The fitted model, and how its predictors are shared out among axes, colours and sliders."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from components.caching import CACHES
from components.display.ticks import multiple, round_range, round_step
from components.opening import Opened
from components.scenario import settings as s
from components.scenario.scenario import ignored
from components.turns import computing
from regression.design import Variable
from regression.distances import Plane, fit_plane
from regression.errors import InputError
from regression.lazy import cached_property
from regression.model import BY_HAND, Regression, fit_model
from regression.table import Rows, Table

T = TypeVar("T")
MAX_DRAWN = 1000
MAX_GROUPS = 7
EXTREMES = 10


@dataclass(frozen=True, eq=False)
class _Analysis:
    regression: Regression
    memos: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        """With room for what the views remember: a few columns, and a thousand samples."""
        n, p = self.regression.fit.x.shape
        return 8 * n * (3 * p + 12) + 20_000 * p + self.regression.table.nbytes


class Stage:
    def __init__(self, opened: Opened, moves: Mapping[str, float] | None = None) -> None:
        """`moves` gives the selected row other values, in a copy of the table."""
        self.opened, self.scenario, self.source = opened, opened.scenario, opened.source
        self.problems: list[str] = []
        self.moves = self._possible(moves or {})
        self._analysis = self._analyse(opened.omitted, self.moves)
        self.regression = self._analysis.regression
        self.table, self.fit = self.regression.table, self.regression.fit
        self.design, self.response = self.regression.design, self.regression.response
        self.axes, self.group, self.held = self._share_out()
        self.plane = self._other_plane()

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keeps a result for as long as this fit is cached."""
        memos = self._analysis.memos
        if key not in memos:
            with computing(self.fit.x.size):
                memos[key] = compute()
        return memos[key]

    def remember_costly(self, key: Hashable, size: int, compute: Callable[[], T]) -> T:
        """Keeps a small result that took `size` numbers to compute, even after the fit has gone."""

        def in_turn() -> T:
            with computing(size):
                return compute()

        if self.moves:
            return in_turn()
        whole_key = self._key(self.opened.omitted), key
        return CACHES.samples(whole_key, in_turn, self.source.key, self.source.version)

    @cached_property
    def former(self) -> Regression | None:
        """The fit before any row was left out or moved."""
        changed = self.moves or BY_HAND in self.regression.dropped
        return self._analyse((), {}).regression if changed else None

    @cached_property
    def selected(self) -> int | None:
        """The selected row's position among the rows in use."""
        row, rows = self.scenario[s.SELECT] - 1, self.regression.rows
        position = int(np.searchsorted(rows, int(row))) if row >= 0 else len(rows)
        return position if position < len(rows) and rows[position] == row else None

    @cached_property
    def drawn(self) -> Rows | slice:
        """Positions, among the rows in use, of those that are drawn."""
        if self.fit.n <= MAX_DRAWN:
            return slice(None)
        sample = self.remember("sample", self._sample)
        return sample if self.selected is None else np.union1d(sample, [self.selected])

    @cached_property
    def drawn_rows(self) -> Rows:
        """Their row numbers in the table, counted from 1."""
        return self.regression.rows[self.drawn] + 1

    def value_at(self, variable: Variable) -> float:
        """Where the user holds a predictor: at first its mean, or its reference level."""
        chosen = self.scenario.values.get(s.AT.key + variable.name)
        if variable.categorical:
            return chosen if chosen in variable.levels else variable.levels[0]
        if chosen is not None:
            return chosen
        step = slider_range(variable)[2]
        rounded = multiple(round(variable.mean / step), step)
        return rounded if variable.extent[0] < rounded < variable.extent[1] else variable.mean

    def _possible(self, moves: Mapping[str, float]) -> dict[str, float]:
        table = self.opened.table
        if not (moves and 0 < self.scenario[s.SELECT] <= len(table)):
            return {}
        numeric = {name for name, column in table.columns.items() if column.kind != "category"}
        for name in sorted(moves.keys() - numeric):
            self.problems.append(
                f"The point cannot move along “{name[:60]}”: it is not a numeric column."
            )
        return {name: value for name, value in moves.items() if name in numeric}

    def _analyse(self, omitted: tuple[int, ...], moves: Mapping[str, float]) -> _Analysis:
        opened, row = self.opened, int(self.scenario[s.SELECT]) - 1
        model, clustered = opened.model, self.scenario[s.CLUSTERED]
        source = self.source
        cache = CACHES.simulations if source.settings else CACHES.data

        def analyse() -> _Analysis:
            with computing(len(opened.table) * (len(model.predictors) + 1)):
                table = _moved(opened.table, row, moves)
                return _Analysis(fit_model(table, model, omitted, clustered))

        if moves:
            return analyse()
        return cache(self._key(omitted), analyse, source.key, source.version)

    def _key(self, omitted: tuple[int, ...]) -> Hashable:
        """Equal for two screens only if they have the same fit."""
        identity = self.source.identity(self.scenario)
        return identity, self.opened.model, omitted, self.scenario[s.CLUSTERED]

    def _share_out(self) -> tuple[list[Variable], Variable | None, list[Variable]]:
        predictors = self.design.predictors
        chosen = [name for _, name in sorted(self.scenario.family(s.ON_AXIS).items())]
        usual = sorted(predictors, key=lambda name: predictors[name].categorical)
        order = [predictors[name] for name in dict.fromkeys(chosen + usual) if name in predictors]
        group = next((v for v in order[2:] if v.categorical and len(v.levels) <= MAX_GROUPS), None)
        return order[:2], group, [variable for variable in order[2:] if variable is not group]

    def _other_plane(self) -> Plane | None:
        distance, axes = self.scenario[s.DISTANCE], tuple(v.name for v in self.axes)
        if distance == "vertical":
            return None
        try:
            return self.remember(
                (distance, axes), lambda: fit_plane(self.regression, distance, axes)
            )
        except InputError as error:
            reason = str(error)
            self.problems.append(ignored(s.DISTANCE.key, distance, reason[0].lower() + reason[1:]))
            return None

    def _sample(self) -> Rows:
        """Spread evenly by row number, so it holds still as sliders move, plus the extremes."""
        fit = self.fit
        columns = [fit.y, *(variable.values for variable in self.design.predictors.values())]
        ends = [find(column) for column in columns for find in (np.argmin, np.argmax)]
        far = [np.argpartition(-v, EXTREMES)[:EXTREMES] for v in (abs(fit.residuals), fit.leverage)]
        share = (MAX_DRAWN - len(ends) - 2 * EXTREMES - 10) / fit.n
        # Multiples of the golden ratio fill the unit interval evenly, and never fall into step.
        order = self.regression.rows.astype(np.uint32) * np.uint32(2_654_435_769)
        return np.unique(np.concatenate([np.flatnonzero(order < share * 2**32), ends, *far]))


def slider_range(variable: Variable, pad: float = 0.04) -> tuple[float, float, float]:
    """Low, high and step for a slider over a variable's values."""
    low, high = round_range(*variable.extent, pad)
    step = round_step((high - low) / 400)
    return (max(low, step) if variable.transform == "log" else low), high, step


def _moved(table: Table, row: int, moves: Mapping[str, float]) -> Table:
    if not moves:
        return table
    columns = dict(table.columns)
    for name, value in moves.items():
        values = columns[name].values.copy()
        values[row] = value
        columns[name] = replace(columns[name], values=values)
    return replace(table, columns=columns)
