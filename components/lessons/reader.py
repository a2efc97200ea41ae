"""Reading a lesson file, and saying what is wrong with one."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from components.frames.facts import is_fact
from components.frames.registry import SETTINGS
from components.scenario.scenario import read_link
from components.scenario.settings import MAX_STEPS
from regression.errors import InputError

MAX_BYTES = 1_000_000
Prose = Annotated[str, Field(max_length=1000)]


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid")
    link: Annotated[str, Field(max_length=20_000)]
    text: Prose = ""
    question: Prose = ""
    answer: Prose = ""
    # Link keys of the controls that stay in sight when presenting.
    controls: Annotated[list[Prose], Field(max_length=12)] = []


class Lesson(BaseModel):
    model_config = ConfigDict(extra="forbid")
    format: Literal[1]
    title: Annotated[str, Field(max_length=200)]
    steps: Annotated[list[Step], Field(min_length=1, max_length=MAX_STEPS)]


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
    return lesson


def quoted(step: Step) -> list[str]:
    """The facts that a step quotes. Other text in braces is just text."""
    names = re.findall(r"\{(\w+)\}", f"{step.text} {step.question} {step.answer}")
    return [name for name in dict.fromkeys(names) if is_fact(name)]
