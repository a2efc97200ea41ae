"""Many fits of one model at once: on fresh errors, or on bootstrap resamples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from regplane.regression.inference import LEVEL, Fit, cluster_sums, ratio, t_quantile
from regplane.regression.solver import r_factor
from regplane.regression.stream import Stream
from regplane.regression.table import Floats

BLOCK_VALUES = 500_000
# The root of the χ² quantile with two degrees of freedom.
ELLIPSE_RADIUS = float(np.sqrt(-2 * np.log(1 - LEVEL)))


@dataclass(frozen=True, eq=False)
class Samples:
    """One row a sample. A resample whose columns are dependent is undefined throughout."""

    estimates: Floats
    margins: Floats

    def covers(self, column: int, target: float) -> NDArray[np.bool]:
        return np.abs(self.estimates[:, column] - target) <= self.margins[:, column]


def block_sizes(count: int, values_each: int) -> list[int]:
    """How many samples to compute at a time, so that memory does not grow with their number."""
    most = max(1, BLOCK_VALUES // values_each)
    return [min(most, count - start) for start in range(0, count, most)]


def project_errors(fit: Fit, mean: Floats, errors: Floats) -> Floats:
    """All that a fit needs of each row of `errors`, whatever their scale.

    The columns are the errors' parts along the fit's basis, their product with the part of `mean`
    that the model cannot fit, and their sum of squares outside the basis.
    """
    basis = fit.x @ fit.solution.root
    parts = errors @ np.column_stack([basis, mean - basis @ (mean @ basis)])
    effects = parts[:, :-1]
    scatter = np.einsum("ij,ij->i", errors, errors) - np.einsum("ij,ij->i", effects, effects)
    return np.column_stack([parts, scatter])


def refit(fit: Fit, mean: Floats, projected: Floats, noise: float = 1) -> Samples:
    """Fit mean + noise · e on the same design matrix, for each projected row of errors e."""
    root = fit.solution.root
    basis = fit.x @ root
    bias = mean - basis @ (mean @ basis)
    effects, along_bias, scatter = projected[:, :-2], projected[:, -2], projected[:, -1]
    # By Pythagoras the residuals themselves need never be formed.
    rss = bias @ bias + 2 * noise * along_bias + noise**2 * scatter
    sigmas = np.sqrt(ratio(np.maximum(rss, 0), fit.df_residual))
    margins = t_quantile(fit.df_residual) * np.outer(sigmas, np.hypot.reduce(root, axis=1))
    return Samples((mean @ basis + noise * effects) @ root.T, margins)


def bootstrap_counts(stream: Stream, count: int, units: int) -> Floats:
    """How often each unit is drawn in each resample: `floor(runif(units) * units) + 1` in R."""
    picks = (stream.uniforms(count * units) * units).astype(np.intp).reshape(count, units)
    picks += units * np.arange(count)[:, None]
    return np.bincount(picks.ravel(), minlength=count * units).reshape(count, units).astype(float)


def bootstrap_samples(fit: Fit, seed: int, count: int) -> Samples:
    stream = Stream(seed)
    clusters = 0 if fit.clusters is None else fit.cluster_count
    values_each = max(fit.n, fit.rank * max(fit.rank, clusters))
    blocks = [
        bootstrap(fit, bootstrap_counts(stream, size, fit.cluster_count))
        for size in block_sizes(count, values_each)
    ]
    return Samples(np.vstack([b.estimates for b in blocks]), np.vstack([b.margins for b in blocks]))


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
    radius = ELLIPSE_RADIUS if radius is None else radius
    upper = r_factor(np.vstack([root.T, np.zeros((1, 2))]))
    x, y = centre[:, None] + radius * upper.T @ _CIRCLE
    return x, y


def inside_ellipse(points: Floats, centre: Floats, root: Floats) -> NDArray[np.bool]:
    """Whether each row of `points` lies in the 95% ellipse."""
    scales = np.hypot.reduce(root, axis=1)
    steps = ((points - centre) / scales) @ np.linalg.pinv(root / scales[:, None]).T
    return np.hypot.reduce(steps, axis=1) <= ELLIPSE_RADIUS


_ANGLES = np.linspace(0, 2 * np.pi, 61)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
