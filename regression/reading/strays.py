"""Text among numbers: 62 kg, 9.2*, 1.2K, 3+ and “absent”.

Such cells are seldom a random part of a column, so dropping them would bias a fit. The number is
read where it is plain. The column waits where the cells stand for its low or high values.
"""

import re
from dataclasses import dataclass, field

import numpy as np

from regplane.regression.reading.cells import distinct, is_missing
from regplane.regression.reading.numerals import Numbers, parse_numbers
from regplane.regression.reading.spelling import DASH, FOOTNOTE, MEASURE, SCALES
from regplane.regression.reading.wording import count, decision, figure, listing, quote, remedy
from regplane.regression.table import Column, Decision, Floats, Remedy, Rows
from regplane.regression.texts import Texts

_FLAG = re.compile(r" ?[a-zA-Z]| [b-fnprsuz]{2,3}")
_INSIDE = re.compile(r"([-−]?\d+(?:[.,]\d+)*)(?: ?(?:[-–]|to) ?(\d+(?:[.,]\d+)*))?")
_FRACTION = re.compile(r"(?:(\d{1,9}) )?(\d\d?)/([1-9]\d?)")
_BOUND = re.compile(r"[<>≤≥]|\d ?\+|^\d[\d.,]* ?([-–]|to) ?\d[\d.,]*$")
_MAY_BE_ZERO = frozenset(["-", "--", "–", "—", "−", "none", "nil"])


@dataclass
class Draft:
    """A column of numbers or dates while it is being read."""

    name: str
    cells: Texts
    values: Floats
    unit: str = ""
    doubt: str = ""
    decisions: list[Decision] = field(default_factory=list)

    def say(self, text: str, *remedies: Remedy, waits: bool = False) -> None:
        self.decisions.append(decision(f"{quote(self.name)} {text}", *remedies))
        if waits and not self.doubt:
            self.doubt = self.decisions[-1].text

    def offer(self, label: str, family: str, *values: object) -> Remedy:
        return remedy(label, f"{family}.{self.name}", *values)

    def examples(self, rows: Rows) -> str:
        if len(rows) > 2 and len(set(self.cells.take(rows))) == 1:
            return f"{quote(self.cells[rows[0]], 30)} in {count(len(rows), 'row')}"
        return listing(rows, lambda row: f"{quote(self.cells[row], 30)} in row {row + 1}", most=3)

    def column(self) -> Column:
        decisions = tuple(self.decisions)
        return Column(self.name, self.values, unit=self.unit, decisions=decisions, doubt=self.doubt)


def settle_text(draft: Draft, numbers: Numbers, mark: str, meaning: str, may_wait: bool) -> None:
    """`meaning` is the user's choice of what text among the numbers stands for."""
    unsafe = _read_tails(draft, numbers, meaning)
    gaps = np.flatnonzero(np.isnan(draft.values))
    if not len(gaps):
        return
    texts, places = distinct(draft.cells.take(gaps)[:])
    found = [None if is_missing(text) else _INSIDE.search(text[:100]) for text in texts]
    # A range stands for its middle.
    ends = [Texts.of([f[i] or f[1] if f else "" for f in found]) for i in (1, 2)]
    low, high = (parse_numbers(end, mark).values for end in ends)
    middles = low / 2 + high / 2
    for i, fraction in enumerate(map(_FRACTION.fullmatch, texts)):
        if fraction:
            middles[i] = int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])
    inside = middles[places]
    inside[np.isin(gaps, unsafe)] = numbers.values[unsafe]
    if meaning in ("number", "zero"):
        zero = np.array([meaning == "zero" and text.lower() in _MAY_BE_ZERO for text in texts])
        draft.values[gaps] = np.where(zero[places], 0, inside)
    elif not meaning and (readable := ~np.isnan(inside)).any():
        known = draft.values[~np.isnan(draft.values)]
        beyond = (inside >= known.max(initial=-np.inf)) | (inside <= known.min(initial=np.inf))
        is_biased = beyond[readable].mean() > 0.5 or any(map(_BOUND.search, texts))
        waits = may_wait and (is_biased or len(unsafe) == readable.sum())
        rows, first = gaps[readable], figure(inside[readable][0])
        draft.say(
            f"has {draft.examples(rows)}. Such a cell is not a plain number like the others, and "
            + ("leaving it out could bias the fit." if waits else "is treated as missing."),
            draft.offer(f"Read {quote(draft.cells[rows[0]], 20)} as {first}", "text", "number"),
            *([draft.offer("Treat as missing", "text", "missing")] if waits else []),
            draft.offer("Read as categories", "type", "category"),
            waits=waits,
        )
        gaps = gaps[~readable]
    report_gaps(draft, gaps[np.isnan(draft.values[gaps])], "a number")


