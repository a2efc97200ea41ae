"""Reading a lesson file, and saying what is wrong with one."""

from base64 import b64decode
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, Literal

from regplane.components.engine.frames.conditions import read_condition
from regplane.components.engine.frames.narration import Step
from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.engine.records import Length, read_record
from regplane.components.engine.settings.link import read_link
from regplane.components.engine.settings.shared import MAX_STEPS
from regplane.regression.errors import InputError

MAX_TEXT_BYTES = 1_000_000
MAX_TABLE_BYTES = 15_000_000
# Base64 writes three bytes as four.
MAX_BYTES = MAX_TEXT_BYTES + MAX_TABLE_BYTES * 4 // 3
MAX_TABLES = 50


@dataclass(frozen=True)
class CarriedTable:
    # What the steps' links call it.
    data: Annotated[str, Length(300)]
    filename: Annotated[str, Length(300, least=1)]
    base64: str

    def content(self) -> bytes:
        try:
            return b64decode(self.base64, validate=True)
        except ValueError as error:
            raise InputError(f"Its table “{self.filename}” is damaged.") from error


@dataclass(frozen=True)
class Lesson:
    # Format 2 adds `when` and `cases` to a step, and format 3 adds `tables`.
    format: Literal[1, 2, 3]
    title: Annotated[str, Length(200)]
    steps: Annotated[list[Step], Length(MAX_STEPS, least=1)]
    tables: Annotated[list[CarriedTable], Length(MAX_TABLES)] = field(default_factory=list)

    def as_saved(self) -> dict[str, Any]:
        later: tuple[str, ...] = ("when", "cases") if self.format == 1 else ()
        later += () if self.tables else ("tables",)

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
    if len(content) - sum(len(table.base64) for table in lesson.tables) > MAX_TEXT_BYTES:
        raise InputError(
            f"Without its tables, a lesson can be at most {MAX_TEXT_BYTES // 10**6} MB."
        )
    if lesson.tables and lesson.format < 3:
        raise InputError("“tables” needs a lesson of format 3.")
    for table in lesson.tables:
        table.content()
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
