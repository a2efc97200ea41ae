"""How a refusal reaches a script: its reason, and whether sending the same again can help."""

import flask
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from regplane.components.hosts.dash.storage.database import StorageError
from regplane.regression.errors import InputError

MAX_REQUEST_BYTES = 64_000


class NoSuchRoom(InputError):
    pass


class RoomClosed(InputError):
    pass


class TooMany(InputError):
    pass


STATUS = {NoSuchRoom: 404, RoomClosed: 409, TooMany: 429, StorageError: 503}
PASSING = (RoomClosed, TooMany, StorageError)


def status(error: InputError) -> int:
    return STATUS.get(type(error), 400)


def answer_as_json(blueprint: flask.Blueprint) -> None:
    @blueprint.before_request
    def limit_size() -> None:
        flask.request.max_content_length = MAX_REQUEST_BYTES

    @blueprint.errorhandler(InputError)
    def refused(error: InputError) -> ResponseReturnValue:
        return {"error": str(error), "retry": isinstance(error, PASSING)}, status(error)

    @blueprint.errorhandler(403)
    def forbidden(error: HTTPException) -> ResponseReturnValue:
        return {"error": error.description, "retry": False}, 403

    @blueprint.errorhandler(413)
    def too_large(_: HTTPException) -> ResponseReturnValue:
        reason = f"This is too large: a class room takes at most {MAX_REQUEST_BYTES // 1000} kB."
        return {"error": reason, "retry": False}, 413
