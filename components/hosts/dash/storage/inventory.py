"""Everything that is stored, whoever owns it, for the person who looks after the server."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from sqlite3 import Connection
from typing import Literal

from regplane.components.hosts.dash.storage.database import Database


@dataclass(frozen=True)
class Item:
    kind: Literal["upload", "room"]
    # What a link calls an upload, or a room's code.
    handle: str
    name: str
    owner: str
    size: int
    # When an upload was last sent, or a room last had a run.
    time: float


def items(sql: Connection) -> list[Item]:
    """The oldest first."""
    uploads = sql.execute(
        "SELECT 'upload-' || id, filename, owner, size, sent"
        " FROM uploads JOIN contents USING (digest)"
    )
    found = [Item("upload", *row) for row in uploads]
    rooms = sql.execute(
        "SELECT code, settings, owner, size,"
        " coalesce((SELECT max(received) FROM runs WHERE room = rooms.id), created) FROM rooms"
    )
    for code, settings, *rest in rooms:
        found.append(Item("room", code, json.loads(settings)["name"], *rest))
    return sorted(found, key=lambda item: item.time)


def delete(db: Database, chosen: Sequence[Item]) -> int:
    """Returns how many were deleted: one that has been used since it was chosen is kept."""

    def change(sql: Connection, item: Item) -> int:
        if item.kind == "upload":
            query = "DELETE FROM uploads WHERE id = ? AND sent <= ?"
        else:
            later = "SELECT 1 FROM runs WHERE room = rooms.id AND received > ?"
            query = f"DELETE FROM rooms WHERE code = ? AND NOT EXISTS ({later})"
        return sql.execute(query, (item.handle.removeprefix("upload-"), item.time)).rowcount

    # One at a time, so that a running server is never locked out for long.
    return sum(db.delete(partial(change, item=item)) for item in chosen)
