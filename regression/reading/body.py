"""Cuts the table out of a grid, and accounts for every row that it leaves behind."""

from dataclasses import dataclass, field

import numpy as np

from regression.errors import InputError
from regression.reading import limits
from regression.reading.cells import Cells, tidy
from regression.reading.footer import find_end
from regression.reading.grid import Grid
from regression.reading.header import Header, find_header, unique_names
from regression.reading.profile import Profile, content_of
from regression.reading.rows import (
    describe,
    lacks_first_name,
    left_out,
    notes_on_swallowed,
    without_ragged,
    without_repeated_header,
)
from regression.reading.wording import listing, quote
from regression.table import Rows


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
        raise NoTable(f"There are no rows of data under {describe(grid, header.start - 1)}.")
    end = find_end(grid, profile, header.start, names)
    rows = np.arange(header.start, end)
    notes = _notes_on_edges(grid, header, end)
    rows = without_repeated_header(grid, rows, names, notes)
    if grid.separator:
        names, width = _aligned(grid, header.row, names, rows)
        rows = without_ragged(grid, rows, width, notes)
    return _assemble(grid, rows, names, header, notes)


def _aligned(grid: Grid, header: int | None, names: list[str], rows: Rows) -> tuple[list[str], int]:
    """The names over their own columns, and how many fields a row should have."""
    usual = int(np.median(grid.widths[rows]))
    if header is None:
        return names, usual
    width = int(grid.widths[header])
    if lacks_first_name(grid, header, rows):
        return ["", *names[:-1]], width + 1
    if grid.separator == " " and names[0] == "#" and usual == width - 1:
        # numpy's savetxt writes the names as a comment.
        return [*names[1:], ""], usual
    return names, width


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
    columns = {name: Cells.of(cells[:, i].tolist()) for name, i in named.items()}
    for name, column in columns.items():
        notes += notes_on_swallowed(name, column, grid.separator, len(kept))
    return Body(
        columns=columns,
        notes=tuple(notes),
        row_names=row_names,
        units={name: header.units[i] for name, i in named.items() if header.units},
        separator=grid.separator,
    )


def _notes_on_edges(grid: Grid, header: Header, end: int) -> list[str]:
    notes = []
    if top := header.start if header.row is None else header.row:
        notes.append(left_out(grid, range(top), "above the table"))
    if header.row is None:
        notes.append("The table has no row of names, so its columns are numbered.")
    if header.units:
        notes.append(f"The units are taken from {describe(grid, header.start - 1)}.")
    if end < len(grid):
        notes.append(left_out(grid, range(end, len(grid)), "below the table"))
    return notes


def _are_row_names(texts: list[str]) -> bool:
    """Distinct labels or row numbers. Years, dates and measurements stay a column."""
    if len(set(texts)) < len(texts):
        return False
    if all(text.isascii() and text.isdigit() and len(text) < 10 for text in texts):
        return min(map(int, texts)) <= 1
    return sum(content_of(text) == "text" for text in texts[:100]) > len(texts[:100]) / 2
