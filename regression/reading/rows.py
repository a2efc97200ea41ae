"""Checks the rows between header and footer for any that do not fit the columns."""

from collections.abc import Sequence

import numpy as np

from regression.errors import InputError
from regression.reading.cells import Cells
from regression.reading.grid import Grid
from regression.reading.wording import count, listing, quote
from regression.table import Rows

# Beyond this share of rows with the wrong number of fields, the file itself is misunderstood.
MOST_RAGGED = 0.2


def without_repeated_header(grid: Grid, rows: Rows, names: list[str], notes: list[str]) -> Rows:
    repeats = rows
    for column, name in enumerate(names):
        repeats = repeats[grid.cells[repeats, column] == name]
    if len(repeats) in (0, len(rows)):
        return rows
    notes.append(left_out(grid, repeats.tolist(), "repeating the header"))
    return np.setdiff1d(rows, repeats)


def lacks_first_name(grid: Grid, header: int, rows: Rows) -> bool:
    """R's write.table gives the column of row names no field in the header."""
    width = grid.widths[header]
    if np.median(grid.widths[rows]) != width + 1 or not (grid.cells[rows, width] != "").any():
        return False
    return len(set(grid.cells[rows, 0].tolist())) == len(rows)


def without_ragged(grid: Grid, rows: Rows, width: int, notes: list[str]) -> Rows:
    """A row with a field too many has its values under the wrong names."""
    ragged = (grid.cells[:, width:] != "").any(axis=1)[rows]
    short = grid.widths[rows] < min(width, np.median(grid.widths[rows]))
    if grid.separator == " ":
        # With spaces between fields, nothing shows which field is absent.
        ragged |= grid.widths[rows] < width
    elif short.any():
        lines = listing(rows[short].tolist(), lambda row: describe(grid, row))
        notes.append(f"The last values are missing where a row ends early: {lines}.")
    if ragged.mean() > MOST_RAGGED:
        row = int(rows[ragged][0])
        raise InputError(
            f"The table has {count(width, 'column')}, but {describe(grid, row)} has "
            f"{count(int(grid.widths[row]), 'field')}. "
            "Put quotes around values that hold the separator."
        )
    if ragged.any():
        notes.append(left_out(grid, rows[ragged].tolist(), f"without exactly {width} fields"))
    return rows[~ragged]


def notes_on_swallowed(name: str, cells: Cells, separator: str, width: int) -> list[str]:
    """Two stray quotation marks turn the rows between them into one cell."""
    if not separator.strip(" ") or "\n" not in cells.packed:
        return []
    rows = [
        row + 1
        for row, text in enumerate(cells.texts())
        if "\n" in text and text.count(separator) >= text.count("\n") * (width - 1)
    ]
    if not rows:
        return []
    return [
        f"{quote(name)} holds what looks like more rows of the table, in row {listing(rows)}. "
        "Check the file for stray quotation marks."
    ]


def left_out(grid: Grid, rows: Sequence[int], why: str) -> str:
    lines = listing(rows, lambda row: describe(grid, row))
    return f"Left out {count(len(rows), 'line')} {why}: {lines}."


def describe(grid: Grid, row: int) -> str:
    return f"line {grid.lines[row]} ({quote(' '.join(grid.row(row)))})"
