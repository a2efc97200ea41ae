"""Finds the row of column names among the titles above the data."""

import re
from collections import Counter
from dataclasses import dataclass

from regression.reading.cells import tidy
from regression.reading.grid import Grid
from regression.reading.profile import Profile, content_of
from regression.reading.spelling import CURRENCY_OR_PERCENT, MEASURE

SEARCHED_ROWS = 1000
LONGEST_NAME = 200
_BRACKETED = re.compile(r"[(\[].*[)\]]")
_UNIT_WORD = re.compile(r"(year|month|day|hour|minute|second|dollar|euro|pound|percent)s?|inches")
_YEAR = re.compile(r"(18|19|20)[0-9][0-9]")
_RULE = re.compile(r"[-=:+]{3,}")
_REMARK = re.compile(r"#\s|//|.*:(\s|$)|(source|title|notes?|exported|created|author)$", re.I)


@dataclass(frozen=True)
class Header:
    # The row of names, if there is one, and the first row of data.
    row: int | None
    start: int
    units: list[str]


def find_header(grid: Grid, profile: Profile) -> Header:
    row = _row_of_labels(grid, profile)
    if row is None:
        row = _first_full_row(grid, profile)
        below = grid.row(min(row + 1, len(grid) - 1))
        if not _could_be_names(grid.row(row), below, profile):
            return Header(None, row, [])
    start, units = row + 1, []
    if start < len(grid) and all(_RULE.fullmatch(cell) for cell in grid.row(start) if cell):
        start += profile.is_full(grid.row(start))
    if start < len(grid) and _is_units(grid.row(start), profile):
        start, units = start + 1, [tidy(cell).strip("()[]-")[:30] for cell in grid.row(start)]
    return Header(row, start, units)


def unique_names(names: list[str]) -> list[str]:
    """Empty names become “column 3”, and repeats “x (2)”."""
    wanted = [
        tidy(name)[:LONGEST_NAME].strip() or f"column {i + 1}" for i, name in enumerate(names)
    ]
    taken, seen, result = set(wanted), Counter[str](), []
    for name in wanted:
        seen[name] += 1
        unique = name
        while seen[name] > 1 and unique in taken:
            unique = f"{name} ({seen[name]})"
            seen[name] += unique in taken
        taken.add(unique)
        result.append(unique)
    return result


def _row_of_labels(grid: Grid, profile: Profile) -> int | None:
    """The best of the top rows that have text where the data has numbers."""
    if not profile.valued:
        return None
    above = range(min(_start_of_data(grid, profile), len(grid) - 1))
    labels = [index for index in above if profile.is_labels(grid.row(index))]

    def merit(index: int) -> tuple[int, ...]:
        row = grid.row(index)
        inside = sum(bool(row[column]) for column in profile.used)
        outside = sum(map(bool, row)) - inside
        is_remark = bool(_REMARK.match(row[0]))
        is_title = grid.follows_gap(index + 1)
        is_units = index - 1 in labels and _is_units(row, profile)
        is_prose = grid.separator == " " and grid.widths[index] > profile.usual + (row[0] == "#")
        return (
            -is_units,
            -int(is_prose),
            inside,
            -is_remark,
            -is_title,
            -outside,
            len(set(row)),
            -index,
        )

    return max(labels, key=merit, default=None)


def _start_of_data(grid: Grid, profile: Profile) -> int:
    """Where three rows of data first run together: one or two may be an export's details."""
    run = 0
    end = min(len(grid), SEARCHED_ROWS)
    for index in range(end):
        row = grid.row(index)
        run = run + 1 if profile.is_data(row) and not _REMARK.match(row[0]) else 0
        if run == 3:
            return index - 2
    return end


def _first_full_row(grid: Grid, profile: Profile) -> int:
    rows = range(min(len(grid), SEARCHED_ROWS))
    return next((index for index in rows if profile.is_full(grid.row(index))), 0)


def _could_be_names(row: list[str], below: list[str], profile: Profile) -> bool:
    if not profile.valued or profile.among_values(row, "text"):
        return True
    cells = [row[column] for column in profile.valued if row[column]]
    # pandas names unnamed columns 0, 1, 2, beside an empty cell for its index.
    if not row[0] and len(cells) > 1 and cells == [str(i) for i in range(len(cells))]:
        return True
    return _are_years(cells) and not _are_years([below[column] for column in profile.valued])


def _are_years(cells: list[str]) -> bool:
    return len(cells) > 1 and all(map(_YEAR.fullmatch, cells)) and cells == sorted(set(cells))


def _is_units(row: list[str], profile: Profile) -> bool:
    if profile.among_values(row, "value"):
        return False
    if set(row) <= {"", "-"}:
        return True
    cells = [row[column] for column in profile.valued if content_of(row[column]) == "text"]
    patterns = (_BRACKETED, _UNIT_WORD, MEASURE, CURRENCY_OR_PERCENT)
    units = [cell for cell in cells if any(pattern.fullmatch(cell) for pattern in patterns)]
    return bool(units) and len(units) >= len(cells) / 2
