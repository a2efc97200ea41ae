"""Ridge regression."""

from collections.abc import Callable

import numpy as np

from regplane.regression.model import Regression
from regplane.regression.solver import DEPENDENT, triangle
from regplane.regression.surface import Surface


def ridge_path(regression: Regression) -> Callable[[float], Surface]:
    """From a penalty to the surface that minimises RSS + penalty · Σ(slope × column's sd)².

    At a penalty of zero this is the limit: of all the best planes, the one with the least slopes.
    """
    fit = regression.fit
    upper = triangle(fit.x, fit.y)
    # Below the intercept's row, R is the factor of the centred columns.
    centred, target = upper[fit.first_slope :, fit.first_slope : -1], upper[fit.first_slope :, -1]
    norms = np.hypot.reduce(centred, axis=0)
    varies = norms * DEPENDENT > np.hypot.reduce(upper[:, fit.first_slope : -1], axis=0)
    scales = np.where(varies, norms / np.sqrt(max(fit.n - fit.first_slope, 1)), np.inf)
    left, spreads, right = np.linalg.svd(centred / scales, full_matrices=False)
    rank = fit.df_model

    def solve(penalty: float) -> Surface:
        shrunk = spreads[:rank] / (spreads[:rank] ** 2 + penalty) * (target @ left[:, :rank])
        coefficients = slopes = shrunk @ right[:rank] / scales
        if fit.intercept:
            coefficients = np.r_[(upper[0, -1] - upper[0, 1:-1] @ slopes) / upper[0, 0], slopes]
        beyond = upper[:, :-1] @ (coefficients - fit.solution.coefficients)
        rss = fit.rss + float(beyond @ beyond) if penalty else fit.rss
        return Surface("ridge", regression, coefficients, rss, penalty=penalty)

    return solve
