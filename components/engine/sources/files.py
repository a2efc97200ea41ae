"""A file as a source of tables."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from regplane.components.engine.caching.cache import CACHES
from regplane.components.engine.caching.turns import reading
from regplane.components.engine.settings.link import Link
from regplane.components.engine.settings.reading import OF_FILE, column_choices, reading_choices
from regplane.components.engine.sources.source import Source
from regplane.regression.reading import Sheet, read_file, read_sheet
from regplane.regression.reading.choices import ColumnChoices
from regplane.regression.table import Table


def file_source(
    key: str,
    filename: str,
    content: Callable[[], bytes],
    finish: Callable[[Table], Table] = lambda table: table,
    size: int = 0,
    **details: Any,
) -> Source:
    def sheet(link: Link) -> Sheet:
        choices = {setting.key: link[setting] for setting in OF_FILE}

        def read() -> Sheet:
            with reading(size):
                return read_sheet(content(), filename, **choices)

        return CACHES.data(("sheet", key, *choices.values()), read, key)

    def load(link: Link) -> Table:
        def interpret() -> Table:
            cells = sheet(link)
            asked = {name: column_choices(link, name) for name in cells.places}
            changed = {name: own for name, own in asked.items() if own != ColumnChoices()}
            with reading(size):
                return finish(cells.table(choices=changed))

        return CACHES.data(("table", key, reading_choices(link)), interpret, key)

    return Source(key, load=load, sheet=sheet, **{"title": filename, **details})


def local_file(path: Path) -> Source:
    """The key comes from the content, so links outlive a restart and cannot be guessed."""
    content = read_file(path)
    key = f"file-{hashlib.sha256(content).hexdigest()[:32]}"
    return file_source(key, path.name, lambda: content, size=len(content))


def require_table(source: Source, link: Link) -> None:
    """For a file that is being opened for the first time. One already stored always opens."""
    if source.sheet:
        source.sheet(link).require_table()
