"""A lesson step's words for one frame. They are live for as long as they are true of it."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Any

from regplane.components.engine.display.numbers import UNDEFINED
from regplane.components.engine.frames.conditions import read_condition
from regplane.components.engine.frames.facts import fact, is_fact
from regplane.components.engine.frames.frame import Frame
from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.engine.records import Length
from regplane.components.engine.settings import shared as s
from regplane.components.engine.settings.kinds import Number, Part
from regplane.components.engine.settings.link import find_setting
from regplane.components.engine.views import VIEW

Prose = Annotated[str, Length(1000)]
Few = Annotated[list[Prose], Length(12)]
QUOTATION = re.compile(r"\{(\w+)\}")
# “p = {p1}” and “Row {row}” would otherwise give “p = < 0.0001” and “Row row 6”.
STUTTER = re.compile(r"= (?=< 0\.0001)|\b([Rr]ow )row (?=\d)")
NO_DATA = "(not available)"
# A step's words are about one table and model, and about these as well.
ALSO_SUBJECT = (s.OMIT, s.WRITTEN, s.TERM, VIEW)


@dataclass(frozen=True)
class Case:
    """Other words, for when the step's own controls have been moved. None keeps the step's."""

    when: Few = field(default_factory=list)
    text: Prose | None = None
    question: Prose | None = None
    answer: Prose | None = None


@dataclass(frozen=True)
class Step:
    link: Annotated[str, Length(20_000)]
    text: Prose = ""
    question: Prose = ""
    answer: Prose = ""
    # Link keys of the controls that stay in sight when presenting.
    controls: Few = field(default_factory=list)
    # What must hold for any of its words to be true.
    when: Few = field(default_factory=list)
    cases: Annotated[list[Case], Length(12)] = field(default_factory=list)

    def words(self, case: Case | None = None) -> dict[str, str]:
        own = {"text": self.text, "question": self.question, "answer": self.answer}
        changed = {part: getattr(case, part, None) for part in own}
        return own | {part: words for part, words in changed.items() if words is not None}


class Narrator:
    def __init__(self, step: Step, own: Frame | None) -> None:
        """`own` is the frame of the step's own link, unless its data are missing."""
        self._step, self._own = step, own

    def narrate(self, frame: Frame | None) -> dict[str, Any]:
        """`strayed` says that the words are about the step's own screen, and not about this one."""
        own = self._own
        if frame and own and (words := self._true_of(frame, own)):
            return {**_filled(words, frame), "strayed": False}
        words = (own and self._true_of(own, own)) or self._step.words()
        return {**_filled(words, own), "strayed": bool(frame or own)}

    def _true_of(self, frame: Frame, own: Frame) -> dict[str, str] | None:
        step, changed = self._step, _changed_subject(frame, own)
        if not all(map(self._is_own_control, changed)) or not _all_hold(step.when, frame):
            return None
        candidates = [step.words(case) for case in step.cases if _all_hold(case.when, frame)]
        # A step that offers a slider is written for all its values.
        needs_case = any(not isinstance(find_setting(key, SETTINGS), Number) for key in changed)
        for words in candidates if needs_case else [*candidates, step.words()]:
            # A number that the step was written without is no sign that the screen has changed.
            lost = (name for name in quoted(words) if fact(frame, name).text == UNDEFINED)
            if all(not step.cases and fact(own, name).text == UNDEFINED for name in lost):
                return words
        return None

    def _is_own_control(self, key: str) -> bool:
        return any(key == c or (c.endswith(".") and key.startswith(c)) for c in self._step.controls)


def quoted(words: dict[str, str]) -> list[str]:
    """Other text in braces is just text."""
    return list(filter(is_fact, QUOTATION.findall(" ".join(words.values()))))


def _filled(words: dict[str, str], frame: Frame | None) -> dict[str, str]:
    def value(match: re.Match[str]) -> str:
        if not is_fact(match[1]):
            return match[0]
        return fact(frame, match[1]).text if frame and frame.content else NO_DATA

    filled = {part: QUOTATION.sub(value, text) for part, text in words.items()}
    return {part: STUTTER.sub(r"\1", text) for part, text in filled.items()}


def _all_hold(conditions: list[str], frame: Frame) -> bool:
    return all(read_condition(text).holds(frame) for text in conditions)


def _changed_subject(frame: Frame, own: Frame) -> list[str]:
    now, then = frame.resolved.link.values, own.resolved.link.values
    return [
        key
        for key in now.keys() | then.keys()
        if (
            (setting := find_setting(key, SETTINGS)).part in (Part.TABLE, Part.MODEL)
            or setting in ALSO_SUBJECT
        )
        and now.get(key, setting.default) != then.get(key, setting.default)
    ]
