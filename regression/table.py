"""A typed table of float columns: light enough to build anew for every frame of a drag."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from regression.errors import InputError

Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.intp]
Kind = Literal["number", "date", "category"]


@dataclass(frozen=True, eq=False)
class Column:
    """`values` holds numbers, days since 1970, or indices into `levels`. NaN is missing."""

    name: str
    values: Floats
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    unit: str = ""
    # What the reader did to this column, as whole sentences that name it.
    notes: tuple[str, ...] = ()
    # Suspected missing-value codes such as −9999, whether left out or restored.
    codes: tuple[float, ...] = ()
    # Why the column cannot enter a model until the user says how to read it.
    doubt: str = ""

    @classmethod
    def of_labels(cls, name: str, labels: Sequence[str | None]) -> "Column":
        """A category whose levels are in alphabetical order, as in R."""
        levels = sorted({label for label in labels if label is not None}, key=alphabetical)
        index: dict[str | None, float] = {level: i for i, level in enumerate(levels)}
        values = np.array([index.get(label, np.nan) for label in labels], dtype=float)
        return cls(name, values, "category", tuple(levels))


def alphabetical(label: str) -> tuple[str, str]:
    """Sort key for levels: case only breaks ties, and lower case comes first, as in R."""
    return label.casefold(), label.swapcase()


@dataclass(frozen=True, eq=False)
class Table:
    columns: Mapping[str, Column]
    # One label a row, such as a state's name; empty when rows only have numbers.
    row_names: Sequence[str] = ()
    # What the reader did to the table as a whole, as whole sentences.
    notes: tuple[str, ...] = ()
    # The column whose equal values mark rows that are not independent.
    cluster: str | None = None
    # For simulated responses: the true coefficient of each term of the mean.
    truth: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    @classmethod
    def of(cls, columns: Iterable[Column], **details: Any) -> "Table":
        return cls({column.name: column for column in columns}, **details)

    @classmethod
    def from_columns(cls, data: Any) -> "Table":
        """From a pandas DataFrame or a dict of sequences. Text becomes a category."""
        return cls.of(_column(str(name), np.asarray(data[name])) for name in data)

    def __len__(self) -> int:
        return next((len(column.values) for column in self.columns.values()), 0)

    def __getitem__(self, name: str) -> Column:
        if name not in self.columns:
            folded = {column.casefold(): column for column in self.columns}
            near = get_close_matches(name.casefold(), folded, n=1)
            hint = f" Did you mean “{folded[near[0]]}”?" if near else ""
            raise InputError(f"There is no column named “{name}”.{hint}")
        return self.columns[name]

    @property
    def nbytes(self) -> int:
        """Roughly the memory held, for caches that are bounded in bytes."""
        labels = len(self.row_names) + sum(len(c.levels) for c in self.columns.values())
        return 8 * len(self) * len(self.columns) + 80 * labels + 1000


def _column(name: str, cells: NDArray[Any]) -> Column:
    if cells.dtype.kind in "biuf":
        return Column(name, cells.astype(float))
    if cells.dtype.kind == "M":
        return Column(name, (cells - np.datetime64("1970-01-01")) / np.timedelta64(1, "D"), "date")
    import pandas as pd  # Slow to import, and only mixed cells need it.

    missing = pd.isna(cells)
    if pd.api.types.infer_dtype(cells[~missing]) in ("floating", "integer", "mixed-integer-float"):
        return Column(name, np.where(missing, np.nan, cells).astype(float))
    labels = [None if gone else str(cell) for cell, gone in zip(cells, missing, strict=True)]
    return Column.of_labels(name, labels)
