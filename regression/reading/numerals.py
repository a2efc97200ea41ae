"""A column of text read as numbers."""

import re
from dataclasses import dataclass, field

import numpy as np

from regression.reading.cells import SEPARATOR, Cells
from regression.reading.spelling import CURRENCY_OR_PERCENT, TO_PLAIN, Spelling, spelling_of
from regression.table import Floats

# Cells that differ only in their non-zero digits are spelled alike, and are examined once.
_TO_SHAPE = str.maketrans("12345678", "99999999")
_NOT_PLAIN = re.compile(r"[^-+.\deE\0]")
_NA = re.compile(r"NA(?<![^\0]NA)(?![^\0])")
# A point that cannot mark thousands, given the digits after or before it.
_SURE_POINT = re.compile(r"\.(?:(?!\d{3}(?:\0|$))|(?<![1-9]\.)(?<!\d\d\.)|(?<=\d{4}\.))")


@dataclass(frozen=True)
class Numbers:
    """NaN where a cell is no number."""

    values: Floats
    # A cell that proves each decimal mark in use.
    proof: dict[str, str] = field(default_factory=dict)
    # A cell such as 1,234, whose value depends on the decimal mark.
    ambiguous: str = ""
    # The units written beside the numbers; "" stands for none.
    units: frozenset[str] = frozenset()


def parse_numbers(cells: Cells, mark: str = ".") -> Numbers:
    """`mark` decides only the cells that can be read both ways."""
    numbers = _parse_plain(cells, mark) or _parse_spelled(cells, mark)
    numbers.values[np.isinf(numbers.values)] = np.nan
    return numbers


def _parse_plain(cells: Cells, mark: str) -> Numbers | None:
    """The quick way, for columns of bare digits with one kind of mark."""
    own = "." if "." in cells.packed else ","
    packed = _NA.sub("", cells.packed).replace(own, ".")
    if _NOT_PLAIN.search(packed):
        return None
    texts = packed.split(SEPARATOR)
    try:
        values = np.array([text or "nan" for text in texts], dtype=float)
    except ValueError:
        return None
    if "." not in packed:
        return Numbers(values)
    sure = _SURE_POINT.search(packed)
    row = packed.count(SEPARATOR, 0, sure.start() if sure else packed.index("."))
    example = texts[row].replace(".", own)
    if sure:
        return Numbers(values, proof={own: example})
    return Numbers(values, ambiguous=example) if own == mark else None


def _parse_spelled(cells: Cells, mark: str) -> Numbers:
    texts = cells.texts()
    shapes = cells.packed.translate(_TO_SHAPE).split(SEPARATOR)
    examples = dict(zip(reversed(shapes), reversed(texts), strict=True))
    spellings = _accepted_spellings(list(dict.fromkeys(shapes)))
    recipes = {
        shape: (s.sign, s.digits, TO_PLAIN[mark if mark in s.marks else s.marks])
        for shape, s in spellings.items()
    }
    values = [
        recipe[0] * float(text[recipe[1]].translate(recipe[2])) if recipe else np.nan
        for text, recipe in zip(texts, map(recipes.get, shapes), strict=True)
    ]
    return Numbers(
        np.array(values, dtype=float),
        proof={s.marks: examples[k] for k, s in reversed(spellings.items()) if len(s.marks) == 1},
        ambiguous=next((examples[shape] for shape, s in spellings.items() if s.ambiguous), ""),
        units=frozenset(s.unit for s in spellings.values()),
    )


def _accepted_spellings(shapes: list[str]) -> dict[str, Spelling]:
    """A measure counts only if all cells share it: 23cm among plain millimetres is not 23."""
    spellings = {shape: spelling for shape in shapes if (spelling := spelling_of(shape))}
    if len({spelling.unit for spelling in spellings.values()}) == 1:
        return spellings
    return {
        shape: spelling
        for shape, spelling in spellings.items()
        if not spelling.unit or CURRENCY_OR_PERCENT.fullmatch(spelling.unit)
    }
