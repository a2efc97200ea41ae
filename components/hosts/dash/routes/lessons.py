"""Lessons for the browser to step through: a built-in one, or a checked copy of the user's file."""

from typing import Any

import flask

from regplane.components.engine import lessons
from regplane.components.engine.lessons.reader import read_lesson

routes = flask.Blueprint("lessons", __name__)


@routes.get("/api/lessons/<name>")
def built_in(name: str) -> dict[str, Any]:
    if name not in lessons.NAMES:
        flask.abort(404, f"The lessons are {', '.join(lessons.NAMES)}.")
    return _checked(lessons.shipped(name))


@routes.post("/api/lessons")
def own() -> dict[str, Any]:
    return _checked(flask.request.get_data())


def _checked(content: bytes) -> dict[str, Any]:
    return read_lesson(content).as_saved()
