"""The residual sum of squares of any plane, without going back to the rows."""

import numpy as np

from regplane.regression.inference import Fit
from regplane.regression.solver import r_factor
from regplane.regression.table import Floats


class Bowl:
    """RSS as a function of the plane's height at the centre of the data and a few of its slopes.

    A position lists the height, if the model has an intercept, and then the slopes of `columns`.
    The other slopes stay at their estimates.
    """

    def __init__(self, fit: Fit, columns: list[int]) -> None:
        self.fit, self.columns = fit, columns
        x, beta = fit.x[:, columns], fit.solution.coefficients
        self.means = x.mean(axis=0) * fit.intercept
        self.upper = r_factor(x - self.means)
        self.spreads = np.asarray(np.hypot.reduce(self.upper, axis=0) / np.sqrt(fit.n))
        self.response_spread = float(np.sqrt(fit.sst / fit.n))
        self.best = np.array([fit.y.mean()] * fit.intercept + beta[columns].tolist())

    def rss(self, position: Floats) -> float:
        lift, tilt = self._offsets(position)
        return self.fit.rss + self.fit.n * lift**2 + float(((self.upper @ tilt) ** 2).sum())

    def coefficients(self, position: Floats) -> Floats:
        lift, tilt = self._offsets(position)
        beta = self.fit.solution.coefficients.copy()
        beta[self.columns] = position[self.fit.intercept :]
        if self.fit.intercept:
            beta[0] += lift - self.means @ tilt
        return beta

    def _offsets(self, position: Floats) -> tuple[float, Floats]:
        offsets = position - self.best
        return float(offsets[0]) * self.fit.intercept, offsets[self.fit.intercept :]
