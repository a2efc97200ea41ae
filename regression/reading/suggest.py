"""A first model for a table, so that a plane appears without any choosing."""

import re

import numpy as np

from regression.errors import InputError
from regression.table import Column, Floats, Table

SAMPLED_ROWS = 5000
_IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|key|code|zip|postcode|phone)$|^id[\W_]|^unnamed"
    r"|^(#|no\.?|nr\.?|obs|index|row|rownames?|case)$|(sample|row|serial|case)[\W_]?(number|no))"
    r"|[a-z]I[dD]$"
)
_OUTCOME = re.compile(
    r"^y$|(^|[\W_])(response|outcome|target|price|sales|score|yield|grade)($|[\W_])", re.IGNORECASE
)
_TIME = re.compile(r"(year|month|day|time|date|week|t)$", re.IGNORECASE)


def suggest_model(table: Table) -> tuple[str, tuple[str, ...]]:
    """A response, and up to two predictors that explain much of it."""
    step = len(table) // SAMPLED_ROWS + 1
    usable = [c for c in table.columns.values() if not c.doubt and _varies(c.values)]
    numbers = [c for c in usable if c.kind == "number"]
    if not numbers:
        raise InputError(_why_none(table))
    measured = [c for c in usable if c.kind != "category" and _is_measurement(c)]
    response = _response([c for c in measured if c.kind == "number"] or numbers)
    groups = [c for c in usable if c.kind == "category" and len(c.levels) <= min(8, len(table) / 3)]
    counters = [c for c in numbers if c not in measured and not _IDENTIFIER.search(c.name)]
    chosen: list[Column] = []
    for pool in (measured, groups):
        _extend(chosen, response, pool, step)
    if not chosen:
        _extend(chosen, response, counters, step)
    return response.name, tuple(column.name for column in chosen)


def _why_none(table: Table) -> str:
    doubts = [c.doubt for c in table.columns.values() if c.kind == "number" and c.doubt]
    return doubts[0] if doubts else "The table has no column of numbers that vary."


def _varies(values: Floats) -> bool:
    present = values[~np.isnan(values)]
    return bool(present.size and present.min() < present.max())


def _is_measurement(column: Column) -> bool:
    values = column.values
    counts_rows = values[0] in (0, 1) and np.array_equal(values, values[0] + np.arange(len(values)))
    # In a table typed by hand, x is often 1, 2, 3.
    is_variable = re.fullmatch(r"[xyz]\d?", column.name, re.IGNORECASE)
    if _IDENTIFIER.search(column.name) or (counts_rows and not is_variable):
        return False
    return bool(np.isnan(values).mean() <= 0.5)


def _response(columns: list[Column]) -> Column:
    """One named like an outcome, or else the first that is continuous and not a time."""

    def merit(column: Column) -> tuple[bool, ...]:
        is_input = _TIME.match(column.name) or re.fullmatch(r"x\d*", column.name, re.IGNORECASE)
        distinct = len(np.unique(column.values[:SAMPLED_ROWS]))
        return (
            bool(_OUTCOME.search(column.name)),
            not is_input,
            distinct > min(5, len(column.values) / 2),
        )

    return max(columns, key=merit)


def _extend(chosen: list[Column], response: Column, pool: list[Column], step: int) -> None:
    """Forward selection."""
    while len(chosen) < 2:
        candidates = [c for c in pool if c is not response and c not in chosen]
        gains = {c: _explained(response, [*chosen, c], step) for c in candidates}
        best = max(gains, key=gains.__getitem__, default=None)
        if best is None or gains[best] < 0:
            return
        chosen.append(best)


def _explained(response: Column, predictors: list[Column], step: int) -> float:
    """R² times the share of complete rows; negative where the model cannot be fitted."""
    data = np.column_stack([response.values[::step], *(_terms(c, step) for c in predictors)])
    complete = data[~np.isnan(data).any(axis=1)]
    if len(complete) <= data.shape[1] or not all(map(_varies, complete.T)):
        return -1
    # Scaled first, since squares of huge values overflow.
    correlation = np.corrcoef(complete / np.abs(complete).max(axis=0), rowvar=False)
    among, with_response = correlation[1:, 1:], correlation[0, 1:]
    independence = np.linalg.eigvalsh(among)[0]
    if independence < 1e-8:
        return -1
    r_squared = float(with_response @ np.linalg.solve(among, with_response))
    # A copy of the response, or of the other predictor, makes a dull picture.
    is_dull = r_squared > 1 - 1e-6 or independence < 0.02
    return 0 if is_dull else r_squared * len(complete) / len(data)


def _terms(column: Column, step: int) -> Floats:
    values = column.values[::step, np.newaxis]
    if column.kind != "category":
        return values
    return np.where(np.isnan(values), np.nan, values == np.arange(1, len(column.levels)))
