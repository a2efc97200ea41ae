"""Finds where the data ends and notes, totals or workings begin."""

import re

import numpy as np

from regression.reading.cells import Cells
from regression.reading.grid import Grid
from regression.reading.numerals import parse_numbers
from regression.reading.profile import Profile

SEARCHED_ROWS = 200
_TOTAL = re.compile(
    r"((grand|sub) ?)?(totals?|totale|totaal|sum|summe|suma|soma|gesamt|insgesamt|итого|合计|合計"
    r"|mean|average|avg|median|moyenne|mittelwert|promedio|média|sd|std\.? ?dev\.?)"
    r"( (général|general|geral|\(.*\)))?:?",
    re.IGNORECASE,
)
_NOTE = re.compile(r"(#|//)(\s|$)|©|(sources?|notes?|quelle|fuente|fonte|nota)\s?:", re.IGNORECASE)


def find_end(grid: Grid, profile: Profile, start: int, names: list[str]) -> int:
    end = _end_of_block(grid, profile, start, names)
    floor = max(start + 1, end - SEARCHED_ROWS)
    while end > floor and (_is_note(grid, profile, end - 1) or _is_total(grid, start, end - 1)):
        end -= 1
    return end - _adds_up(grid, profile, start, end - 1)


def _end_of_block(grid: Grid, profile: Profile, start: int, names: list[str]) -> int:
    """The first blank row that is followed by something other than more of the same data."""
    after_gaps = np.flatnonzero(np.diff(grid.lines[start:]) > 1) + start + 1
    if not profile.valued or len(after_gaps) > SEARCHED_ROWS:
        return len(grid)
    for index in after_gaps.tolist():
        row = grid.row(index)
        if row == names or not profile.among_values(row, "text"):
            continue
        is_new_table = profile.is_labels(row) and profile.among_values(row, "text") > 1
        below = grid.cells[index :: (len(grid) - index) // 20 + 1].tolist()
        if is_new_table or sum(map(profile.is_data, below)) < len(below) / 2:
            return index
    return len(grid)


def _is_note(grid: Grid, profile: Profile, index: int) -> bool:
    row = grid.row(index)
    if profile.usual < 2:
        return False
    if _NOTE.match(row[0]) and not _NOTE.match(grid.row(index // 2)[0]):
        return True
    if profile.among_values(row, "value", "missing"):
        return False
    if grid.widths[index] != grid.widths[index // 2]:
        return True
    # A short label straight under the others is a row whose values are all missing.
    is_label = 0 not in profile.valued and 0 < len(row[0].split()) <= 3 and ":" not in row[0]
    return not profile.is_full(row) and (not is_label or grid.follows_gap(index))


def _is_total(grid: Grid, start: int, index: int) -> bool:
    """A label that also occurs above, such as the rating “Average”, is data."""
    column, label = next((i, cell) for i, cell in enumerate(grid.row(index)) if cell)
    return bool(_TOTAL.fullmatch(label)) and not (grid.cells[start:index, column] == label).any()


def _adds_up(grid: Grid, profile: Profile, start: int, last: int) -> bool:
    """Whether a row holds the sums of two or more columns, and no other numbers."""
    row = grid.row(last)
    columns = [column for column in profile.valued if row[column]]
    # In a few rows such as 1, 2, 3, 6 the sum may be chance, unless the label is absent too.
    fewest = 8 if all(row[column] for column in profile.used) else 3
    if last - start < fewest or len(columns) < 2:
        return False
    for column in columns:
        values = parse_numbers(Cells.of(grid.cells[start : last + 1, column].tolist())).values
        with np.errstate(all="ignore"):
            is_sum = np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-6, atol=0)
        if not is_sum or np.count_nonzero(np.nan_to_num(values[:-1])) < 3:
            return False
    return True
