"""Taking in a table, and deleting it again."""

import contextlib
import shutil
import socket
import tempfile
from collections.abc import Iterator
from typing import IO

import flask
from flask import request

from regplane.components.engine.caching.turns import reading
from regplane.components.engine.settings.link import Link
from regplane.components.engine.sources.file import File
from regplane.components.engine.sources.own import UPLOAD
from regplane.components.hosts.dash.hosting import hosting
from regplane.components.hosts.dash.storage import database, trouble, uploads
from regplane.components.hosts.dash.storage.owners import ensure_owner, owner, require_same_origin
from regplane.components.hosts.dash.stored_sources import delete_upload
from regplane.regression.reading.limits import MAX_BYTES, check_bytes

routes = flask.Blueprint("uploads", __name__)
routes.before_request(require_same_origin)
IN_MEMORY_BYTES = 500_000


@routes.post("/api/uploads")
def upload() -> dict[str, str]:
    """The body is the file itself. It is stored if it is a table and its sender still waits."""
    check_bytes(request.content_length or 0)
    request.max_content_length = MAX_BYTES + 1
    sender, filename = ensure_owner(), request.args.get("name") or "table.txt"
    with _received() as (body, size), reading(size):
        check_bytes(size)
        _require_sender()
        data = body.read()
        file, caches = File(filename, lambda: data, size), hosting().engine.caches
        try:
            file.sheet(Link({}), caches).require_table()
            _require_sender()
            id, is_new = uploads.save(database.current(), sender, filename, data)
        except Exception:
            caches.forget(file.digest)
            raise
    if is_new and _sender_has_left():
        delete_upload(sender, UPLOAD + id)
    return {"data": UPLOAD + id}


@routes.delete("/api/uploads/<data>")
def delete(data: str) -> dict[str, str]:
    delete_upload(owner(), data)
    return {"deleted": data}


@contextlib.contextmanager
def _received() -> Iterator[tuple[IO[bytes], int]]:
    """The whole body and its size, so that a slow sender holds up no one else's reading."""
    if "waitress.client_disconnected" in request.environ:  # waitress has received it already.
        yield request.stream, request.content_length or 0
        return
    with tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES) as body:
        try:
            shutil.copyfileobj(request.stream, body)
            size = body.tell()
            body.seek(0)
        except OSError:
            with contextlib.suppress(OSError):
                body.close()
            flask.abort(503, trouble.NO_ROOM_TO_RECEIVE)
        if size < (request.content_length or 0):
            flask.abort(400, "The file did not arrive whole.")
        yield body, size


def _require_sender() -> None:
    if _sender_has_left():
        flask.abort(400, "The upload was abandoned.")


def _sender_has_left() -> bool:
    if is_disconnected := request.environ.get("waitress.client_disconnected"):
        return is_disconnected()
    if not (connection := request.environ.get("gunicorn.socket")):
        return False
    try:
        return not connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except (BlockingIOError, ValueError):  # Nothing has come, or it is encrypted.
        return False
    except OSError:
        return True
