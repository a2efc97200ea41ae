"""Stata and SPSS files."""

import io
from collections.abc import Callable
from typing import Any

import pyreadstat

from regression.errors import InputError
from regression.reading import limits
from regression.reading.body import Body
from regression.reading.cells import Cells
from regression.reading.header import unique_names
from regression.reading.stored import as_text
from regression.reading.wording import listing, quote


def read_statistical(data: bytes, kind: str) -> Body:
    read = pyreadstat.read_dta if kind == "Stata" else pyreadstat.read_sav
    variables, value_labels = _load(read, data)
    columns, categories, notes = {}, set(), []
    for name, (variable, values) in zip(
        unique_names(list(variables)), variables.items(), strict=True
    ):
        texts = [as_text(value).strip() for value in values]
        labels = {as_text(k): as_text(v) for k, v in value_labels.get(variable, {}).items()}
        present = set(texts) - {""} if labels else set()
        if present and present <= labels.keys():
            texts = [labels.get(text, "") for text in texts]
            categories.add(name)
        elif labelled := [f"{text} is {quote(labels[text])}" for text in labels if text in present]:
            notes.append(
                f"{quote(name)} keeps its values, as only some have labels: {listing(labelled)}."
            )
        columns[name] = Cells.of(texts)
    return Body(columns, tuple(notes), categories=frozenset(categories))


def _load(read: Callable[..., Any], data: bytes) -> tuple[dict[str, Any], dict[str, Any]]:
    _, about = read(io.BytesIO(data), metadataonly=True, output_format="dict")
    width = about.number_columns
    limits.check_shape(about.number_rows or 0, width, limits.MAX_BINARY_CELLS)
    # Some SPSS files do not state how many rows they have.
    most_rows = min(limits.MAX_ROWS, limits.MAX_BINARY_CELLS // max(width, 1))
    variables, about = read(io.BytesIO(data), row_limit=most_rows + 1, output_format="dict")
    height = max(map(len, variables.values()), default=0)
    limits.check_shape(height, width, limits.MAX_BINARY_CELLS)
    if not height:
        raise InputError("The file has no rows of data.")
    return variables, about.variable_value_labels
