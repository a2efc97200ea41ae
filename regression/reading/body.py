"""Cuts the table out of a grid, and accounts for every row that it leaves behind."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from regression.errors import InputError
from regression.reading import limits
from regression.reading.cells import Cells, tidy
from regression.reading.footer import find_end
from regression.reading.grid import Grid
from regression.reading.header import Header, find_header, unique_names
from regression.reading.profile import Profile, content_of
from regression.reading.wording import count, listing, quote
from regression.table import Rows

# Beyond this share of rows with the wrong number of fields, the file itself is misunderstood.
MOST_RAGGED = 0.2


@dataclass(frozen=True)
class Body:
    columns: dict[str, Cells]
    notes: tuple[str, ...] = ()
    row_names: Cells | None = None
    units: dict[str, str] = field(default_factory=dict)
    # Columns that the file itself declares to be categories.
    categories: frozenset[str] = frozenset()
    separator: str = ""


class NoTable(InputError):
    """There is nothing here to read, though another sheet may have something."""


def body_of(grid: Grid) -> Body:
    if not len(grid):
        raise NoTable("There is no table here: every cell is empty.")
    profile = Profile.of(grid)
    header = find_header(grid, profile)
    names = [""] * grid.cells.shape[1] if header.row is None else grid.row(header.row)
    if header.start >= len(grid):
        raise NoTable(f"There are no rows of data under {_describe(grid, header.start - 1)}.")
    end = find_end(grid, profile, header.start, names)
    rows = np.arange(header.start, end)
    notes = _notes_on_edges(grid, header, end)
    rows = _without_repeated_header(grid, rows, names, notes)
    shifted = header.row is not None and _lacks_first_name(grid, header.row, rows)
    if shifted:
        names = ["", *names[:-1]]
    if grid.separator:
        usual = int(np.median(grid.widths[rows]))
        width = usual if header.row is None else int(grid.widths[header.row]) + shifted
        rows = _without_ragged(grid, rows, width, notes)
    return _assemble(grid, rows, names, header, notes)


def _assemble(grid: Grid, rows: Rows, names: list[str], header: Header, notes: list[str]) -> Body:
    limits.check_shape(len(rows), 0)
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    cells = grid.cells[rows[0] : rows[-1] + 1] if unbroken else grid.cells[rows]
    kept = [i for i, name in enumerate(names) if name or (cells[:, i] != "").any()]
    row_names = None
    if header.row is not None and len(kept) > 1 and not names[kept[0]]:
        first = cells[:, kept[0]].tolist()
        if _are_row_names(first):
            row_names, kept = Cells.of(first), kept[1:]
            notes.append("The first column has no name, and is read as the rows' names.")
    limits.check_shape(len(rows), len(kept))
    named = dict(zip(unique_names([names[i] for i in kept]), kept, strict=True))
    if renamed := [name for name, i in named.items() if names[i] and name != tidy(names[i])]:
        notes.append(f"Repeated or long column names became {listing(renamed, quote)}.")
    return Body(
        columns={name: Cells.of(cells[:, i].tolist()) for name, i in named.items()},
        notes=tuple(notes),
        row_names=row_names,
        units={name: header.units[i] for name, i in named.items() if header.units},
        separator=grid.separator,
    )


def _notes_on_edges(grid: Grid, header: Header, end: int) -> list[str]:
    notes = []
    if top := header.start if header.row is None else header.row:
        notes.append(_left_out(grid, range(top), "above the table"))
    if header.row is None:
        notes.append("The table has no row of names, so its columns are numbered.")
    if header.units:
        notes.append(f"The units are taken from {_describe(grid, header.start - 1)}.")
    if end < len(grid):
        notes.append(_left_out(grid, range(end, len(grid)), "below the table"))
    return notes


def _without_repeated_header(grid: Grid, rows: Rows, names: list[str], notes: list[str]) -> Rows:
    repeats = rows
    for column, name in enumerate(names):
        repeats = repeats[grid.cells[repeats, column] == name]
    if len(repeats) in (0, len(rows)):
        return rows
    notes.append(_left_out(grid, repeats.tolist(), "repeating the header"))
    return np.setdiff1d(rows, repeats)


def _lacks_first_name(grid: Grid, header: int, rows: Rows) -> bool:
    """R's write.table gives the column of row names no field in the header."""
    width = grid.widths[header]
    if np.median(grid.widths[rows]) != width + 1 or not (grid.cells[rows, width] != "").any():
        return False
    return len(set(grid.cells[rows, 0].tolist())) == len(rows)


def _without_ragged(grid: Grid, rows: Rows, width: int, notes: list[str]) -> Rows:
    """A row with a field too many has its values under the wrong names."""
    ragged = (grid.cells[:, width:] != "").any(axis=1)[rows]
    short = grid.widths[rows] < min(width, np.median(grid.widths[rows]))
    if grid.separator == " ":
        # With spaces between fields, nothing shows which field is absent.
        ragged |= grid.widths[rows] < width
    elif short.any():
        lines = listing(rows[short].tolist(), lambda row: _describe(grid, row))
        notes.append(f"The last values are missing where a row ends early: {lines}.")
    if ragged.mean() > MOST_RAGGED:
        row = int(rows[ragged][0])
        raise InputError(
            f"The table has {count(width, 'column')}, but {_describe(grid, row)} has "
            f"{count(int(grid.widths[row]), 'field')}. "
            "Put quotes around values that hold the separator."
        )
    if ragged.any():
        notes.append(_left_out(grid, rows[ragged].tolist(), f"without exactly {width} fields"))
    return rows[~ragged]


def _are_row_names(texts: list[str]) -> bool:
    """Distinct labels or row numbers. Years, dates and measurements stay a column."""
    if len(set(texts)) < len(texts):
        return False
    if all(text.isascii() and text.isdigit() and len(text) < 10 for text in texts):
        return min(map(int, texts)) <= 1
    return sum(content_of(text) == "text" for text in texts[:100]) > len(texts[:100]) / 2


def _left_out(grid: Grid, rows: Sequence[int], why: str) -> str:
    lines = listing(rows, lambda row: _describe(grid, row))
    return f"Left out {count(len(rows), 'line')} {why}: {lines}."


def _describe(grid: Grid, row: int) -> str:
    return f"line {grid.lines[row]} ({quote(' '.join(grid.row(row)))})"
