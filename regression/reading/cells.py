"""One column's text, and what any cell's text can be seen to mean on its own."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

SEPARATOR = "\0"
SAMPLE_SIZE = 400

_SPREADSHEET_ERRORS = "#n/a #div/0! #value! #ref! #num! #name? #null! #nv #na"
_NO_LABEL = f"NA N/A n/a #N/A NaN nan NULL null <NA> \\N ? . {_SPREADSHEET_ERRORS.upper()}"
_NO_VALUE = f"na n/a n.a. n.a nan nat null none nil missing nd n.d. <na> \\n {_SPREADSHEET_ERRORS}"
# Narrower than the marks for numbers: “None”, “Na” and “-” can be real labels.
MISSING_LABELS = frozenset(["", *_NO_LABEL.split()])
_MISSING_VALUES = frozenset(_NO_VALUE.split())
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")


@dataclass(frozen=True)
class Cells:
    """Packed into one string, a tenth the size of a list, as it is kept for re-reading."""

    packed: str

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Cells":
        return cls(SEPARATOR.join(texts))

    def texts(self) -> list[str]:
        return self.packed.split(SEPARATOR)


def is_missing(text: str) -> bool:
    """Whether a cell among numbers or dates says that there is no value."""
    return not text.strip(".*?:_-–—−…") or text.lower() in _MISSING_VALUES


def tidy(text: str) -> str:
    """A name or label on one line, so that labels which look equal are equal."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def sample(texts: Sequence[str]) -> list[str]:
    """Cells that are not missing, from all along the column."""
    present = [text for text in texts if text] if "" in texts else texts
    spread = present[:: len(present) // SAMPLE_SIZE + 1]
    found = [text for text in spread if not is_missing(text)]
    return found or [text for text in dict.fromkeys(present) if not is_missing(text)][:SAMPLE_SIZE]
