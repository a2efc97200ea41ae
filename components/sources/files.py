"""A file as a source of tables."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from components.caching import CACHES
from components.scenario.reading import KEEP_CODES, SHEET, TYPE, reading_choices
from components.scenario.scenario import Scenario
from components.sources.source import Source
from components.turns import reading
from regression.reading import Sheet, read_file, read_sheet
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
        name = scenario[SHEET] or None

        def read() -> Sheet:
            with reading(size):
                return read_sheet(content(), filename, name)

        return CACHES.data(("sheet", key, name), read, key)

    def load(scenario: Scenario) -> Table:
        def interpret() -> Table:
            cells = sheet(scenario)
            known = cells.table().columns
            kinds = {name: k for name, k in scenario.family(TYPE).items() if k and name in known}
            with reading(size):
                return finish(cells.table(kinds, [c for c in scenario[KEEP_CODES] if c in known]))

        return CACHES.data(("table", key, reading_choices(scenario)), interpret, key)

    return Source(key, load=load, sheet=sheet, **{"title": filename, **details})


def local_file(path: Path) -> Source:
    """The key comes from the content, so links outlive a restart and cannot be guessed."""
    content = read_file(path)
    key = f"file-{hashlib.sha256(content).hexdigest()[:32]}"
    return file_source(key, path.name, lambda: content, size=len(content))
