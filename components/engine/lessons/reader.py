"""Reading a lesson file, and saying what is wrong with one."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

from regplane.components.engine.frames.conditions import read_condition
from regplane.components.engine.frames.narration import Step
from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.engine.records import Length, read_record
from regplane.components.engine.settings.link import read_link
from regplane.components.engine.settings.shared import MAX_STEPS
from regplane.regression.errors import InputError

MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class Lesson:
    # Format 2 adds `when` and `cases` to a step.
    format: Literal[1, 2]
    title: Annotated[str, Length(200)]
    steps: Annotated[list[Step], Length(MAX_STEPS, least=1)]

    def as_saved(self) -> dict[str, Any]:
        later = ("when", "cases") if self.format == 1 else ()

        def given(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            return {name: value for name, value in pairs if value is not None and name not in later}

        return asdict(self, dict_factory=given)


def read_lesson(content: bytes) -> Lesson:
    if len(content) > MAX_BYTES:
        raise InputError(f"A lesson file can be at most {MAX_BYTES // 10**6} MB.")
    try:
        lesson = read_record(Lesson, content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError("This is not a lesson file: it must be text saved as UTF-8.") from error
    except InputError as error:
        raise InputError(f"This is not a lesson file. {error}") from error
    for number, step in enumerate(lesson.steps, 1):
        if problems := read_link(step.link, SETTINGS)[1]:
            raise InputError(f"In step {number}, {problems[0].worded('is wrong')}")
        try:
            _check_conditions(step, lesson.format)
        except InputError as error:
            raise InputError(f"In step {number}, {error}") from error
    return lesson


def _check_conditions(step: Step, format: int) -> None:
    if format == 1 and (step.when or step.cases):
        raise InputError("“when” and “cases” need a lesson of format 2.")
    for text in (*step.when, *(text for case in step.cases for text in case.when)):
        read_condition(text)
