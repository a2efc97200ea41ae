"""The surface with the least sum of squared vertical distances, or the least deviance."""

from regplane.regression.model import Regression
from regplane.regression.surface import Method, Surface


def least_squares_surface(regression: Regression) -> Surface:
    fit = regression.fit
    method: Method = "logistic" if fit.family == "logistic" else "least squares"
    return Surface(method, regression, fit.solution.coefficients, fit.rss, inference=fit)
