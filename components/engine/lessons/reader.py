"""Reading a lesson file, and saying what is wrong with one."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from regplane.components.engine.frames.conditions import read_condition
from regplane.components.engine.frames.narration import Step
from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.engine.settings.link import read_link
from regplane.components.engine.settings.shared import MAX_STEPS
from regplane.regression.errors import InputError

MAX_BYTES = 1_000_000


class Lesson(BaseModel):
    model_config = ConfigDict(extra="forbid")
    # Format 2 adds `when` and `cases` to a step.
    format: Literal[1, 2]
    title: Annotated[str, Field(max_length=200)]
    steps: Annotated[list[Step], Field(min_length=1, max_length=MAX_STEPS)]

    def as_saved(self) -> dict[str, Any]:
        later = {"steps": {"__all__": {"when", "cases"}}} if self.format == 1 else None
        return self.model_dump(exclude=later, exclude_none=True)


def read_lesson(content: bytes) -> Lesson:
    if len(content) > MAX_BYTES:
        raise InputError(f"A lesson file can be at most {MAX_BYTES // 10**6} MB.")
    try:
        lesson = Lesson.model_validate_json(content.decode("utf-8-sig", errors="strict"))
    except UnicodeDecodeError as error:
        raise InputError("This is not a lesson file: it must be text saved as UTF-8.") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(p + 1 if isinstance(p, int) else p)[:40] for p in first["loc"])
        raise InputError(
            f"This is not a lesson file. {place}{': ' * bool(place)}{first['msg']}."
        ) from error
    for number, step in enumerate(lesson.steps, 1):
        if problems := read_link(step.link, SETTINGS)[1]:
            raise InputError(f"In step {number}, {problems[0].replace('was ignored', 'is wrong')}")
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
