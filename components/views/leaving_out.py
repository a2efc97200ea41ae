"""The buttons that leave rows out of the fit and bring them back.

A link lists the rows that are left out. A class room stores that fact itself, for a whole run, so
its buttons name an action for assets/classroom/lecturer.js to send.
"""

from markupsafe import Markup

from components.display import widgets
from components.display.markup import NOTHING, tag
from components.opening import Opened
from components.scenario.settings import OMIT
from regression.tapping import RunNames


def leave_out_button(opened: Opened, row: int) -> Markup:
    """`row` counts from 1."""
    omitted = {position + 1 for position in opened.omitted}
    verb = "Bring back" if row in omitted else "Leave out"
    names = opened.table.row_names
    if opened.source.room and isinstance(names, RunNames):
        run = int(names.numbers[row - 1])
        text = verb if names.seconds is None else f"{verb} run {run}"
        return _room_button(opened, text, "restore" if row in omitted else "leave-out", run)
    toggled = ",".join(map(str, sorted(omitted ^ {row}))) or None
    return widgets.button(verb, {OMIT.key: toggled})


def bring_all_back(opened: Opened) -> Markup:
    if not opened.omitted:
        return NOTHING
    if opened.source.room:
        return _room_button(opened, "Bring all back", "restore-all")
    return widgets.button("Bring all back", {OMIT.key: None})


def _room_button(opened: Opened, text: str, action: str, run: int | None = None) -> Markup:
    path = f"/{opened.source.room}/{action}"
    return tag("button", text, type="button", data_room_action=path, data_run=run)
