"""Sentences that tell the user what reading a column did to it."""

import numpy as np

from regression.reading.cells import Cells, is_missing
from regression.reading.numerals import Numbers
from regression.reading.wording import count, listing, quote
from regression.table import Floats


def notes_on_gaps(name: str, cells: Cells, values: Floats, noun: str) -> list[str]:
    gaps = np.flatnonzero(np.isnan(values)).tolist()
    if not gaps:
        return []
    texts = cells.texts()
    marks = {text for text in {texts[row] for row in gaps} if is_missing(text)}
    notes = notes_on_marks(name, sorted(marks))
    if strays := [row for row in gaps if texts[row] not in marks]:
        examples = listing(strays, lambda row: f"{quote(texts[row])} in row {row + 1}")
        rows = count(len(strays), "row")
        notes.append(f"{quote(name)} is missing in {rows} where it is not {noun}: {examples}.")
    return notes


def notes_on_marks(name: str, marks: list[str]) -> list[str]:
    unusual = [mark for mark in marks if mark not in ("", "NA")]
    return [f"{quote(name)} is missing where it has {listing(unusual, quote)}."] if unusual else []


def notes_on_spelling(name: str, numbers: Numbers, inferred_mark: str) -> list[str]:
    notes = []
    is_everyday = inferred_mark == "." and "," not in numbers.ambiguous
    if len(numbers.proof) > 1:
        both = listing(list(numbers.proof.values()), quote)
        notes.append(f"{quote(name)} mixes decimal points and commas, as in {both}.")
    elif numbers.ambiguous and inferred_mark and not numbers.proof and not is_everyday:
        role = "is the decimal mark" if inferred_mark in numbers.ambiguous else "groups thousands"
        notes.append(
            f"In {quote(name)}, the mark in {quote(numbers.ambiguous)} {role}, "
            "going by the rest of the file."
        )
    if len(numbers.units - {""}) > 1 or numbers.units == {"", "%"}:
        units = listing(sorted(numbers.units), lambda unit: quote(unit) if unit else "no sign")
        notes.append(f"{quote(name)} mixes {units}. The numbers are read as written, unconverted.")
    return notes
