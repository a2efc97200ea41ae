"""A file as a source of tables."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from components.caching import CACHES
from components.scenario.reading import OF_FILE, column_choices, reading_choices
from components.scenario.scenario import Scenario
from components.sources.source import Source
from components.turns import reading
from regression.reading import Sheet, read_file, read_sheet
from regression.reading.choices import ColumnChoices
from regression.table import Table


def file_source(
    key: str,
    filename: str,
    content: Callable[[], bytes],
    finish: Callable[[Table], Table] = lambda table: table,
    size: int = 0,
    **details: Any,
) -> Source:
    def sheet(scenario: Scenario) -> Sheet:
        choices = {setting.key: scenario[setting] for setting in OF_FILE}

        def read() -> Sheet:
            with reading(size):
                return read_sheet(content(), filename, **choices)

        return CACHES.data(("sheet", key, *choices.values()), read, key)

    def load(scenario: Scenario) -> Table:
        def interpret() -> Table:
            cells = sheet(scenario)
            asked = {name: column_choices(scenario, name) for name in cells.places}
            changed = {name: own for name, own in asked.items() if own != ColumnChoices()}
            with reading(size):
                return finish(cells.table(choices=changed))

        return CACHES.data(("table", key, reading_choices(scenario)), interpret, key)

    return Source(key, load=load, sheet=sheet, **{"title": filename, **details})


def local_file(path: Path) -> Source:
    """The key comes from the content, so links outlive a restart and cannot be guessed."""
    content = read_file(path)
    key = f"file-{hashlib.sha256(content).hexdigest()[:32]}"
    return file_source(key, path.name, lambda: content, size=len(content))


def require_table(source: Source, scenario: Scenario) -> None:
    """For a file that is being opened for the first time. One already stored always opens."""
    if source.sheet:
        source.sheet(scenario).require_table()
