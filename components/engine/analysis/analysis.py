"""The fit that a link asks for."""

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from regplane.components.engine.analysis.arrangement import Arrangement
from regplane.components.engine.analysis.moves import Moves, read_moves, with_moves
from regplane.components.engine.analysis.penalty import penalised
from regplane.components.engine.caching.turns import computing
from regplane.components.engine.resolving import Resolved
from regplane.components.engine.settings import shared as s
from regplane.components.engine.settings.problems import Problem
from regplane.regression.estimators.distances import distance_obstacle, distance_surface
from regplane.regression.estimators.least_squares import least_squares_surface
from regplane.regression.lazy import cached_property
from regplane.regression.model import BY_HAND, Regression, fit_model
from regplane.regression.specification import Model
from regplane.regression.surface import Surface

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class _Cached:
    regression: Regression
    memos: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        """With room for what the views remember: a few columns, and a thousand samples."""
        n, p = self.regression.fit.x.shape
        return 8 * n * (3 * p + 12) + 20_000 * p + self.regression.table.nbytes


class Analysis:
    """`surface` is what is shown. `fit` is always the least-squares fit of the same model."""

    def __init__(self, resolved: Resolved) -> None:
        self.resolved, self.link, self.source = resolved, resolved.link, resolved.source
        # Other values for some cells, in a copy of the table.
        self.moves, self.problems = read_moves(self.link, resolved.table)
        self._cached = self._fit(resolved.omitted, self.moves)
        self.regression = self._cached.regression
        self.table, self.fit = self.regression.table, self.regression.fit
        self.design, self.response = self.regression.design, self.regression.response
        self.selected = self.regression.position_of(int(self.link[s.SELECT]) - 1)
        self.arranged = Arrangement(self.regression, self.link, self.moves, self._cached.memos)
        self.distance = self.link[s.DISTANCE]
        if obstacle := self.obstacle_to(self.distance):
            self.distance = "vertical"
            self.problems.append(Problem(obstacle))
        self.surface = penalised(self) or self._surface()

    def obstacle_to(self, distance: str) -> str:
        """Why the model cannot be fitted by this distance, if it cannot."""
        if distance != "vertical" and (self.fit.weights is not None or s.SE in self.link):
            return "Weighted fits and standard errors need vertical distances."
        return distance_obstacle(self.design, distance)

    def showing(self, surface: Surface) -> "Analysis":
        """The same, with a surface that a view has made."""
        other = copy(self)
        other.surface = surface
        return other

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keeps a result for as long as this fit is cached."""
        memos = self._cached.memos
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

        return self.resolved.caches.samples(key, in_turn, self.source.origin, self.source.version)

    @property
    def key(self) -> Hashable:
        """Equal for two links only if they have the same fit."""
        return self._key(self.resolved.omitted, self.moves)

    @property
    def key_at_any_level(self) -> Hashable:
        return self._key(self.resolved.omitted, self.moves, replace(self.resolved.model, level=0))

    @cached_property
    def former(self) -> Surface | None:
        """The least-squares fit before any row was left out or moved."""
        left_out = BY_HAND in self.regression.dropped
        if self.source.room:
            # A spoilt run stays out for good, so its effect shows only while it is selected.
            left_out = left_out and self.link[s.SELECT] - 1 in self.resolved.omitted
        if not (self.moves or left_out):
            return None
        return least_squares_surface(self._fit((), {}).regression)

    def _fit(self, omitted: tuple[int, ...], moves: Moves) -> _Cached:
        resolved, source = self.resolved, self.source
        model, clustered, caches = resolved.model, self.link[s.CLUSTERED], resolved.caches
        # A dragged point, like a simulation, makes a new fit for every frame.
        cache = caches.simulations if source.settings or moves else caches.data
        unmoved = self._fit((), {}).regression.fit if moves and not omitted else None

        def fit() -> _Cached:
            with computing(len(resolved.table) * (len(model.predictors) + 1)):
                table = with_moves(resolved.table, moves)
                return _Cached(fit_model(table, model, omitted, clustered, unmoved))

        return cache(self._key(omitted, moves), fit, source.origin, source.version)

    def _key(self, omitted: tuple[int, ...], moves: Moves, model: Model | None = None) -> Hashable:
        identity, clustered = self.source.identity(self.link), self.link[s.CLUSTERED]
        return identity, model or self.resolved.model, omitted, tuple(moves.items()), clustered

    def _surface(self) -> Surface:
        if self.distance == "vertical":
            return least_squares_surface(self.regression)
        asked = self.distance, tuple(variable.name for variable in self.arranged.axes)
        return self.remember(asked, lambda: distance_surface(self.regression, *asked))
