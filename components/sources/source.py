"""Where a table comes from."""

import hashlib
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from components.caching import Cache, byte_cache
from components.scenario.kinds import Setting
from components.scenario.scenario import Scenario
from components.scenario.settings import KEEP_CODES, SHEET, TYPE
from regression.reading import Sheet, read_file, read_sheet
from regression.table import Table

_sheets: Cache[Sheet] = byte_cache(600)
_tables: Cache[Table] = byte_cache(400)


@dataclass(frozen=True, eq=False)
class Source:
    key: str
    title: str
    load: Callable[[Scenario], Table]
    group: str = "Yours"
    question: str = ""
    credit: str = ""
    # Values for link keys that the link leaves out.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    # The opening model, for a link that names no predictors. Without one, a model is suggested.
    opening: Mapping[str, Any] = field(default_factory=dict)
    # A simulation's own settings, and R statements that draw its table as `d`.
    settings: tuple[Setting[Any], ...] = ()
    r_code: Callable[[Scenario], str] | None = None
    # For a file: the cells of the chosen sheet.
    sheet: Callable[[Scenario], Sheet] | None = None
    # Changes whenever the data behind the key do.
    version: Hashable = 0
    # Whether rows are still arriving, so that too few of them is no fault.
    growing: bool = False

    def identity(self, scenario: Scenario) -> Hashable:
        """Equal for two scenarios only if they load the same table."""
        reading = _reading(scenario) if self.sheet else ()
        return self.key, self.version, reading, *[scenario[setting] for setting in self.settings]


def file_source(
    key: str,
    filename: str,
    content: Callable[[], bytes],
    finish: Callable[[Table], Table] = lambda table: table,
    **details: Any,
) -> Source:
    def sheet(scenario: Scenario) -> Sheet:
        name = scenario[SHEET] or None
        return _sheets((key, name), lambda: read_sheet(content(), filename, name))

    def load(scenario: Scenario) -> Table:
        def interpret() -> Table:
            cells = sheet(scenario)
            known = cells.table().columns
            kinds = {name: k for name, k in scenario.family(TYPE).items() if k and name in known}
            return finish(cells.table(kinds, [c for c in scenario[KEEP_CODES] if c in known]))

        return _tables((key, _reading(scenario)), interpret)

    return Source(key, load=load, sheet=sheet, **{"title": filename, **details})


def local_file(path: Path) -> Source:
    """The key comes from the content, so links outlive a restart and cannot be guessed."""
    content = read_file(path)
    key = f"file-{hashlib.sha256(content).hexdigest()[:32]}"
    return file_source(key, path.name, lambda: content)


def _reading(scenario: Scenario) -> Hashable:
    return scenario[SHEET], tuple(scenario.family(TYPE).items()), scenario[KEEP_CODES]
