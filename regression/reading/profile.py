"""What the rows of data look like, so that headers and notes can be told from them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from regression.reading.cells import is_missing
from regression.reading.dates import is_date
from regression.reading.grid import Grid
from regression.reading.spelling import spelling_of

Content = Literal["empty", "missing", "value", "text"]
SAMPLED_ROWS = 100


def content_of(cell: str) -> Content:
    if is_missing(cell):
        return "missing" if cell else "empty"
    return "value" if spelling_of(cell) or is_date(cell) else "text"


@dataclass(frozen=True)
class Profile:
    # Columns that the data rows fill, and those of them that hold numbers or dates.
    used: list[int]
    valued: list[int]
    # How many cells a usual row fills.
    usual: int

    @classmethod
    def of(cls, grid: Grid) -> "Profile":
        rows = grid.cells[:: len(grid) // SAMPLED_ROWS + 1].tolist()
        contents = np.array([[content_of(cell) for cell in row] for row in rows])
        filled = contents != "empty"
        values, texts = (contents == "value").sum(axis=0), (contents == "text").sum(axis=0)
        # One text is allowed for: the column's name.
        valued = np.flatnonzero((values > 0) & (values >= texts - 1))
        used = np.flatnonzero(filled.mean(axis=0) > 0.3)
        usual = int(np.quantile(filled.sum(axis=1), 0.75, method="higher"))
        return cls(used.tolist(), valued.tolist(), usual)

    def among_values(self, row: list[str], *contents: Content) -> int:
        return sum(content_of(row[column]) in contents for column in self.valued)

    def is_full(self, row: list[str]) -> bool:
        filled = sum(map(bool, row))
        return filled >= min(self.usual, max(2, self.usual / 2))

    def is_labels(self, row: list[str]) -> bool:
        is_title = self.usual > 1 and not any(row[1:])
        # A column of row numbers often has no name.
        nameable = len(self.valued) - (0 in self.valued and not row[0])
        return not is_title and self.among_values(row, "text") > nameable / 2

    def is_data(self, row: list[str]) -> bool:
        values = self.among_values(row, "value", "missing")
        return self.is_full(row) and values > self.among_values(row, "text")
