"""Decides what a column holds, reads it, and says what was done to it."""

from dataclasses import dataclass, replace

import numpy as np

from regression.errors import InputError
from regression.reading.cells import MISSING_LABELS, Cells, is_missing, sample, tidy
from regression.reading.dates import (
    CENTURY_PIVOT,
    DAY_FIRST,
    MONTH_FIRST,
    Dates,
    from_compact,
    from_counts,
    parse_dates,
)
from regression.reading.numerals import Numbers, parse_numbers
from regression.reading.wording import cells_by_row, count, listing, quote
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
    notes = _notes_on_gaps(name, cells, values, "a number")
    if len(numbers.proof) > 1:
        both = listing(list(numbers.proof.values()), quote)
        notes.append(f"{quote(name)} mixes decimal points and commas, as in {both}.")
    elif (
        numbers.ambiguous
        and mark
        and not (chosen or numbers.proof)
        and mark not in numbers.ambiguous
    ):
        notes.append(f"In {quote(name)}, the mark in {quote(numbers.ambiguous)} groups thousands.")
    units = sorted(numbers.units - {""})
    if len(units) > 1 or (units == ["%"] and "" in numbers.units):
        mixture = listing(sorted(numbers.units), lambda unit: quote(unit) if unit else "no sign")
        notes.append(
            f"{quote(name)} mixes {mixture}. The numbers are read as written, unconverted."
        )
    unit = units[0] if len(units) == 1 else ""
    return Column(name, values, unit=unit, notes=tuple(notes), doubt=doubt)


def date_column(name: str, cells: Cells, dates: Dates, usual: str, chosen: str = "") -> Column:
    """`dates` is the column as parsed day first."""
    order, doubt = _settle(name, dates, usual, chosen, (DAY_FIRST, MONTH_FIRST))
    values = (
        parse_dates(cells, order).values
        if dates.ambiguous and order == MONTH_FIRST
        else dates.values
    )
    notes = _notes_on_gaps(name, cells, values, "a date")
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
    return replace(column, notes=tuple(_notes_on_marks(name, marks)))


def compact_dates(column: Column) -> Column | None:
    days = from_compact(column.values)
    if days is None:
        return None
    note = f"{quote(column.name)} is read as dates written year, month, day, like 20241231."
    return replace(column, values=days, kind="date", notes=(*column.notes, note))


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


def _notes_on_gaps(name: str, cells: Cells, values: Floats, noun: str) -> list[str]:
    gaps = np.flatnonzero(np.isnan(values)).tolist()
    if not gaps:
        return []
    texts = cells.texts()
    marks = {text for text in {texts[row] for row in gaps} if is_missing(text)}
    notes = _notes_on_marks(name, sorted(marks))
    if strays := [row for row in gaps if texts[row] not in marks]:
        notes.append(
            f"{quote(name)} is missing in {count(len(strays), 'row')} where it is not {noun}: "
            f"{cells_by_row(texts, strays)}."
        )
    return notes


def _notes_on_marks(name: str, marks: list[str]) -> list[str]:
    unusual = [mark for mark in marks if mark not in ("", "NA")]
    return [f"{quote(name)} is missing where it has {listing(unusual, quote)}."] if unusual else []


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
