"""A least-squares fit with its standard errors, tests and intervals. NaN means undefined."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regplane.regression.distributions import f_upper_tail, t_both_tails, t_critical
from regplane.regression.errors import InputError
from regplane.regression.lazy import cached_property
from regplane.regression.solver import Solution, solve
from regplane.regression.table import Floats, Rows

LEVEL = 0.95


def ratio(top: Any, bottom: Any) -> Any:
    """top / bottom, undefined where the bottom is zero."""
    if isinstance(bottom, np.ndarray):
        return top / np.where(bottom == 0, np.nan, bottom)
    return top / (bottom or math.nan)


def t_quantile(df: float) -> float:
    return t_critical(LEVEL, df)


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    x: Floats
    y: Floats
    names: tuple[str, ...]
    intercept: bool
    solution: Solution
    # Each row's cluster, numbered from 0, when rows are not independent.
    clusters: Rows | None = None

    def __repr__(self) -> str:
        pairs = zip(self.names, self.estimates.tolist(), strict=True)
        return f"Fit(n={self.n}, {', '.join(f'{name}={value:.6g}' for name, value in pairs)})"

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def first_slope(self) -> int:
        """The position of the first column after any intercept, and so the number of intercepts."""
        return 1 if self.intercept else 0

    @property
    def rank(self) -> int:
        return self.solution.root.shape[1]

    @property
    def df_residual(self) -> int:
        return self.n - self.rank

    @property
    def df_model(self) -> int:
        return self.rank - self.first_slope

    @property
    def df_tests(self) -> int:
        """Clustered tests have one degree of freedom for each cluster but one."""
        return self.df_residual if self.clusters is None else self.cluster_count - 1

    @cached_property
    def cluster_count(self) -> int:
        return self.n if self.clusters is None else int(self.clusters.max()) + 1

    @property
    def residuals(self) -> Floats:
        return self.solution.residuals

    @cached_property
    def fitted(self) -> Floats:
        return self.y - self.residuals

    @cached_property
    def estimates(self) -> Floats:
        return self._undefined_if_aliased(self.solution.coefficients.copy())

    @property
    def rss(self) -> float:
        return self.solution.rss

    @cached_property
    def ssr(self) -> float:
        """The sum of squares that the predictors explain."""
        if not self.solution.coefficients[self.first_slope :].any():
            return 0.0
        effects = self.solution.effects[self.first_slope :]
        return float(effects @ effects)

    @property
    def sst(self) -> float:
        return self.ssr + self.rss

    @property
    def sigma(self) -> float:
        return math.sqrt(ratio(self.rss, self.df_residual))

    @property
    def r_squared(self) -> float:
        return ratio(self.ssr, self.sst)

    @property
    def adj_r_squared(self) -> float:
        return 1 - ratio(self.rss, self.sst) * ratio(self.n - self.first_slope, self.df_residual)

    @property
    def log_likelihood(self) -> float:
        """With normal errors. A fit with no residuals has none."""
        if not self.rss:
            return math.nan
        return -self.n / 2 * (math.log(2 * math.pi * self.rss / self.n) + 1)

    @property
    def aic(self) -> float:
        """σ counts as a parameter, as in R."""
        return 2 * (self.rank + 1) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return math.log(self.n) * (self.rank + 1) - 2 * self.log_likelihood

    @cached_property
    def covariance_root(self) -> Floats:
        """A matrix C with C @ C.T the estimates' covariance: classical, or clustered (HC1)."""
        root = self.solution.root
        if self.clusters is None:
            return self.sigma * root
        scores = cluster_sums((self.x @ root) * self.residuals[:, None], self.clusters)
        pulls = root @ scores.T
        # When a term's scores cancel within every cluster, all that is left of them is rounding.
        usual = math.sqrt(self.rss) * np.hypot.reduce(root, axis=1, initial=0)
        pulls[np.hypot.reduce(pulls, axis=1) < 1e-12 * usual] = 0
        return math.sqrt(self.cluster_correction) * pulls

    @property
    def cluster_correction(self) -> float:
        count = self.cluster_count
        return ratio(count, count - 1) * ratio(self.n - 1, self.df_residual)

    @cached_property
    def std_errors(self) -> Floats:
        lengths = np.asarray(np.hypot.reduce(self.covariance_root, axis=1, initial=0))
        return self._undefined_if_aliased(lengths)

    @cached_property
    def statistics(self) -> Floats:
        return ratio(self.estimates, self.std_errors)

    @cached_property
    def p_values(self) -> Floats:
        return np.array([t_both_tails(t, self.df_tests) for t in self.statistics.tolist()])

    @cached_property
    def intervals(self) -> tuple[Floats, Floats]:
        margin = t_quantile(self.df_tests) * self.std_errors
        return self.estimates - margin, self.estimates + margin

    @cached_property
    def f_statistic(self) -> float:
        """Tests all slopes at once. With clusters it is the Wald statistic over its df."""
        if self.clusters is None or not (self.df_model and self.rss):
            return ratio(ratio(self.ssr, self.df_model), self.sigma**2)
        slopes = np.flatnonzero(self.std_errors[self.first_slope :] > 0) + self.first_slope
        unit = self.covariance_root[slopes] / self.std_errors[slopes, None]
        if len(slopes) < self.df_model or np.linalg.matrix_rank(unit, 1e-8) < self.df_model:
            return math.nan
        t = self.statistics[slopes]
        return float(t @ np.linalg.solve(unit @ unit.T, t)) / self.df_model

    @property
    def f_p_value(self) -> float:
        return f_upper_tail(self.f_statistic, self.df_model, self.df_tests)

    def leverage_at(self, x: Floats) -> Floats:
        """The hat value that each row of `x` would have."""
        basis = x @ self.solution.root
        return np.einsum("ij,ij->i", basis, basis)

    @cached_property
    def leverage(self) -> Floats:
        leverage = self.leverage_at(self.x)
        leverage[leverage > 1 - 1e-12] = 1
        return leverage

    def margins_at(self, x: Floats) -> tuple[Floats, Floats]:
        """Half-widths of the confidence and the prediction interval at each row of `x`."""
        of_mean = np.hypot.reduce(x @ self.covariance_root, axis=1, initial=0)
        t = t_quantile(self.df_tests)
        return t * of_mean, t * np.hypot(of_mean, self.sigma)

    @cached_property
    def null_directions(self) -> list[Floats]:
        """For each column set aside, a change of the coefficients that changes no fitted value."""
        root = self.solution.root
        directions: list[Floats] = []
        for column in self.solution.aliases:
            direction = -root @ ((self.x[:, column] @ self.x) @ root)
            direction[column] = 1
            directions.append(direction)
        return directions

    def _undefined_if_aliased(self, values: Floats) -> Floats:
        for column in self.solution.aliases:
            values[column] = np.nan
        return values


def cluster_sums(rows: Floats, clusters: Rows) -> Floats:
    sums = np.zeros((clusters.max() + 1, *rows.shape[1:]))
    np.add.at(sums, clusters, rows)
    return sums


@lru_cache(16)
def _numbered(count: int) -> tuple[str, ...]:
    return tuple(f"column {i + 1}" for i in range(count))


def least_squares(
    x: ArrayLike,
    y: ArrayLike,
    names: Sequence[str] | None = None,
    *,
    response: str = "y",
    clusters: ArrayLike | None = None,
    intercept: bool | None = None,
) -> Fit:
    """Fit y on the columns of the design matrix x. A first column of ones is the intercept."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if x.ndim != 2 or y.shape != x.shape[:1] or not x.size:
        raise InputError(f"x must be n × p and y of length n; they are {x.shape} and {y.shape}.")
    names = tuple(names or _numbered(x.shape[1]))
    groups = None if clusters is None else np.unique(clusters, return_inverse=True)[1]
    if intercept is None:
        intercept = not np.count_nonzero(x[:, 0] != 1)
    return Fit(x, y, names, intercept, solve(x, y, (*names, response)), groups)
