"""How far each row strays, and how hard it pulls on the fit. NaN means undefined."""

import numpy as np

from regplane.regression.distributions import normal_quantile, t_both_tails
from regplane.regression.inference import Fit, ratio
from regplane.regression.table import Floats


def standardised(fit: Fit) -> Floats:
    """R's `rstandard`."""
    return ratio(fit.residuals, fit.sigma * np.sqrt(1 - fit.leverage))


def studentised(fit: Fit) -> Floats:
    """R's `rstudent`: each residual against the spread of the other rows."""
    return _studentise(standardised(fit), fit.df_residual)


def _studentise(scaled: Floats, df: int) -> Floats:
    rest = df - scaled**2
    # When the other rows fit exactly, only rounding is left to divide by.
    return scaled * np.sqrt((df - 1) / np.where((rest > 1e-9) & (df > 1), rest, np.nan))


def sigma_without(fit: Fit) -> Floats:
    """σ̂ of the fit that leaves out each row: R's `influence(m)$sigma`."""
    own = ratio(fit.residuals**2, 1 - fit.leverage)
    return np.sqrt(ratio(np.maximum(fit.rss - own, 0), max(fit.df_residual - 1, 0)))


def outlier_p_value(fit: Fit, studentised_residual: float) -> float:
    """Bonferroni's bound on the chance that any of the n rows would stray this far."""
    return min(1.0, fit.n * t_both_tails(studentised_residual, fit.df_residual - 1))


def cooks_distance(fit: Fit) -> Floats:
    return standardised(fit) ** 2 * ratio(fit.leverage, fit.rank * (1 - fit.leverage))


def cook_contour(fit: Fit, distance: float, leverage: Floats) -> Floats:
    """The studentised residual that has this Cook's distance at each leverage."""
    return _studentise(np.sqrt(distance * fit.rank * (1 - leverage) / leverage), fit.df_residual)


def normal_scores(values: Floats) -> Floats:
    """R's `qqnorm(values)$x`: the normal quantile that matches each value's rank."""
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    shift = 3 / 8 if len(order) <= 10 else 1 / 2
    scores = np.full(len(values), np.nan)
    scores[order] = normal_quantile(
        (np.arange(1, len(order) + 1) - shift) / (len(order) + 1 - 2 * shift)
    )
    return scores


def autocorrelation(series: Floats) -> Floats:
    """R's `acf`, from lag 1 to its default of 10·log₁₀(n)."""
    centred = series - series.mean()
    lags = range(1, min(int(10 * np.log10(len(series))), len(series) - 1) + 1)
    products = np.array([centred[lag:] @ centred[:-lag] for lag in lags])
    return ratio(products, float(centred @ centred))
