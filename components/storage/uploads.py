"""Uploaded files, kept as sent. The id lets anyone read one; only its owner lists or deletes it."""

import hashlib
import secrets
import sqlite3

from components.storage.database import Database
from regression.errors import InputError

MEGABYTE = 1_000_000
MAX_TOTAL_BYTES = 2000 * MEGABYTE
MAX_UPLOADS = 10_000
MAX_FILENAME_LENGTH = 255


def save(db: Database, owner: str, filename: str, data: bytes) -> str:
    if len(filename) > MAX_FILENAME_LENGTH:
        raise InputError(f"The file's name is longer than {MAX_FILENAME_LENGTH} characters.")
    identity = (owner, filename, hashlib.sha256(data).hexdigest())
    with db.writing() as sql:
        same = "SELECT id FROM uploads WHERE owner = ? AND filename = ? AND digest = ?"
        if row := sql.execute(same, identity).fetchone():
            return row["id"]
        _require_space(sql, filename, len(data))
        id = secrets.token_hex(16)
        sql.execute(
            "INSERT INTO uploads (id, owner, filename, digest, size, content)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            (id, *identity, len(data), data),
        )
    return id


def filename(db: Database, id: str) -> str | None:
    with db.reading() as sql:
        row = sql.execute("SELECT filename FROM uploads WHERE id = ?", (id,)).fetchone()
    return row["filename"] if row else None


def content(db: Database, id: str) -> bytes:
    with db.reading() as sql:
        row = sql.execute("SELECT content FROM uploads WHERE id = ?", (id,)).fetchone()
    if row is None:
        raise InputError("This upload is not on the server. Its owner may have deleted it.")
    return row["content"]


def listed(db: Database, owner: str | None) -> list[tuple[str, str]]:
    """The ids and file names of an owner's uploads, newest first."""
    with db.reading() as sql:
        query = "SELECT id, filename FROM uploads WHERE owner = ? ORDER BY rowid DESC"
        return [(id, name) for id, name in sql.execute(query, (owner,))]


def delete(db: Database, owner: str | None, id: str) -> None:
    with db.writing() as sql:
        if not sql.execute("DELETE FROM uploads WHERE id = ? AND owner = ?", (id, owner)).rowcount:
            raise InputError("This upload is already gone, or was made in another browser.")


def _require_space(sql: sqlite3.Connection, filename: str, size: int) -> None:
    count, used = sql.execute("SELECT count(*), total(size) FROM uploads").fetchone()
    if used + size > MAX_TOTAL_BYTES or count >= MAX_UPLOADS:
        raise InputError(
            f"There is no room for “{filename}”: this server keeps at most "
            f"{MAX_TOTAL_BYTES // MEGABYTE:,} MB in {MAX_UPLOADS:,} uploads. Delete one first."
        )
