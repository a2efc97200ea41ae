"""Measures a zipped workbook before it is opened.

calamine allocates the whole rectangle around a sheet's cells, so a tiny file with one far-away
cell or a large repeat count would ask for gigabytes.
"""

import re
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from regplane.regression.errors import InputError
from regplane.regression.reading import limits

# The row and column of the first cell and of the last, counted from 0.
Merge = tuple[tuple[int, int], tuple[int, int]]
# Cells that close at once hold only formatting.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br=["\']([A-Z]{1,7})(\d{1,12})["\'][^<>]*(?<!/)>')


def check_archive(archive: ZipFile) -> list[list[Merge]]:
    """Returns the merged cells of each OpenDocument sheet, which calamine does not give."""
    if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
        megabytes = limits.MAX_UNPACKED_BYTES // limits.MEGABYTE
        raise InputError(f"The workbook unpacks to more than the limit of {megabytes} MB.")
    ruler = _OdsRuler()
    for name in archive.namelist():
        with archive.open(name) as part:
            if name == "content.xml":
                ruler.measure(part)
            elif name.lower().endswith(".xml") and "sharedstrings" not in name.lower():
                _measure_xlsx(part)
    return ruler.merges


def check_extent(rows: int, columns: int) -> None:
    if rows * columns > limits.MAX_BINARY_CELLS:
        raise InputError(
            f"A sheet reaches over {rows:,} rows and {columns:,} columns, more than the limit of "
            f"{limits.MAX_BINARY_CELLS:,} cells. Delete any stray cells far from the table."
        )


def _measure_xlsx(part: IO[bytes]) -> None:
    rows = columns = 0
    carried = b""
    while chunk := part.read(limits.MEGABYTE):
        if found := _FILLED_CELL.findall(carried + chunk):
            rows = max(rows, max(int(row) for _, row in found))
            columns = max(columns, *map(_column_number, {letters for letters, _ in found}))
            check_extent(rows, columns)
        carried = chunk[-200:]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


class _OdsRuler:
    """Follows the repeat counts. Runs of empty cells at a sheet's edge cost nothing."""

    def __init__(self) -> None:
        self.row = self.column = self.width = 0
        self.merges: list[list[Merge]] = []

    def measure(self, part: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        parser.ParseFile(part)

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.row = self.width = 0
            self.merges.append([])
        elif tag == "table:table-row":
            self.row += int(attributes.get("table:number-rows-repeated", 1))
            self.column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (rows := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                first = self.row - 1, self.column
                self.merges[-1].append((first, (first[0] + rows - 1, self.column)))
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") for key in attributes):
                self.width = max(self.width, self.column)
                check_extent(self.row, self.width)
