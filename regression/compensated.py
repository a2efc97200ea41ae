"""Residuals and their gradient in twice the working precision, from error-free transformations."""

import math

import numpy as np

from regplane.regression.table import Floats

BLOCK_CELLS = 16_384  # Temporaries of this size stay in the processor's cache.


def residuals_and_gradient(x: Floats, y: Floats, beta: Floats) -> tuple[Floats, Floats]:
    """r = y − Xβ and Xᵀr, each as if computed exactly and then rounded."""
    residuals = np.empty_like(y)
    partial_sums = []
    step = max(64, BLOCK_CELLS // len(beta))
    for start in range(0, len(y), step):
        rows = slice(start, start + step)
        columns = np.ascontiguousarray(x[rows].T)
        halves = _split(columns)
        products, errors = _product(columns, halves, -beta[:, None])
        high, low = y[rows], errors.sum(axis=0)
        for product in products:
            high, carry = _sum(high, product)
            low += carry
        high, low = _sum(high, low)
        residuals[rows] = high
        products, errors = _product(columns, halves, high)
        partial_sums += [*_row_sums(products), errors.sum(axis=1) + columns @ low]
    return residuals, np.array([math.fsum(parts) for parts in np.transpose(partial_sums)])


def _sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Knuth: a + b, and what rounding lost."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def _split(a: Floats) -> tuple[Floats, Floats]:
    """Veltkamp: two halves short enough to multiply exactly."""
    scaled = a * (2.0**27 + 1)
    high = scaled - (scaled - a)
    return high, a - high


def _product(a: Floats, halves: tuple[Floats, Floats], b: Floats) -> tuple[Floats, Floats]:
    """Dekker: a·b, and what rounding lost."""
    (a_high, a_low), (b_high, b_low) = halves, _split(b)
    product = a * b
    return product, (a_high * b_high - product) + a_high * b_low + a_low * b_high + a_low * b_low


def _row_sums(terms: Floats) -> tuple[Floats, Floats]:
    """Round each row to a grid so coarse that it sums exactly; what is left over is tiny."""
    _, exponent = np.frexp(np.abs(terms).max(axis=1, keepdims=True) * 2 * terms.shape[1])
    grid = np.ldexp(1.0, exponent)
    coarse = (terms + grid) - grid
    return coarse.sum(axis=1), (terms - coarse).sum(axis=1)
