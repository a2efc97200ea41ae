"""Where a table comes from."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from regplane.components.engine.settings.kinds import Setting
from regplane.components.engine.settings.link import Link
from regplane.components.engine.settings.reading import reading_choices
from regplane.regression.reading import Sheet
from regplane.regression.table import Table
from regplane.regression.tapping import RunNames


@dataclass(frozen=True, eq=False)
class Source:
    key: str
    title: str
    load: Callable[[Link], Table]
    group: str = "Yours"
    question: str = ""
    credit: str = ""
    # Values for link keys that the link leaves out.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    # The opening model, for a link that names no predictors. Without one, a model is suggested.
    first_model: Mapping[str, Any] = field(default_factory=dict)
    # A simulation's own settings, and R statements that draw its table as `d`.
    settings: tuple[Setting[Any], ...] = ()
    r_code: Callable[[Link], str] | None = None
    # For a file: the cells of the chosen sheet.
    sheet: Callable[[Link], Sheet] | None = None
    # Changes whenever the data behind the key do.
    version: Hashable = 0
    # Whether rows are still arriving, so that too few of them is no fault.
    growing: bool = False
    # A class room's id. A room stores which runs are left out, so a link's `omit` does not apply.
    room: str = ""

    def identity(self, link: Link) -> Hashable:
        """Equal for two links only if they load the same table."""
        reading = reading_choices(link) if self.sheet else ()
        return self.key, self.version, reading, *[link[setting] for setting in self.settings]

    def left_out(self, table: Table) -> tuple[int, ...]:
        """Positions, counted from 0, of the rows whose runs the room has left out."""
        names = table.row_names
        return tuple(names.left_out.nonzero()[0].tolist()) if isinstance(names, RunNames) else ()
