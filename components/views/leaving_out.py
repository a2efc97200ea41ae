"""The buttons that leave rows out of the fit and bring them back."""

from markupsafe import Markup

from components.display import widgets
from components.display.markup import NOTHING
from components.opening import Opened
from components.scenario.settings import OMIT


def leave_out_button(opened: Opened, row: int) -> Markup:
    """`row` counts from 1."""
    omitted = {int(number) for number in opened.scenario[OMIT]}
    toggled = ",".join(map(str, sorted(omitted ^ {row}))) or None
    verb = "Bring back" if row in omitted else "Leave out"
    return widgets.button(verb, {OMIT.key: toggled, "move.": None})


def bring_all_back(opened: Opened) -> Markup:
    return widgets.button("Bring all back", {OMIT.key: None}) if opened.omitted else NOTHING
