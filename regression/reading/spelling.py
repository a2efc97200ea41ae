"""The ways one number is written: signs, decimal and thousands marks, currencies and units."""

import re
from dataclasses import dataclass

LONGEST_NUMBER = 400
_CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫₱฿¢]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\.?|zł|Kč|Rs\.?"
_MEASURE = r"[kcmµμn]?[mgl]|[kc]?m[²³]|m?L|m?s|min|h|hrs?|yrs?|lbs?|oz|ft|in|mi|mph|km/h|m/s|°[CF]?"
_MINUS = "-−–－"
_GAP = " '’\u00a0\u202f\u2009"

CURRENCY_OR_PERCENT = re.compile(rf"{_CURRENCY}|[%‰]")
MEASURE = re.compile(_MEASURE)
_NUMBER = re.compile(
    rf"""(?:=?["'])?(?P<open>\()?(?P<sign>[{_MINUS}+])?\s?
    (?P<before>{_CURRENCY})?\s*(?P<inner>[{_MINUS}(])?
    (?P<digits>(?:\d[\d.,．{_GAP}]*\d|\d|[.,]\d+)\.?(?:[eE][-+]?\d+)?)
    (?P<trailing>[{_MINUS}])?
    (?:\s*(?P<after>{_CURRENCY}|[%‰]|{_MEASURE})|\s(?P<word>[^\W\d_](?:[^\W\d_]|/){{0,14}}))?
    (?P<close>\))?["']?""",
    re.VERBOSE,
)
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_WITH_POINT = re.compile(
    rf"(?:\d*|[1-9]\d{{0,2}}(?:[,{_GAP}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
    rf"(?:[.．]\d*)?{_EXPONENT}"
)
_WITH_COMMA = re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[.{_GAP}]\d{{3}})+)(?:,\d+)?{_EXPONENT}")

# For each decimal mark, the translation that leaves what `float` reads.
TO_PLAIN = {
    ".": str.maketrans("．", ".", "," + _GAP),
    ",": str.maketrans(",", ".", "." + _GAP),
}


@dataclass(frozen=True)
class Spelling:
    digits: slice
    sign: int
    unit: str
    # The decimal marks under which the digits make sense: ".", "," or both.
    marks: str
    # Whether the two marks give different numbers, as in 1,234.
    ambiguous: bool


def spelling_of(text: str) -> Spelling | None:
    found = _NUMBER.fullmatch(text) if len(text) <= LONGEST_NUMBER else None
    if not found:
        return None
    digits = found["digits"]
    marks = "." * bool(_WITH_POINT.fullmatch(digits)) + "," * bool(_WITH_COMMA.fullmatch(digits))
    signs = [sign for sign in found.group("open", "sign", "inner", "trailing") if sign]
    if not marks or len(signs) > 1 or ("(" in signs) != bool(found["close"]):
        return None
    if "e" in digits.lower() and len(marks) == 2:
        marks = "." if "." in digits else "," if "," in digits else marks
    return Spelling(
        digits=slice(*found.span("digits")),
        sign=1 if signs in ([], ["+"]) else -1,
        unit=found["before"] or found["after"] or found["word"] or "",
        marks=marks,
        ambiguous=len(marks) == 2 and ("." in digits or "," in digits),
    )
