"""The surface with the least sum of squared vertical distances."""

from regplane.regression.model import Regression
from regplane.regression.surface import Surface


def least_squares_surface(regression: Regression) -> Surface:
    fit = regression.fit
    return Surface("least squares", regression, fit.solution.coefficients, fit.rss, inference=fit)
