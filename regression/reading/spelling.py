"""The ways one number is written: signs, decimal and thousands marks, currencies and units."""

import re
import unicodedata
from dataclasses import dataclass

LONGEST_NUMBER = 400
SCALES = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "mn": 1e6, "B": 1e9, "bn": 1e9, "T": 1e12}
SCALES |= {numeral: unicodedata.numeric(numeral) for numeral in "千万萬亿億"}
_CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫₱฿¢]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\.?|zł|Kč|Rs\.?"
_MEASURE = r"[kcmµμn]?[mgl]|[kc]?m[²³]|m?L|m?s|min|h|hrs?|yrs?|lbs?|oz|ft|in|mi|mph|km/h|m/s|°[CF]?"
_FOOTNOTE = r"[*†‡§¹²³⁴ᵃᵇᶜᵈᵉᵖ]{1,3}|\[\w{1,4}\]|\([^\W\d]{1,3}\)"
_MINUS = "-−–－"
_GAP = " '’\u00a0\u202f\u2009"

CURRENCY_OR_PERCENT = re.compile(rf"{_CURRENCY}|[%‰]")
MEASURE = re.compile(_MEASURE)
FOOTNOTE = re.compile(_FOOTNOTE)
# Excel's accounting format writes zero as “$ -”. Its spelling has this for a tail.
DASH = "-"
_ACCOUNTING_ZERO = re.compile(rf"({_CURRENCY})\s*[{_MINUS}—]|[{_MINUS}—]\s*({_CURRENCY})")
_NUMBER = re.compile(
    rf"""(?:=?["'])?(?P<open>\()?(?P<sign>[{_MINUS}+])?\s?
    (?P<before>{_CURRENCY})?\s*(?P<inner>[{_MINUS}(])?
    (?P<digits>(?:\d[\d.,．{_GAP}]*\d|\d|[.,]\d+)\.?(?:[eE][-+]?\d+)?)
    (?:(?<=\.)[{_MINUS}]|,[{_MINUS}]|(?P<trailing>[{_MINUS}]))?
    (?:\s*(?P<after>{_CURRENCY}|[%‰]))?(?P<close>\))?
    (?P<tail>\s*(?:{_MEASURE}|{_FOOTNOTE}|[^\W\d_](?:[^\W\d_]|/){{0,14}}\.?))?["']?""",
    re.VERBOSE,
)
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_WITH_POINT = re.compile(
    rf"(?:\d*|[1-9]\d{{0,2}}(?:[,{_GAP}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
    rf"(?:[.．]\d*)?{_EXPONENT}"
)
_WITH_COMMA = re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[.{_GAP}]\d{{3}})+)(?:,\d+)?{_EXPONENT}")
_FORMS = {".": _WITH_POINT, ",": _WITH_COMMA}

# For each decimal mark, the translation that leaves what `float` reads.
TO_PLAIN = {
    ".": str.maketrans("．", ".", "," + _GAP),
    ",": str.maketrans(",", ".", "." + _GAP),
}


@dataclass(frozen=True)
class Spelling:
    digits: slice
    sign: int
    # A currency or per cent sign, and any letters or footnote mark after it, with their space.
    symbol: str
    tail: str
    # The decimal marks under which the digits make sense: ".", "," or both.
    marks: str
    # Whether the two marks give different numbers, as in 1,234.
    ambiguous: bool

    @property
    def is_plain(self) -> bool:
        """Whether it is a number even with no others beside it, as the label 12A is not."""
        tail = self.tail
        known = MEASURE.fullmatch(tail) or FOOTNOTE.fullmatch(tail) or tail in ("", DASH, *SCALES)
        return bool(known) or tail[0].isspace()


def spelling_of(text: str) -> Spelling | None:
    found = _NUMBER.fullmatch(text) if len(text) <= LONGEST_NUMBER else None
    if not found:
        zero = _ACCOUNTING_ZERO.fullmatch(text)
        return zero and Spelling(slice(0), 1, zero[1] or zero[2], DASH, ".,", False)
    digits = found["digits"]
    marks = "".join(mark for mark, form in _FORMS.items() if form.fullmatch(digits))
    signs = [sign for sign in found.group("open", "sign", "inner", "trailing") if sign]
    if not marks or len(signs) > 1 or ("(" in signs) != bool(found["close"]):
        return None
    if "e" in digits.lower() and len(marks) == 2:
        marks = "." if "." in digits else "," if "," in digits else marks
    return Spelling(
        digits=slice(*found.span("digits")),
        sign=1 if signs in ([], ["+"]) else -1,
        symbol=found["before"] or found["after"] or "",
        tail=found["tail"] or "",
        marks=marks,
        ambiguous=len(marks) == 2 and ("." in digits or "," in digits),
    )
