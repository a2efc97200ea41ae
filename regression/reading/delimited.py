"""Delimited text: bytes to a grid."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from regression.errors import InputError
from regression.reading import limits
from regression.reading.grid import Grid, grid_of
from regression.reading.separators import detect_separator, split_rows

# Offered every code page, the detector mistakes short Western text for Central European.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SAMPLED_LINES = 300
SAMPLED_CHARACTERS = 1_000_000
_DECLARED = re.compile(r'"?sep=([^\w"\n])"?[,;\t]*\n', re.IGNORECASE)
_BINARY = re.compile(r"[\x01-\x08\x0e-\x19]")
_MARKUP = re.compile(r'\s*(<(\?xml|!doctype|html|table)|\{\s*"|\[\s*[\[{]|\{\\rtf)', re.IGNORECASE)
_END = "\0"


def read_delimited(data: bytes) -> Grid:
    text = (
        _decode(data).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\n\x1a")
    )
    head = text[:SAMPLED_CHARACTERS]
    if not head.strip():
        raise InputError("The file is empty.")
    if len(_BINARY.findall(head)) > len(head) / 100:
        raise _not_text()
    if _MARKUP.match(head):
        raise InputError(
            "The file holds HTML, XML, RTF or JSON, not a table. Save it as CSV or xlsx."
        )
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        separator = detect_separator(list(islice(io.StringIO(head), SAMPLED_LINES)))
    _check_lines(text)
    return grid_of(_rows(text, separator), separator[0])


def _decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # A sample of one character turns off the scoring of how natural the text looks, which takes
    # valid UTF-8 such as “−3” for Windows-1252. The first encoding that fits all the bytes wins.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise _not_text()
    return str(match)


def _not_text() -> InputError:
    return InputError(
        "The file is not a workbook, a Stata or SPSS file, or text in UTF-8, UTF-16 or "
        "Windows-1252. Save it as “CSV UTF-8”."
    )


def _check_lines(text: str) -> None:
    """Refuses at once what counting rows would refuse later. Half the lines may be blank."""
    limits.check_shape(text.count("\n") // 2 - limits.SPARE_LINES, 0)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    # A quote that never closes swallows the end mark, with every row in between.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="\n")
    number = 1
    try:
        for row in split_rows(chain(lines, [_END]), separator):
            if row and _END in row[-1]:
                if len(row) > 1 or row[0].strip() != _END:
                    raise InputError(f"A quotation mark on line {number} is never closed.")
                return
            yield row
            number += 1
    except csv.Error as error:
        raise InputError(
            f"Line {number} has a field that is too long, or a quotation mark that is never closed."
        ) from error
