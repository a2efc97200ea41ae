"""What the reader decided about a file, beside the fit, with the means to reverse it."""

from markupsafe import Markup

from components.display import widgets
from components.display.markup import NOTHING, join, say
from components.display.names import listing
from components.display.numbers import plain
from components.opening import Opened
from components.scenario.reading import KEEP_CODES, SHEET
from regression.table import Column


def decisions(opened: Opened) -> Markup:
    """Shown in every view, whether or not anything could be fitted."""
    model = opened.model
    columns = [opened.table[name] for name in (model.response, *model.predictors)]
    notes = [say(note) for column in columns for note in column.notes]
    return join(notes) + join(restore_button(opened, c) for c in columns if c.codes)


def restore_button(opened: Opened, column: Column) -> Markup:
    kept, codes = set(opened.scenario[KEEP_CODES]), listing([plain(c) for c in column.codes])
    verb = "Leave out" if column.name in kept else "Restore"
    changes = {KEEP_CODES.key: sorted(kept ^ {column.name}) or None, "axes": None}
    return widgets.button(f"{verb} {codes} in {column.name}", changes)


def sheet_menu(opened: Opened) -> Markup:
    sheet = opened.source.sheet(opened.scenario) if opened.source.sheet else None
    if sheet is None or len(sheet.sheet_names) < 2:
        return NOTHING
    return widgets.select(SHEET, sheet.name, {name: name for name in sheet.sheet_names})