def report_gaps(draft: Draft, gaps: Rows, noun: str) -> None:
    texts, places = distinct(draft.cells.take(gaps)[:])
    is_mark = np.array([is_missing(text) for text in texts], dtype=bool)
    as_labels = draft.offer("Read as categories", "type", "category")
    if marks := [text for text in texts if is_missing(text) and text not in ("", "NA")]:
        zeros = [mark for mark in marks if mark.lower() in _MAY_BE_ZERO and noun == "a number"]
        other = draft.offer(f"Read {quote(zeros[0])} as 0", "text", "zero") if zeros else as_labels
        draft.say(f"is missing where it has {listing(marks, quote)}.", other)
    if len(strays := gaps[~is_mark[places]]):
        rows = count(len(strays), "row")
        draft.say(
            f"is missing in {rows} where it is not {noun}: {draft.examples(strays)}.", as_labels
        )


def unit_named(tail: str) -> str:
    """The same for “kg”, “ KG” and “kgs.”."""
    word = tail.strip(" .").lower()
    return word.removesuffix("s") if len(word) > 2 else word


def _is_flag(tail: str) -> bool:
    """A letter such as the p that marks a provisional figure, and that is no unit."""
    word = tail.strip()
    return bool(_FLAG.fullmatch(tail)) and not MEASURE.fullmatch(word) and word not in SCALES


def _read_tails(draft: Draft, numbers: Numbers, meaning: str) -> Rows:
    """Keeps the numbers whose tail is understood, and returns the rows of the others."""
    values, tails = draft.values, numbers.tails
    none = np.empty(0, np.intp)
    if not tails:
        return none
    bare = ~np.isnan(values)
    bare[np.concatenate(list(tails.values()))] = False
    if not bare.any() and len(set(map(unit_named, tails))) == 1 and DASH not in tails:
        draft.unit = f"{draft.unit} {min(tails, key=len).strip()}".strip()
        return none
    letters = {tail.strip() for tail in tails} & SCALES.keys()
    has_scales = bool(draft.unit or {"k", "K", "M", "bn"} & {*tails} or len(letters - {"m"}) > 1)
    read, units = [], {}
    for tail, rows in tails.items():
        word = tail.strip()
        if has_scales and word in SCALES:
            values[rows] = np.clip(values[rows], -1e290, 1e290) * SCALES[word]
            read.append(rows)
        elif word == DASH or FOOTNOTE.fullmatch(word) or _is_flag(tail):
            read.append(rows)
        else:
            units[tail] = rows
    unsafe = np.sort(np.concatenate([none, *units.values()]))
    # One unit among bare numbers of the same size is the unit of them all.
    if len(set(map(unit_named, units))) == 1 and bare.any():
        ratio = [np.quantile(np.abs(values[r]), 0.5, method="lower") for r in (unsafe, bare)]
        is_within = values[bare].min() <= values[unsafe].min() <= values[bare].max()
        if is_within or max(ratio) / 2 <= min(ratio):
            read, unsafe = [*read, unsafe], none
    if read and meaning == "missing":
        values[np.concatenate(read)] = np.nan
    elif read and not meaning:
        shown = listing(read, lambda r: f"{quote(draft.cells[r[0]])} as {figure(values[r[0]])}", 3)
        draft.say(
            f"has more than a number in {count(sum(map(len, read)), 'row')}. It reads {shown}.",
            draft.offer("Treat as missing", "text", "missing"),
        )
    values[unsafe] = np.nan
    return unsafe
