"""Numbers that may not be measurements: missing-value codes, and values that dwarf the rest."""

import re
from dataclasses import replace

import numpy as np

from regression.reading.wording import count, figure, listing, quote
from regression.table import Column, Floats

_NINES = [99, 999, 9999, 99999, 999999, 9999999, 99999999, 999999999]
_DECIMAL_NINES = [99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99]
# Surveys put “don't know” and “refused” just under the nines.
_COMPANIONS = [nines - step for nines in _NINES[:3] for step in (1, 2)]
_CANDIDATES = [-9, *(sign * n for n in _NINES + _DECIMAL_NINES + _COMPANIONS for sign in (1, -1))]
_MONEY = re.compile(r"price|cost|fee\b|fare|amount|preis|prix|precio|preço|[$€£¥]", re.IGNORECASE)
DWARFING_RATIO = 1000


def with_codes_found(column: Column, keep: bool) -> Column:
    codes = _find_codes(column)
    if not codes:
        return column
    coded = np.isin(column.values, codes)
    note = (
        f"{quote(column.name)} has {listing(codes, figure)} in {count(int(coded.sum()), 'row')}, "
        f"which looks like a code for a missing value and is {'kept' if keep else 'left out'}."
    )
    values = column.values if keep else np.where(coded, np.nan, column.values)
    return replace(column, values=values, codes=codes, notes=(*column.notes, note))


def with_giants_noted(column: Column) -> Column:
    present = np.flatnonzero(~np.isnan(column.values))
    if len(present) < 3:
        return column
    # Halved, so that the distance between two of the largest floats is finite.
    halves = column.values[present] / 2
    distances = np.abs(halves - np.quantile(halves, 0.5, method="lower"))
    usual = np.quantile(distances, 0.9, method="lower")
    rows = present[distances / DWARFING_RATIO > usual].tolist()
    if not rows or usual == 0:
        return column
    giants = listing(rows, lambda row: f"{figure(column.values[row])} in row {row + 1}")
    note = f"{quote(column.name)} has {giants}: kept, but so far out that it dominates any fit."
    return replace(column, notes=(*column.notes, note))


def _find_codes(column: Column) -> tuple[float, ...]:
    suspect = np.isin(column.values, _CANDIDATES)
    if not suspect.any():
        return ()
    rest = column.values[~suspect & ~np.isnan(column.values)]
    if len(rest) < 2:
        return ()
    # Prices end in nines on purpose.
    is_money = bool(_MONEY.search(f"{column.name} {column.unit}"))
    values, counts = np.unique(column.values[suspect], return_counts=True)
    codes = [
        value
        for value, times in zip(values.tolist(), counts.tolist(), strict=True)
        if _stands_apart(value, times > 1, rest) and not (is_money and 0 < value < 99999)
    ]
    return () if all(abs(code) in _COMPANIONS for code in codes) else tuple(codes)


def _stands_apart(value: float, repeated: bool, rest: Floats) -> bool:
    low, high = float(rest.min()), float(rest.max())
    if value == -9:
        return repeated and low >= 0
    if value < 0 <= low:
        return repeated or value <= -999 or -value > high
    size = max(abs(low), abs(high))
    if value < 0:
        return value < 3 * low and -value > size
    return value > size * (5 if repeated else 9)
