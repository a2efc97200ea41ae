"""A file's cells as a rectangle of stripped text, before any is taken for a header or a note."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from regression.reading import limits
from regression.table import Rows

Texts = NDArray[Any]
# Rows are packed in batches, so that a large file never exists as millions of Python strings.
BATCH = 2048


@dataclass(frozen=True)
class Grid:
    """Blank rows are left out; `lines` gives each row's place in the file, from 1."""

    cells: Texts
    lines: Rows
    # How many fields each row had before it was padded.
    widths: Rows
    # What the fields were split on; "" for formats that store cells.
    separator: str = ""

    def __len__(self) -> int:
        return len(self.cells)

    def row(self, index: int) -> list[str]:
        return self.cells[index].tolist()

    def follows_gap(self, index: int) -> bool:
        return index > 0 and bool(self.lines[index] - self.lines[index - 1] > 1)


def grid_of(rows: Iterable[Sequence[str]], separator: str = "") -> Grid:
    """Stops reading as soon as a limit is passed."""
    blocks, lines, widths = [], [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    height = width = line = padded = 0
    remaining = _within_width(rows)
    while batch := list(islice(remaining, BATCH)):
        lengths = np.array(list(map(len, batch)), dtype=np.intp)
        # Blank rows are dropped, but padding them is work too.
        padded += len(batch) * int(lengths.max())
        limits.check_cells(padded // 2)
        block = _block(batch, lengths)
        kept = np.flatnonzero((block != "").any(axis=1))
        if len(kept):
            blocks.append(block if len(kept) == len(block) else block[kept])
            lines.append(kept + line + 1)
            widths.append(lengths[kept])
            height, width = height + len(kept), max(width, block.shape[1])
            limits.check_shape(height - limits.SPARE_LINES, min(width, limits.MAX_COLUMNS))
        line += len(batch)
    cells = _stack(blocks, height, width)
    return Grid(cells, np.concatenate(lines), np.concatenate(widths), separator)


def _within_width(rows: Iterable[Sequence[str]]) -> Iterator[Sequence[str]]:
    for row in rows:
        if len(row) > limits.MAX_COLUMNS:
            used = len(row) - next((i for i, c in enumerate(reversed(row)) if c.strip()), len(row))
            # One more than the limit may be row names.
            limits.check_shape(0, used if used > limits.MAX_COLUMNS + 1 else 0)
            row = row[:used]
        yield row


def _block(batch: list[Sequence[str]], lengths: Rows) -> Texts:
    width = int(lengths.max())
    if lengths.min() < width:
        batch = [[*row, *[""] * (width - len(row))] for row in batch]
    flat = list(map(str.strip, chain.from_iterable(batch)))
    return np.array(flat, dtype=StringDType()).reshape(len(batch), width)


def _stack(blocks: list[Texts], height: int, width: int) -> Texts:
    cells = np.empty((height, width), dtype=StringDType())
    while blocks:
        block = blocks.pop()
        cells[height - len(block) : height, : block.shape[1]] = block
        height -= len(block)
    return cells
