"""The settings that say how a file is read."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from regplane.components.engine.settings.kinds import Choice, Flag, Names, Setting, Text, Whole
from regplane.components.engine.settings.link import Link
from regplane.components.engine.settings.shared import OF_MODEL, OF_TABLE
from regplane.regression.reading.choices import READINGS, ColumnChoices, line_spans
from regplane.regression.reading.delimited import text_encoding


@dataclass(frozen=True, eq=False)
class Lines(Text):
    def read(self, texts: Sequence[str]) -> str:
        line_spans(texts[-1])
        return texts[-1]


@dataclass(frozen=True, eq=False)
class Encoding(Choice):
    """The options are the usual ones. Any other character set that Python knows is accepted."""

    def read(self, texts: Sequence[str]) -> str:
        if texts[-1]:
            text_encoding(texts[-1])
        return texts[-1]


# What stops making sense when the rows change, the names, or the whole table.
_OF_ROWS = (*OF_MODEL, "omit", "select", "page", "at.")
_OF_NAMES = (*OF_TABLE, "missing.", "text.", "century.", "guess")
_OF_LINES = (*_OF_NAMES, "header", "first", "last", "skip")

SHEET = Text("sheet", "Sheet", "", clears=(*_OF_LINES, "table"))
ENCODING = Encoding(
    "encoding",
    "Encoding",
    "",
    options={
        "utf-8": "Unicode (UTF-8)",
        "utf-16": "Unicode (UTF-16)",
        "windows-1252": "Western European",
        "windows-1250": "Central European",
        "windows-1251": "Cyrillic",
        "koi8-r": "Cyrillic (KOI8-R)",
        "windows-1253": "Greek",
        "windows-1254": "Turkish",
        "windows-1255": "Hebrew",
        "windows-1256": "Arabic",
        "windows-1257": "Baltic",
        "windows-1258": "Vietnamese",
        "cp874": "Thai",
        "gb18030": "Chinese, simplified",
        "cp950": "Chinese, traditional",
        "cp932": "Japanese (Shift JIS)",
        "euc-jp": "Japanese (EUC)",
        "cp949": "Korean",
        "mac-roman": "Western European (Mac)",
    },
    clears=_OF_NAMES,
)
SEPARATOR = Choice(
    "separator",
    "Separator",
    "",
    options={
        "comma": "Comma",
        "semicolon": "Semicolon",
        "tab": "Tab",
        "tabs": "Runs of tabs",
        "bar": "Vertical bar",
        "space": "Any spaces",
        "spaces": "Two or more spaces",
        "none": "No separator",
    },
    clears=(*_OF_LINES, "table"),
)
MERGED = Flag("merged", "Merged cells fill their rows", True, clears=_OF_ROWS)
TABLE = Text("table", "Table", "", clears=_OF_LINES)
HEADER = Lines("header", "Lines of names", "", clears=_OF_NAMES)
FIRST = Whole("first", "First line of data", 0, 0, 10**7, clears=_OF_ROWS)
LAST = Whole("last", "Last line of data", 0, 0, 10**7, clears=_OF_ROWS)
SKIP = Lines("skip", "Lines to skip", "", clears=_OF_ROWS)
ROW_NAMES = Flag("rownames", "An unnamed first column names the rows", True, clears=_OF_NAMES)

MISSING = Names("missing", "Counts as missing", (), clears=OF_MODEL)
KEEP_CODES = Names("keep", "Keep codes as data in", (), clears=OF_MODEL)
TYPE = Choice("type.", "Type", "", options={"": "As read", **READINGS}, clears=(*OF_MODEL, "at."))
MISSING_IN = Names("missing.", "Counts as missing", (), clears=OF_MODEL)
TEXT = Choice(
    "text.",
    "Text among the numbers",
    "",
    options={
        "missing": "is missing",
        "number": "gives its number",
        "zero": "gives its number, or 0 for a dash",
    },
    clears=OF_MODEL,
)
CENTURY = Whole("century.", "Two-digit years begin", 0, 1000, 2900, clears=(*OF_MODEL, "at."))
# The response, for as long as it is only the app's guess.
GUESS = Text("guess", "Guessed response", "")

# Each has the name of a field of FileChoices.
_OF_FILE = (SHEET, ENCODING, SEPARATOR, MERGED, TABLE, HEADER, FIRST, LAST, SKIP, ROW_NAMES)
READING = (*_OF_FILE, MISSING, KEEP_CODES, TYPE, MISSING_IN, TEXT, CENTURY, GUESS)
OF_FILE: tuple[Setting[Any], ...] = _OF_FILE
OF_COLUMN: tuple[Setting[Any], ...] = (TYPE, MISSING_IN, TEXT, CENTURY)
CHOICES: tuple[Setting[Any], ...] = (*OF_FILE, MISSING, KEEP_CODES, *OF_COLUMN)
_KEYS = frozenset(setting.key for setting in CHOICES)


def reading_keys(link: Link) -> list[str]:
    return [key for key in link.values if "".join(key.partition(".")[:2]) in _KEYS]


def reading_choices(link: Link) -> Hashable:
    """Equal for two links only if they read a file in the same way."""
    return frozenset((key, link.values[key]) for key in reading_keys(link))


def column_choices(link: Link, name: str) -> ColumnChoices:
    return ColumnChoices(
        reading=link[TYPE.of(name)],
        keep=name in link[KEEP_CODES],
        missing=(*link[MISSING], *link[MISSING_IN.of(name)]),
        text=link[TEXT.of(name)],
        century=int(link[CENTURY.of(name)]),
    )
