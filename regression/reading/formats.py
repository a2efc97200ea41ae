"""Recognises a file by its content, since names mislead, and hands it to its reader."""

import os
import re
from pathlib import Path

from regression.errors import InputError
from regression.reading import limits
from regression.reading.body import Body, body_of
from regression.reading.delimited import read_delimited
from regression.reading.isolation import isolated
from regression.reading.sheet import Sheet
from regression.reading.wording import quote
from regression.table import Table

_READABLE = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "SPSS": rb"\$FL[23]",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
}
_UNREADABLE = {
    "a PDF": rb"%PDF",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "compressed, or an R data file": rb"\x1f\x8b|\xfd7zXZ|BZh\d1AY|7z\xbc\xaf|RD[XA][23]\n",
    "a Parquet file": rb"PAR1\x15",
}


def read_sheet(data: bytes, filename: str, sheet: str | None = None) -> Sheet:
    """Without `sheet`, the first that holds a table. Formats that have no sheets ignore it."""
    limits.check_bytes(len(data))
    try:
        return _read(data, filename, sheet)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{quote(filename)} cannot be read as a table. Save it as CSV.") from error


def read_table(path: str | os.PathLike[str], sheet: str | None = None) -> Table:
    file = Path(path)
    return read_sheet(read_file(file), file.name, sheet).table()


def read_file(file: Path) -> bytes:
    """Refuses an oversize file without reading it all."""
    try:
        limits.check_bytes(file.stat().st_size)
        with file.open("rb") as stream:
            # A pipe reports no size.
            return stream.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"“{file}” cannot be opened: {error.strerror}.") from error


def _read(data: bytes, filename: str, sheet: str | None) -> Sheet:
    if kind := _recognise(data, _READABLE):
        return Sheet(*isolated(kind, read_here, data, kind, sheet))
    if kind := _recognise(data, _UNREADABLE):
        raise InputError(f"{quote(filename)} is {kind}. Save the table as CSV or xlsx.")
    return Sheet(body_of(read_delimited(data)))


def read_here(data: bytes, kind: str, sheet: str | None) -> tuple[Body, str, tuple[str, ...]]:
    if kind == "workbook":
        from regression.reading.workbooks import read_workbook

        return read_workbook(data, sheet)
    from regression.reading.statistical import read_statistical

    return read_statistical(data, kind), "", ()


def _recognise(data: bytes, signatures: dict[str, bytes]) -> str | None:
    return next((kind for kind, start in signatures.items() if re.match(start, data)), None)
