"""Uploaded files, kept as sent. The id lets anyone read one; only its owner lists or deletes it.

Uploads of identical files share one stored copy, which goes when the last of them is deleted.
"""

import hashlib
import secrets
import sqlite3
import time
from dataclasses import dataclass

from regplane.components.hosts.dash.storage.database import Database
from regplane.regression.errors import InputError

MEGABYTE = 1_000_000
MAX_TOTAL_BYTES = 2000 * MEGABYTE
MAX_UPLOADS = 10_000
MAX_FILENAME_LENGTH = 255


@dataclass(frozen=True)
class Upload:
    id: str
    filename: str
    digest: str
    size: int


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def save(db: Database, owner: str, filename: str, data: bytes) -> tuple[str, bool]:
    """The upload's id, and whether it is new. An owner's same file under the same name is not."""
    if len(filename) > MAX_FILENAME_LENGTH:
        raise InputError(f"The file's name is longer than {MAX_FILENAME_LENGTH} characters.")
    digest = digest_of(data)
    with db.writing() as sql:
        same = "SELECT id FROM uploads WHERE owner = ? AND filename = ? AND digest = ?"
        if row := sql.execute(same, (owner, filename, digest)).fetchone():
            sql.execute("UPDATE uploads SET sent = ? WHERE id = ?", (time.time(), row["id"]))
            return row["id"], False
        held = sql.execute("SELECT 1 FROM contents WHERE digest = ?", (digest,)).fetchone()
        _require_space(sql, owner, filename, 0 if held else len(data))
        if not held:
            sql.execute("INSERT INTO contents VALUES (?, ?, ?)", (digest, len(data), data))
        id = secrets.token_hex(16)
        sql.execute(
            "INSERT INTO uploads (id, owner, filename, digest, sent) VALUES (?, ?, ?, ?, ?)",
            (id, owner, filename, digest, time.time()),
        )
    return id, True


def find(db: Database, id: str) -> Upload | None:
    with db.reading() as sql:
        return _find(sql, id)


def content(db: Database, id: str) -> bytes:
    with db.reading() as sql:
        query = "SELECT content FROM uploads JOIN contents USING (digest) WHERE id = ?"
        row = sql.execute(query, (id,)).fetchone()
    if row is None:
        raise InputError("This upload is no longer on the server; its owner may have deleted it.")
    return row["content"]


def listed(sql: sqlite3.Connection, owner: str | None) -> list[tuple[str, str]]:
    """The ids and file names of an owner's uploads, newest first."""
    query = "SELECT id, filename FROM uploads WHERE owner = ? ORDER BY rowid DESC"
    return [(id, name) for id, name in sql.execute(query, (owner,))]


def delete(db: Database, owner: str | None, id: str) -> str | None:
    """Returns the content's digest, if this was the last upload to have it."""

    def change(sql: sqlite3.Connection) -> str | None:
        upload = _find(sql, id)
        removed = sql.execute("DELETE FROM uploads WHERE id = ? AND owner = ?", (id, owner))
        if not (upload and removed.rowcount):
            raise InputError("This upload is already gone, or was made in another browser.")
        others = sql.execute("SELECT 1 FROM uploads WHERE digest = ?", (upload.digest,)).fetchone()
        return None if others else upload.digest

    return db.delete(change)


def totals(sql: sqlite3.Connection) -> tuple[int, int]:
    """How many uploads there are, and the bytes that they take."""
    query = "SELECT (SELECT count(*) FROM uploads), (SELECT total(size) FROM contents)"
    count, used = sql.execute(query).fetchone()
    return count, int(used)


def _find(sql: sqlite3.Connection, id: str) -> Upload | None:
    query = "SELECT id, filename, digest, size FROM uploads JOIN contents USING (digest)"
    row = sql.execute(f"{query} WHERE id = ?", (id,)).fetchone()
    return Upload(*row) if row else None


def _require_space(sql: sqlite3.Connection, owner: str, filename: str, size: int) -> None:
    count, used = totals(sql)
    if _fits(count, used + size):
        return
    own_count = len(listed(sql, owner))
    only_own = "SELECT digest FROM uploads EXCEPT SELECT digest FROM uploads WHERE owner != ?"
    query = f"SELECT total(size) FROM contents WHERE digest IN ({only_own})"
    (own_bytes,) = sql.execute(query, (owner,)).fetchone()
    can_help = _fits(count - own_count, used - own_bytes + size)
    raise InputError(
        f"There is no room for “{filename}”: this server keeps at most "
        f"{MAX_TOTAL_BYTES // MEGABYTE:,} MB in {MAX_UPLOADS:,} uploads. "
        f"{'Delete some of your own uploads, or ask' if can_help else 'Ask'} whoever runs it to "
        "make room with “regplane storage prune”."
    )


def _fits(other_uploads: int, total_bytes: int) -> bool:
    return other_uploads < MAX_UPLOADS and total_bytes <= MAX_TOTAL_BYTES
