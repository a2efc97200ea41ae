"""What the residuals say about the assumptions behind the standard errors."""

import math

import numpy as np

from regplane.regression.inference import Fit, ratio
from regplane.regression.table import Floats

# Neighbours count as correlated above this size, and this many times the size that chance gives.
LEAST_CORRELATION = 0.2
TIMES_CHANCE = 3


def neighbour_correlation(fit: Fit) -> float:
    """Of each residual with the next: R's `acf` at lag 1."""
    centred = fit.residuals - fit.residuals.mean()
    return ratio(float(centred[1:] @ centred[:-1]), float(centred @ centred))


def rows_are_dependent(fit: Fit) -> bool:
    """Rows that are sorted by the response resemble their neighbours even when independent."""
    steps = np.diff(fit.y)
    if (steps >= 0).all() or (steps <= 0).all():
        return False
    least = max(LEAST_CORRELATION, TIMES_CHANCE / math.sqrt(fit.n))
    return abs(neighbour_correlation(fit)) > least


def row_pulls(fit: Fit, column: int) -> Floats:
    """Each row's residual, times its weight in one coefficient.

    Their length is the coefficient's robust standard error (HC0).
    """
    root = fit.solution.root
    return fit.residuals * (fit.x @ (root @ root[column]))


def robust_ratio(fit: Fit, column: int) -> float:
    """The robust standard error (HC1) over the classical one."""
    robust = np.hypot.reduce(row_pulls(fit, column)) * math.sqrt(fit.n / fit.df_residual)
    return ratio(float(robust), fit.sigma * float(np.hypot.reduce(fit.solution.root[column])))
