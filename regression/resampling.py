"""Many fits of one model at once: on fresh errors, or on bootstrap resamples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from regression.inference import LEVEL, Fit, cluster_sums, ratio, t_quantile
from regression.solver import r_factor
from regression.stream import uniforms
from regression.table import Floats


@dataclass(frozen=True, eq=False)
class Samples:
    """One row a sample. A resample whose columns are dependent is undefined throughout."""

    estimates: Floats
    margins: Floats

    def covers(self, column: int, target: float) -> NDArray[np.bool]:
        return np.abs(self.estimates[:, column] - target) <= self.margins[:, column]


def refit(fit: Fit, mean: Floats, errors: Floats, noise: float = 1) -> Samples:
    """Fit mean + noise · e, for each row e of `errors`, on the same design matrix."""
    root = fit.solution.root
    basis = fit.x @ root
    bias = mean - basis @ (mean @ basis)
    # By Pythagoras the residuals themselves, as many as `errors`, need never be formed.
    effects, along_bias = np.split(errors @ np.column_stack([basis, bias]), [fit.rank], axis=1)
    scatter = np.einsum("ij,ij->i", errors, errors) - np.einsum("ij,ij->i", effects, effects)
    rss = bias @ bias + 2 * noise * along_bias[:, 0] + noise**2 * scatter
    sigmas = np.sqrt(ratio(np.maximum(rss, 0), fit.df_residual))
    margins = t_quantile(fit.df_residual) * np.outer(sigmas, np.hypot.reduce(root, axis=1))
    return Samples((mean @ basis + noise * effects) @ root.T, margins)


def bootstrap_counts(seed: int, count: int, units: int) -> Floats:
    """How often each unit is drawn in each resample: `floor(runif(units) * units) + 1` in R."""
    picks = (uniforms(seed, count * units) * units).astype(np.intp).reshape(count, units)
    picks += units * np.arange(count)[:, None]
    return np.bincount(picks.ravel(), minlength=count * units).reshape(count, units).astype(float)


def bootstrap(fit: Fit, counts: Floats) -> Samples:
    """Refit with each row, or each whole cluster, repeated as often as a row of `counts` says."""
    root, clusters = fit.solution.root, fit.clusters
    # In the fit's orthonormal basis every resample's XᵀX is near I, and safe to invert.
    basis = fit.x @ root
    weights = counts if clusters is None else counts[:, clusters]
    gram = np.stack([weights @ (basis * column[:, None]) for column in basis.T], axis=1)
    singular = np.linalg.eigvalsh(gram)[:, 0] < 1e-10
    gram[singular] = np.eye(fit.rank)
    inverse = np.linalg.inv(gram)
    inverse[singular] = np.nan
    shifts = np.einsum("bij,bj->bi", inverse, weights @ (basis * fit.residuals[:, None]))
    residuals = fit.residuals - shifts @ basis.T
    bread = root @ inverse
    df = weights.sum(axis=1) - fit.rank
    if clusters is None:
        spread = ratio(np.einsum("bn,bn,bn->b", weights, residuals, residuals), df)
        variances = spread[:, None] * np.einsum("bpk,pk->bp", bread, root)
    else:
        scores = np.stack([cluster_sums((residuals * c).T, clusters).T for c in basis.T], axis=1)
        units = fit.cluster_count
        correction = ratio(units, units - 1) * ratio(df + fit.rank - 1, np.maximum(df, 0))
        variances = correction[:, None] * np.einsum("bpg,bg->bp", (bread @ scores) ** 2, counts)
    margins = t_quantile(fit.df_tests) * np.sqrt(variances)
    return Samples(fit.solution.coefficients + shifts @ root.T, margins)


def ellipse(centre: Floats, root: Floats, radius: float | None = None) -> tuple[Floats, Floats]:
    """The outline of centre + root @ u over all u of length `radius`.

    By default it holds 95% of a normal distribution whose covariance is root @ root.T.
    """
    radius = np.sqrt(-2 * np.log(1 - LEVEL)) if radius is None else radius
    upper = r_factor(np.vstack([root.T, np.zeros((1, 2))]))
    x, y = centre[:, None] + radius * upper.T @ _CIRCLE
    return x, y


_ANGLES = np.linspace(0, 2 * np.pi, 61)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
