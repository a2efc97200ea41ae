"""Numbers as a textbook prints them."""

import math
from datetime import datetime, timedelta

from regression.table import Column

UNDEFINED = "undefined"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, beside: float = 0) -> str:
    """Three decimals near 1, and at least three significant digits anywhere.

    A value that is small `beside` another, such as its standard error, takes that one's decimals,
    so that it keeps its width as it passes zero.
    """
    size = abs(value)
    if not size < math.inf:
        return UNDEFINED
    if size < beside < 100 * size or (size == 0 and 1e-4 < beside < 1e4):
        value, size = value + 0.0, beside
    if size == 0:
        return "0"
    if 0.1 <= size < 9.9995:
        text = f"{value:.3f}"
    elif 1e-4 <= size < 1e7:
        decimals = (2 if size < 1 else 3) - math.floor(math.log10(size * 1.00005))
        text = f"{value:,.{max(decimals, 0)}f}" if size >= 1e4 else f"{value:.{max(decimals, 0)}f}"
    else:
        return scientific(value, 2)
    return text.replace("-", "−")


def scientific(value: float, decimals: int, trim: bool = False) -> str:
    digits, _, exponent = f"{value:.{decimals}e}".partition("e")
    if trim and "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    return f"{digits.replace('-', '−')}×10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


def plain(value: float, digits: int = 10) -> str:
    """A value that someone chose or measured, with no zeros added."""
    if value and not 1e-4 <= abs(value) < 10.0**digits:
        return scientific(value, digits - 1, trim=True)
    return f"{value + 0.0:.{digits}g}".replace("-", "−")


def p_value(value: float) -> str:
    if math.isnan(value):
        return UNDEFINED
    return "< 0.0001" if value < 1e-4 else f"{value:.4f}"


def percent(share: float) -> str:
    """Never rounds up to all, or down to none."""
    if math.isnan(share):
        return UNDEFINED
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{100 * share:.1f}%"


def interval(low: float, high: float) -> str:
    if math.isnan(low):
        return UNDEFINED
    width = (high - low) / 2
    return f"{number(low, width)} to {number(high, width)}"


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}{'s' * (how_many != 1)}"


def date(days: float) -> str:
    try:
        moment = datetime(1970, 1, 1) + timedelta(seconds=round(days * 86_400))
    except OverflowError:
        return plain(days)
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def cell(column: Column, value: float) -> str:
    if math.isnan(value):
        return "missing"
    if column.kind == "category":
        return column.levels[int(value)]
    return date(value) if column.kind == "date" else plain(value, 7)
