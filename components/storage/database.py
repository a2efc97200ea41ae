"""One SQLite file, shared safely by threads and worker processes.

Each transaction has its own connection, so none crosses a thread or a fork. The journal is
SQLite's default and not a write-ahead log, which would keep copies of deleted rows and does not
work in a home directory on a network drive.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import flask

from components.storage import schema
from regression.errors import InputError

FILENAME = "regplane.sqlite3"
LOCK_WAIT_SECONDS = 15

# Closing any descriptor of a file drops all of a process's POSIX locks on it, so no thread may
# connect while another is creating the file.
_creating = threading.Lock()


class StorageError(InputError):
    """The data directory cannot be used. The input is not at fault, so a retry may succeed."""


class Database:
    def __init__(self, directory: Path) -> None:
        self.path = directory / FILENAME

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A consistent view. Until the first write it is of empty tables, held in memory."""
        with self._transaction("BEGIN", create=False) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """The only writer. Its changes are on disk when the block ends, or none of them are."""
        with self._transaction("BEGIN IMMEDIATE", create=True) as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: str, create: bool) -> Iterator[sqlite3.Connection]:
        try:
            with closing(_connect(self._location(create))) as connection:
                _migrate(connection)
                connection.execute(begin)
                yield connection
                connection.execute("COMMIT")
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # Bugs in the caller, not trouble with the file.
        except (sqlite3.DatabaseError, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise StorageError(f"{FILENAME} in the data directory failed: {reason}.") from error

    def _location(self, create: bool) -> Path | str:
        with _creating:
            if self.path.exists():
                return self.path
            if not create:
                return ":memory:"
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                self.path.touch(mode=0o600, exist_ok=False)
            return self.path


def current() -> Database:
    return flask.current_app.extensions["database"]


def _connect(location: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(location, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
    connection.row_factory = sqlite3.Row
    for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = EXTRA"):
        connection.execute(f"PRAGMA {pragma}")
    return connection


def _migrate(connection: sqlite3.Connection) -> None:
    if _version(connection) == schema.VERSION:
        return
    connection.execute("PRAGMA auto_vacuum = FULL")
    connection.execute("BEGIN IMMEDIATE")
    # Read again under the lock: another worker may have been first.
    for migration in schema.MIGRATIONS[_version(connection) :]:
        for statement in migration:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {schema.VERSION}")
    connection.execute("COMMIT")


def _version(connection: sqlite3.Connection) -> int:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > schema.VERSION:
        raise StorageError(
            f"{FILENAME} was written by a newer regplane (schema {version}; this one reads up to "
            f"{schema.VERSION}). Upgrade regplane, or choose another directory with --data-dir."
        )
    return version
