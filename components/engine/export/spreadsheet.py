"""A table as a CSV download in which users' text stays text when a spreadsheet opens it."""

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import quote

import flask
import numpy as np
import orjson

from regplane.regression.table import Column, Floats, Table

BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel reads UTF-8 as the local code page.
CELLS_PER_CHUNK = 200_000
MILLISECONDS_PER_DAY = 86_400_000
PLAIN_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
# Where Excel splits on semicolons or tabs, a cell can also begin after one, or after a line break.
FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[=+\-@＝＋－＠])")
NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def csv_download(table: Table, filename: str) -> flask.Response:
    headers = {"Content-Disposition": attachment(filename), "X-Content-Type-Options": "nosniff"}
    return flask.Response(_chunks(table), mimetype="text/csv", headers=headers)


def attachment(filename: str) -> str:
    """A Content-Disposition header that is safe for any name."""
    name = re.sub(r"[^\w .()+-]", "_", filename).strip(" .")[-150:] or "download"
    in_ascii = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    fallback = re.sub(r"[^\w .()+-]", "_", in_ascii)
    return f"attachment; filename=\"{fallback}\"; filename*=UTF-8''{quote(name)}"


def _chunks(table: Table) -> Iterator[bytes]:
    named = len(table.row_names) > 0
    header = [""] * named + [_text(name) for name in table.columns]
    yield f"{BYTE_ORDER_MARK}{','.join(header)}\r\n".encode()
    columns = [(column, _labels(column)) for column in table.columns.values()]
    step = max(1, CELLS_PER_CHUNK // max(1, len(header)))
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        cells = [[_text(name) for name in table.row_names[rows]]] if named else []
        cells += [_cells(column, labels, rows) for column, labels in columns]
        # Readers skip an empty line, so a lone missing cell is written as "".
        lines = [",".join(row) or '""' for row in zip(*cells, strict=True)]
        yield ("\r\n".join(lines) + "\r\n").encode()


def _labels(column: Column) -> list[str]:
    """The cell for each level, then the one for a missing value."""
    return [*map(_text, column.levels), ""]


def _cells(column: Column, labels: list[str], rows: slice) -> list[str]:
    values = column.values[rows]
    if column.kind == "category":
        return [labels[i] for i in np.nan_to_num(values, nan=-1).astype(int).tolist()]
    return _dates(values) if column.kind == "date" else _numbers(values)


def _numbers(values: Floats) -> list[str]:
    # orjson writes the shortest digits that read back exactly, many times faster than repr.
    array = np.ascontiguousarray(values, dtype=float)
    text = orjson.dumps(array, option=orjson.OPT_SERIALIZE_NUMPY).decode()[1:-1] + ","
    return text.replace("null", "").replace(".0,", ",").split(",")[:-1]


def _dates(days: Floats) -> list[str]:
    known = np.isfinite(days)
    moments = np.round(np.where(known, days, 0) * MILLISECONDS_PER_DAY).astype("datetime64[ms]")
    texts = np.where(known, np.datetime_as_string(moments), "").tolist()
    return [t.removesuffix(".000").removesuffix("T00:00:00").replace("T", " ") for t in texts]


def inert(text: str) -> str:
    """With an apostrophe wherever a spreadsheet would begin a formula."""
    return text if PLAIN_NUMBER.fullmatch(text) else FORMULA_START.sub(r"\1'", text)


def _text(text: str) -> str:
    text = inert(text)
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text
