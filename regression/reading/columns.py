"""Decides what a column holds, reads it, and says what was done to it."""

import re
from dataclasses import dataclass, replace

import numpy as np

from regression.errors import InputError
from regression.reading.cells import MISSING_LABELS, Cells, sample, tidy
from regression.reading.dates import (
    CENTURY_PIVOT,
    DAY_FIRST,
    MONTH_FIRST,
    Dates,
    from_compact,
    from_counts,
    parse_dates,
)
from regression.reading.notes import notes_on_gaps, notes_on_marks, notes_on_spelling
from regression.reading.numerals import Numbers, parse_numbers
from regression.reading.wording import quote
from regression.table import Column, Floats, Kind

READINGS = {
    "number": "Number",
    "category": "Category",
    "date": "Date",
    "decimal-point": "Number like 1,234.5",
    "decimal-comma": "Number like 1.234,5",
    DAY_FIRST: "Date like 31/12/2024",
    MONTH_FIRST: "Date like 12/31/2024",
}
MARKS = {"decimal-point": ".", "decimal-comma": ","}
_DATE_NAME = re.compile(r"date|datum|fecha|^(day|when|time|timestamp)$", re.IGNORECASE)
_MEANINGS = {
    ".": "with a decimal point",
    ",": "with a decimal comma",
    DAY_FIRST: "day first",
    MONTH_FIRST: "month first",
}


@dataclass(frozen=True)
class Habits:
    """What the rest of the file shows about how it is written; "" where it shows nothing."""

    mark: str = ""
    order: str = ""


def guess_kind(cells: Cells) -> Kind:
    texts = sample(cells.texts())
    if not texts or _share_read(parse_numbers(Cells.of(texts)).values) > 0.5:
        return "number"
    return "date" if _share_read(parse_dates(Cells.of(texts)).values) >= 0.75 else "category"


def read_as(name: str, cells: Cells, reading: str, habits: Habits) -> Column:
    """The column as the user asked for it."""
    if reading == "category":
        return category_column(name, cells)
    if reading not in READINGS:
        raise InputError(f"{quote(name)} cannot be read as {quote(reading)}: no such type.")
    if reading == "number" or reading in MARKS:
        column, noun = _as_number(name, cells, MARKS.get(reading, ""), habits), "a number"
    else:
        column, noun = _as_date(name, cells, "" if reading == "date" else reading, habits), "a date"
    if np.isnan(column.values).all() and (examples := sample(cells.texts())):
        raise InputError(f"{quote(name)} cannot be read as {noun}: it has {quote(examples[0])}.")
    return column


def number_column(
    name: str, cells: Cells, numbers: Numbers, usual: str, chosen: str = ""
) -> Column:
    """`numbers` is the column as parsed with a decimal point."""
    mark, doubt = _settle(name, numbers, usual, chosen, (".", ","))
    values = (
        parse_numbers(cells, ",").values if numbers.ambiguous and mark == "," else numbers.values
    )
    notes = notes_on_gaps(name, cells, values, "a number")
    notes += notes_on_spelling(name, numbers, "" if chosen else mark)
    units = numbers.units - {""}
    unit = next(iter(units)) if len(units) == 1 else ""
    return Column(name, values, unit=unit, notes=tuple(notes), doubt=doubt)


def date_column(name: str, cells: Cells, dates: Dates, usual: str, chosen: str = "") -> Column:
    """`dates` is the column as parsed day first."""
    order, doubt = _settle(name, dates, usual, chosen, (DAY_FIRST, MONTH_FIRST))
    values = (
        parse_dates(cells, order).values
        if dates.ambiguous and order == MONTH_FIRST
        else dates.values
    )
    notes = notes_on_gaps(name, cells, values, "a date")
    if dates.short_year:
        notes.append(
            f"{quote(name)} has two-digit years, as in {quote(dates.short_year)}, "
            f"read as {1900 + CENTURY_PIVOT} to {1999 + CENTURY_PIVOT}."
        )
    return Column(name, values, "date", notes=tuple(notes), doubt=doubt)


def category_column(name: str, cells: Cells) -> Column:
    texts = cells.texts()
    labels = {text: tidy(text) for text in dict.fromkeys(texts)}
    present = {text: label for text, label in labels.items() if label not in MISSING_LABELS}
    column = _in_numeric_order(Column.of_labels(name, list(map(present.get, texts))))
    marks = [text for text in labels if text not in present]
    return replace(column, notes=tuple(notes_on_marks(name, marks)))


def compact_dates(column: Column) -> Column | None:
    days = from_compact(column.values)
    if days is None:
        return None
    note = f"{quote(column.name)} is read as dates written year, month, day, like 20241231."
    return replace(column, values=days, kind="date", notes=(*column.notes, note))


def with_serials_noted(column: Column) -> Column:
    """A spreadsheet shows 45306 for a date whose format was lost."""
    present = column.values[~np.isnan(column.values)]
    in_range = present.size and present.min() > 20_000 and present.max() < 60_000
    if not (in_range and _DATE_NAME.search(column.name)):
        return column
    note = f"{quote(column.name)} may hold a spreadsheet's dates. Read it as a date to see them."
    return replace(column, notes=(*column.notes, note))


def _as_number(name: str, cells: Cells, chosen: str, habits: Habits) -> Column:
    if not chosen and guess_kind(cells) == "date":
        return replace(_as_date(name, cells, "", habits), kind="number", unit="days since 1970")
    return number_column(name, cells, parse_numbers(cells), habits.mark, chosen)


def _as_date(name: str, cells: Cells, chosen: str, habits: Habits) -> Column:
    if not chosen and guess_kind(cells) == "number":
        column = _as_number(name, cells, "", habits)
        if dates := compact_dates(column):
            return dates
        if counted := from_counts(column.values):
            notes = (*column.notes, f"The numbers in {quote(name)} are read as {counted[1]}.")
            return replace(column, values=counted[0], kind="date", notes=notes)
    return date_column(name, cells, parse_dates(cells), habits.order, chosen)


def _settle(
    name: str, parsed: Numbers | Dates, usual: str, chosen: str, options: tuple[str, str]
) -> tuple[str, str]:
    """The option for cells that can be read both ways, or else the doubt about them."""
    if chosen and parsed.proof and chosen not in parsed.proof:
        example = quote(next(iter(parsed.proof.values())))
        raise InputError(f"{quote(name)} cannot be read {_MEANINGS[chosen]}: it has {example}.")
    if chosen or not parsed.ambiguous:
        return chosen, ""
    if len(parsed.proof) == 1:
        return next(iter(parsed.proof)), ""
    if usual and not parsed.proof:
        return usual, ""
    first, second = (_MEANINGS[option] for option in options)
    return (
        "",
        f"{quote(name)} has {quote(parsed.ambiguous)}, which can be read {first} or {second}.",
    )


def _in_numeric_order(column: Column) -> Column:
    """Numbers used as labels go 2, 10 and not 10, 2, as in R."""
    try:
        order = np.argsort(np.array(column.levels, dtype=float), kind="stable")
    except ValueError:
        return column
    ranks = np.append(np.argsort(order), np.nan)
    values = ranks[np.nan_to_num(column.values, nan=-1).astype(np.intp)]
    return replace(column, values=values, levels=tuple(column.levels[i] for i in order))


def _share_read(values: Floats) -> float:
    return float(np.mean(~np.isnan(values)))
