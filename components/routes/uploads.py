"""Taking in a table, and deleting it again."""

import flask
from flask import request

from components.scenario.scenario import Scenario
from components.storage import database, uploads
from components.storage.owners import ensure_owner, owner, require_same_origin
from components.stored_sources import UPLOAD, find_source
from regression.errors import InputError
from regression.reading.limits import MAX_BYTES, check_bytes

routes = flask.Blueprint("uploads", __name__)
routes.before_request(require_same_origin)


@routes.post("/api/uploads")
def upload() -> dict[str, str]:
    """The body is the file itself."""
    check_bytes(request.content_length or 0)
    request.max_content_length = MAX_BYTES
    db, sender = database.current(), ensure_owner()
    id = uploads.save(db, sender, request.args.get("name") or "table.txt", request.get_data())
    try:
        find_source(UPLOAD + id).load(Scenario({}))
    except InputError:
        uploads.delete(db, sender, id)
        raise
    return {"data": UPLOAD + id}


@routes.delete("/api/uploads/<data>")
def delete(data: str) -> dict[str, str]:
    uploads.delete(database.current(), owner(), data.removeprefix(UPLOAD))
    return {"deleted": data}
