"""Sources that live on the server: uploads, class rooms, and the file named on the command line."""

from flask import current_app

from components.classroom import room_table
from components.opening import built_in
from components.sources.files import file_source
from components.sources.simulated import RUNS_MODEL, TIME_MODEL
from components.sources.source import Source
from components.storage import database, uploads
from components.storage.owners import owner
from regression.errors import InputError

UPLOAD = "upload-"


def find_source(key: str) -> Source:
    """Asks the database every time, so that a deletion takes effect in every worker at once."""
    served: Source | None = current_app.config["FILE"]
    if served and key == served.key:
        return served
    if key.startswith(UPLOAD):
        return _upload(key)
    if key.startswith("file-"):
        raise InputError("that file is not being served; run regplane with its name again")
    if room := room_table(key):
        opening = RUNS_MODEL if key.endswith("-runs") else TIME_MODEL
        return Source(
            key,
            room.title,
            lambda _: room.load(),
            opening=opening,
            version=room.version,
            growing=True,
        )
    return built_in(key)


def own_uploads() -> dict[str, str]:
    return {UPLOAD + id: name for id, name in uploads.listed(database.current(), owner())}


def _upload(key: str) -> Source:
    db, id = database.current(), key.removeprefix(UPLOAD)
    filename = uploads.filename(db, id)
    if filename is None:
        raise InputError("this upload is not on the server; its owner may have deleted it")
    return file_source(key, filename, lambda: uploads.content(db, id))
