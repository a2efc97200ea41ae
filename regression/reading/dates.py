"""A column of text read as days since 1970."""

import re
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from regression.reading.cells import Cells
from regression.table import Floats

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
LONGEST_DATE = 60
# As in R and POSIX, 69 is 1969 and 68 is 2068.
CENTURY_PIVOT = 69
_EPOCH = date(1970, 1, 1).toordinal()
_SPREADSHEET_EPOCH = date(1899, 12, 30).toordinal() - _EPOCH
_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:n]: i + 1 for i, name in enumerate(_NAMES.split()) for n in (3, 4, None)}

_CLOCK = re.compile(
    r"[ T](\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([AaPp][Mm])?"
    r" ?(?:Z|UTC|GMT)?(?:([-+])(\d\d?):?(\d\d)?)?$"
)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)|(\d{4})[-/M](\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})"
_NAMED = [
    re.compile(rf"{_WEEKDAY}{_DAY}[-/. ]*{_MONTH}[-/., ]*(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"{_WEEKDAY}{_MONTH}[-/. ]+{_DAY}[-/, ]+(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"{_MONTH}[-/., ]+(?P<year>\d{{4}})"),
    re.compile(rf"(?P<year>\d{{4}})[-/ ]{_MONTH}(?:[-/ ]{_DAY})?"),
]


@dataclass(frozen=True)
class Dates:
    """NaN where a cell is no date."""

    values: Floats
    # A cell that proves each order in use.
    proof: dict[str, str] = field(default_factory=dict)
    # A cell such as 01/02/2024, whose value depends on the order.
    ambiguous: str = ""
    # A cell whose year has two digits.
    short_year: str = ""


def parse_dates(cells: Cells, order: str = DAY_FIRST) -> Dates:
    """`order` decides only the cells that can be read both ways."""
    texts, fractions = _without_clocks(cells)
    days, proof, ambiguous, short_year = {}, {}, "", ""
    for text in dict.fromkeys(texts):
        by_day, by_month = _both_readings(text)
        if by_day is None and by_month is None:
            continue
        if by_day is None or by_month is None:
            proof[MONTH_FIRST if by_day is None else DAY_FIRST] = text
        elif by_day != by_month:
            ambiguous = ambiguous or text
        if not short_year and not re.search(r"\d{4}", text):
            short_year = text
        prefer_month = by_day is None or (order == MONTH_FIRST and by_month is not None)
        days[text] = by_month if prefer_month else by_day
    values = np.array([days.get(text, np.nan) for text in texts], dtype=float) + fractions
    return Dates(values, proof, ambiguous, short_year)


def is_date(text: str) -> bool:
    return _both_readings(_split_clock(text)[0]) != (None, None)


def from_compact(numbers: Floats) -> Floats | None:
    """Days, if every number is a date such as 20240131."""
    present = numbers[~np.isnan(numbers)]
    if not present.size or present.min() < 18000101 or present.max() > 21001231:
        return None
    distinct = np.unique(present)
    days = [_day(int(n // 10000), int(n // 100 % 100), int(n % 100)) for n in distinct]
    if None in days or (distinct % 1).any():
        return None
    return np.array([*days, np.nan], dtype=float)[np.searchsorted(distinct, numbers)]


def from_counts(numbers: Floats) -> tuple[Floats, str] | None:
    """Days and how they were read, if the numbers are all years or all spreadsheet serials."""
    present = numbers[~np.isnan(numbers)]
    if present.size and present.min() >= 1000 and present.max() < 3000:
        starts = np.array([_day(year, 1, 1) for year in range(1000, 3001)], dtype=float)
        return np.interp(numbers, np.arange(1000, 3001), starts), "years"
    if present.size and present.min() >= 3000 and present.max() < 100_000:
        return numbers + _SPREADSHEET_EPOCH, "a spreadsheet's days since 1900"
    return None


def _without_clocks(cells: Cells) -> tuple[list[str], Floats | float]:
    if ":" not in cells.packed:
        return cells.texts(), 0.0
    texts, fractions = [], []
    for text, fraction in map(_split_clock, cells.texts()):
        texts.append(text)
        fractions.append(fraction)
    return texts, np.array(fractions)


def _split_clock(text: str) -> tuple[str, float]:
    """The date's text and the fraction of a day, in UTC if the time has an offset."""
    clock = _CLOCK.search(text) if len(text) <= LONGEST_DATE else None
    if not clock:
        return text, 0.0
    hour, minute, second, half, sign, zone_hours, zone_minutes = clock.groups()
    hours = int(hour) % 12 + 12 * (half[0] in "Pp") if half else int(hour)
    if hours > 24:
        return text, 0.0
    minutes = 60 * hours + int(minute)
    if sign:
        minutes -= int(sign + "1") * (60 * int(zone_hours) + int(zone_minutes or 0))
    return text[: clock.start()].rstrip(", "), (60 * minutes + float(second or 0)) / 86400


def _both_readings(text: str) -> tuple[int | None, int | None]:
    """The day if read day first, and if read month first."""
    if len(text) > LONGEST_DATE:
        return None, None
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), _full_year(found[4])
        return _day(year, second, first), _day(year, first, second)
    if found := _YEAR_FIRST.fullmatch(text):
        day = _day(int(found[1] or found[5]), int(found[3] or found[6]), int(found[4] or 1))
    else:
        day = _named_day(text.lower())
    return day, day


def _named_day(text: str) -> int | None:
    for pattern in _NAMED:
        if (found := pattern.fullmatch(text)) and found["month"] in _MONTHS:
            day = int(found.groupdict().get("day") or 1)
            return _day(_full_year(found["year"]), _MONTHS[found["month"]], day)
    return None


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (1900 if year >= CENTURY_PIVOT else 2000)


def _day(year: int, month: int, day: int) -> int | None:
    try:
        return date(year, month, day).toordinal() - _EPOCH
    except ValueError:
        return None
