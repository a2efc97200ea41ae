"""The fast path. Dash drops an answer once a newer call starts, so frames come by this route."""

from functools import cache
from typing import Annotated

import flask
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from regplane.components.engine.frames import answer
from regplane.components.engine.frames.narration import Step
from regplane.components.hosts.dash.stored_sources import find_source, own_uploads
from regplane.regression.errors import InputError

routes = flask.Blueprint("frames", __name__)
MAX_LINK = 100_000


class Ask(BaseModel):
    link: Annotated[str, Field(max_length=MAX_LINK)] = ""
    # A slider's key and the stops wanted, most urgent first. Without them, the whole screen.
    vary: str = ""
    values: Annotated[list[FiniteFloat], Field(max_length=answer.MAX_FRAMES)] = []
    step: Step | None = None


@routes.post("/api/frames")
def frames() -> flask.Response:
    try:
        ask = Ask.model_validate_json(flask.request.get_data())
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"Bad request, at {first['loc'] or 'its start'}: {first['msg']}."
        ) from error
    find = cache(find_source)  # One look in the database serves all of the frames.
    if ask.vary:
        content = answer.stops(ask.link, ask.vary, ask.values, ask.step, find)
    else:
        content = answer.screen(ask.link, ask.step, find, own_uploads())
    return flask.Response(answer.to_json(content), mimetype="application/json")
