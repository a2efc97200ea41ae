"""A table as first read, with its text kept so that any column can be read another way."""

import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

import numpy as np

from regression.reading.body import Body
from regression.reading.codes import with_codes_found, with_giants_noted
from regression.reading.columns import (
    Habits,
    category_column,
    compact_dates,
    date_column,
    guess_kind,
    number_column,
    read_as,
    with_serials_noted,
)
from regression.reading.dates import Dates, parse_dates
from regression.reading.numerals import Numbers, parse_numbers
from regression.reading.wording import listing, quote
from regression.table import Column, Table

_SUBTOTALS = ("total", "totals", "subtotal", "grand total")


class Sheet:
    def __init__(self, body: Body, name: str = "", sheet_names: tuple[str, ...] = ()) -> None:
        self.name = name
        self.sheet_names = sheet_names
        self._body = body
        columns, self._habits = _first_reading(body)
        self._table = Table.of(
            (self._finished(column, keep_codes=False) for column in columns),
            row_names=_row_names(body, columns[0]),
            notes=(*body.notes, *_notes_on_subtotals(columns)),
        )
        # Codes are restored without parsing the text again.
        self._with_codes = {c.name: c for c in columns if self._table[c.name].codes}

    @property
    def nbytes(self) -> int:
        text = sum(sys.getsizeof(cells.packed) for cells in self._body.columns.values())
        return self._table.nbytes + text + sum(c.values.nbytes for c in self._with_codes.values())

    def table(
        self, kinds: Mapping[str, str] = MappingProxyType({}), keep_codes: Collection[str] = ()
    ) -> Table:
        """`kinds` maps column names to keys of READINGS; `keep_codes` names columns."""
        columns = dict(self._table.columns)
        for name in dict.fromkeys([*kinds, *keep_codes]):
            self._table[name]  # Refuses an unknown name, and suggests the nearest.
            if name in kinds:
                column = read_as(name, self._body.columns[name], kinds[name], self._habits)
                columns[name] = self._finished(column, name in keep_codes)
            elif name in self._with_codes:
                columns[name] = self._finished(self._with_codes[name], keep_codes=True)
        return replace(self._table, columns=columns)

    def _finished(self, column: Column, keep_codes: bool) -> Column:
        if column.kind == "number":
            column = replace(column, unit=column.unit or self._body.units.get(column.name, ""))
            column = with_giants_noted(with_codes_found(column, keep_codes))
        # Every table made from this sheet shares the array.
        column.values.flags.writeable = False
        return column


def _first_reading(body: Body) -> tuple[list[Column], Habits]:
    kinds = {n: guess_kind(cells) for n, cells in body.columns.items() if n not in body.categories}
    numbers = {n: parse_numbers(body.columns[n]) for n in kinds if kinds[n] == "number"}
    dates = {n: parse_dates(body.columns[n]) for n in kinds if kinds[n] == "date"}
    # Stored numbers have no decimal mark, so they say nothing about the text beside them.
    mark = _only_proof(numbers.values(), "." * (body.separator == ",")) if body.separator else ""
    habits = Habits(mark, _only_proof(dates.values()))
    columns = []
    for name, cells in body.columns.items():
        if name in numbers:
            column = number_column(name, cells, numbers[name], habits.mark)
            columns.append(compact_dates(column) or with_serials_noted(column))
        elif name in dates:
            columns.append(date_column(name, cells, dates[name], habits.order))
        else:
            columns.append(category_column(name, cells))
    return columns, habits


def _only_proof(parsed: Iterable[Numbers | Dates], unproven: str = "") -> str:
    proven = {option for column in parsed for option in column.proof} or {unproven}
    return proven.pop() if len(proven) == 1 else ""


def _row_names(body: Body, first: Column) -> Sequence[str]:
    if body.row_names is not None:
        names = body.row_names.texts()
        if names != [str(number + 1) for number in range(len(names))]:
            return names
    if first.kind == "category" and len(first.levels) == len(first.values):
        return [first.levels[index] for index in first.values.astype(np.intp).tolist()]
    return ()


def _notes_on_subtotals(columns: list[Column]) -> Iterable[str]:
    for column in columns[:2]:
        totals = [i for i, level in enumerate(column.levels) if level.lower() in _SUBTOTALS]
        if rows := (np.flatnonzero(np.isin(column.values, totals)) + 1).tolist():
            yield (
                f"{quote(column.name)} says {quote(column.levels[totals[0]])} in row "
                f"{listing(rows)}. Such rows are kept, though they may be sums of others."
            )
