"""The other samples that the sampling view shows: simulated where the truth is known."""

from dataclasses import dataclass, replace

import numpy as np

from components.scenario.settings import NOISE, SEED
from components.sources.simulated import ERRORS
from components.stage import Stage
from regression import least_squares, resampling, simulations
from regression.resampling import Samples
from regression.stream import normals
from regression.table import Floats

BOOTSTRAP_SEED = 1
MAX_SAMPLES = 1000
MAX_VALUES = 10_000_000
MAX_PRODUCTS = 2_000_000_000
# Samples are computed in these amounts, so that one more is usually at hand.
BATCHES = (20, 100, MAX_SAMPLES)


@dataclass(frozen=True, eq=False)
class Draws:
    samples: Samples
    # What the estimates scatter about, and a root of their covariance in theory.
    target: Floats
    target_name: str
    root: Floats
    # Charts are this much wider than the scatter needs, so that less noise shows as less scatter.
    steady: float = 1
    misspecified: bool = False
    failed: int = 0


def is_simulated(stage: Stage) -> bool:
    return stage.response.label in stage.table.truth and stage.scenario[NOISE] > 0


def most_samples(stage: Stage) -> int:
    n, p = stage.fit.x.shape
    return max(1, min(MAX_SAMPLES, MAX_VALUES // max(n, p * p), MAX_PRODUCTS // (n * p * p)))


def draw_samples(stage: Stage, count: int) -> Draws:
    batch = min(next(size for size in BATCHES if size >= count), most_samples(stage))
    make = _simulate if is_simulated(stage) else _bootstrap
    size = batch * stage.fit.n
    draws = stage.remember_costly(("draws", batch), size, lambda: make(stage, batch))
    estimates, margins = draws.samples.estimates[:count], draws.samples.margins[:count]
    fitted = np.isfinite(margins).all(axis=1)
    samples = Samples(estimates[fitted], margins[fitted])
    return replace(draws, samples=samples, failed=count - len(samples.estimates))


def _simulate(stage: Stage, count: int) -> Draws:
    """The errors continue the seed's stream, after 4n draws that are left to the table."""
    fit, table, rows = stage.fit, stage.table, stage.regression.rows
    n, noise = len(table), stage.scenario[NOISE]
    values = {name: column.values for name, column in table.columns.items()}
    mean = np.broadcast_to(simulations.true_mean(table.truth[stage.response.name], values), n)[rows]
    unit = normals(int(stage.scenario[SEED]), (4 + count) * n)[4 * n :].reshape(count, n)
    kind = stage.scenario[ERRORS] if ERRORS in stage.source.settings else ERRORS.default
    errors = simulations.ERRORS[kind](unit, values["x1"])
    samples = resampling.refit(fit, mean, errors if fit.n == n else errors[:, rows], noise)
    root, truth = fit.solution.root, stage.regression.true_coefficients
    # Any model aims at the plane that best fits the true means.
    wrong = False
    if truth is None:
        aim = least_squares(fit.x, mean)
        truth, wrong = aim.estimates, aim.rss > 0
    name = "the slope that no noise would give" if wrong else "the true slope"
    return Draws(samples, truth, name, noise * root, max(1, 1 / noise), misspecified=wrong)


def _bootstrap(stage: Stage, count: int) -> Draws:
    fit = stage.fit
    counts = resampling.bootstrap_counts(BOOTSTRAP_SEED, count, fit.cluster_count)
    samples = resampling.bootstrap(fit, counts)
    return Draws(samples, fit.estimates, "this table’s slope", fit.covariance_root)
