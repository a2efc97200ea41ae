"""Least squares by Householder QR, refined when rounding could reach the printed digits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regression.compensated import residuals_and_gradient
from regression.errors import InputError
from regression.table import Floats

EPSILON = float(np.finfo(float).eps)
# Unit columns that cancel to one part in this many are dependent. NIST's Filip reaches 5e9.
DEPENDENT = 1e12
TRUSTED_ERROR = 5e-14
BLOCK_ROWS = 4096
LARGEST = 1e110  # Sums of squares, and their inverses, must stay finite.


@dataclass(frozen=True, eq=False)
class Solution:
    """As in R, a column that earlier ones already span is set aside, with coefficient 0."""

    coefficients: Floats
    residuals: Floats
    rss: float
    # p × rank. X @ root is orthonormal, and root @ root.T is (XᵀX)⁻¹.
    root: Floats
    # Each column set aside, and the columns that make it up.
    aliases: dict[int, list[int]]
    # Qᵀy: what each kept column adds to the fit, given those before it.
    effects: Floats


def solve(x: Floats, y: Floats, names: Sequence[str]) -> Solution:
    """`names` has one entry for each column and a last one for y. Messages use them."""
    p = x.shape[1]
    factor = triangle(x, y)
    norms = _norms(factor, names)
    unit = factor / np.where(norms, norms, 1)
    inverse = _safe_inverse(unit[:p, :p])
    kept: slice | list[int] = slice(p)
    aliases: dict[int, list[int]] = {}
    if inverse is None:
        kept, aliases = _independent_columns(unit[:, :p])
        unit = np.linalg.qr(unit[:, [*kept, p]], mode="r")
        inverse = np.linalg.inv(unit[:-1, :-1])
    root = np.zeros((p, len(inverse)))
    root[kept] = inverse / norms[kept, None]
    effects = unit[:-1, -1] * norms[p]
    beta = root @ effects
    residuals = y - x @ beta

    # First-order bounds on rounding error, after Higham's Accuracy and Stability, chapter 20.
    distance = abs(unit[-1, -1]) * norms[p]
    size = norms[p] + np.abs(beta) @ norms[:p]
    spread = np.hypot.reduce(root, axis=1, initial=0)
    error = EPSILON * (size + (spread @ norms[:p]) * distance) * spread
    doubtful = error > TRUSTED_ERROR * np.maximum(np.abs(beta), spread * distance)
    if doubtful.any() or EPSILON * size > 10 * TRUSTED_ERROR * distance:
        beta, residuals = _refine(x, y, beta, root)

    # What rounding alone could have made is zero, and is reported as zero.
    beta[np.abs(beta) <= np.minimum(4 * error, 1e-12 * norms[p] * spread)] = 0
    rss = float(residuals @ residuals)
    if math.sqrt(rss) <= 4 * EPSILON * size or len(y) == len(inverse):
        residuals, rss = np.zeros_like(y), 0.0
    return Solution(beta, residuals, rss, root, aliases, effects)


def triangle(x: Floats, y: Floats) -> Floats:
    """The square R of the QR factorisation of [X y], a block of rows at a time."""
    width = x.shape[1] + 1
    blocks = []
    for start in range(0, len(y), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        count = len(y[rows])
        block = np.zeros((max(count, width), width), order="F")
        block[:count, :-1], block[:count, -1] = x[rows], y[rows]
        blocks.append(np.linalg.qr(block, mode="r"))
    return blocks[0] if len(blocks) == 1 else np.linalg.qr(np.vstack(blocks), mode="r")


def _norms(factor: Floats, names: Sequence[str]) -> Floats:
    norms = np.hypot.reduce(factor, axis=0)
    for name, norm in zip(names, norms.tolist(), strict=True):
        if not norm < LARGEST:
            raise InputError(f"“{name}” has values that are missing or too large to fit.")
        if 0 < norm < 1 / LARGEST:
            raise InputError(f"“{name}” has values too close to zero to fit. Use smaller units.")
    return norms


def _safe_inverse(upper: Floats) -> Floats | None:
    if not np.abs(upper.diagonal()).min(initial=1) > 1 / DEPENDENT:
        return None
    inverse = np.linalg.inv(upper)
    return inverse if np.abs(inverse).max(initial=0) < DEPENDENT else None


def _independent_columns(unit: Floats) -> tuple[list[int], dict[int, list[int]]]:
    kept: list[int] = []
    aliases = {}
    for column in range(unit.shape[1]):
        upper = np.linalg.qr(unit[:, [*kept, column]], mode="r")
        weights = np.abs(np.linalg.solve(upper[:-1, :-1], upper[:-1, -1]))
        largest = weights.max(initial=1)
        if abs(upper[-1, -1]) * DEPENDENT > largest:
            kept.append(column)
        else:
            aliases[column] = [kept[i] for i in np.flatnonzero(weights > 1e-9 * largest)]
    return kept, aliases


def _refine(x: Floats, y: Floats, beta: Floats, root: Floats) -> tuple[Floats, Floats]:
    """Correct β through R, from a gradient that is free of rounding error."""
    condition = np.abs(root).max(axis=1, initial=0) @ np.abs(x[:BLOCK_ROWS]).max(axis=0)
    for _ in range(1 if condition * math.sqrt(len(y)) < 1e5 else 3):
        residuals, gradient = residuals_and_gradient(x, y, beta)
        step = root @ (gradient @ root)
        beta = beta + step
    return beta, residuals - x @ step
