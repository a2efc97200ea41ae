"""Whether the database works, for the console and for /healthz."""

import logging
import sqlite3
import threading
import time
from pathlib import Path

from regplane.components.hosts.dash.storage import trouble
from regplane.components.hosts.dash.storage.database import Database, StorageError

PATIENCE_SECONDS = 3
REPEAT_SECONDS = 60


class Health:
    def __init__(self, directory: Path) -> None:
        self.database = Database(directory, self._report)
        self._checking = threading.Lock()
        # Reading every page is slow, so it is done once, and again only after a sign of damage.
        self._known_sound = False
        self._last_said: dict[str, float] = {}

    def problem(self) -> StorageError | None:
        try:
            self._check()
        except StorageError as error:
            return error
        return None

    def _check(self) -> None:
        db = self.database
        with db.explaining():
            if not db.path.exists():
                return
        with db.writing(PATIENCE_SECONDS) as sql:
            sql.execute("SELECT (SELECT count(*) FROM uploads), (SELECT count(*) FROM rooms)")
            if trouble.is_disk_full(db.path):
                raise StorageError(trouble.DISK_FULL, db.path)
        with self._checking:
            if not self._known_sound:
                with db.reading() as sql:
                    require_sound(sql, db.path)
                self._known_sound = True

    def _report(self, error: StorageError) -> None:
        if error.kind == trouble.DAMAGED:
            self._known_sound = False
        now = time.monotonic()
        if now >= self._last_said.get(error.kind, -REPEAT_SECONDS) + REPEAT_SECONDS:
            self._last_said[error.kind] = now
            logging.getLogger("regplane").error("%s Built-in data sets work.", error.with_path)


def require_sound(sql: sqlite3.Connection, file: Path) -> None:
    if sql.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise StorageError(trouble.DAMAGED, file, "it fails SQLite’s integrity check")
