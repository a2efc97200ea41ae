"""The table as it was read, and what was left out of the fit."""

import numpy as np
from markupsafe import Markup

from components.display import widgets
from components.display.explain import dropped_rows
from components.display.markup import NOTHING, hint, join, say, tag
from components.display.numbers import cell, count
from components.opening import Opened
from components.scenario.kinds import Whole
from components.scenario.reading import TYPE
from components.scenario.settings import SELECT
from components.scene import draw_scene
from components.stage import Stage
from components.views.decisions import restore_button
from components.views.view import Picture, View
from regression.table import Column, Rows

PAGE = Whole("page", "Page", 1, 1, 10**6)
PAGE_ROWS = 50
MAX_CELLS = 3000


def draw(stage: Stage) -> Picture:
    used = f"The fit uses {stage.fit.n:,} of {count(len(stage.table), 'row')}. "
    dropped = dropped_rows(stage.regression)
    return Picture(draw_scene(stage), say(used, " ".join(dropped)) + panel(stage.opened, stage))


def panel(opened: Opened, stage: Stage | None = None) -> Markup:
    table = opened.table
    notes = [*table.notes, *(c.doubt for c in table.columns.values() if c.doubt)]
    notes += [note for column in table.columns.values() for note in column.notes]
    listed = tag("ul", *(tag("li", note) for note in notes), class_="notes", tabindex="0")
    codes = [restore_button(opened, column) for column in table.columns.values() if column.codes]
    return join(
        [
            listed if notes else NOTHING,
            widgets.buttons(*codes) if codes else NOTHING,
            _page(opened, stage.regression.rows if stage else None),
            hint(opened.source.credit) if opened.source.credit else NOTHING,
        ]
    )


def _page(opened: Opened, used: Rows | None) -> Markup:
    table, scenario = opened.table, opened.scenario
    size = max(5, min(PAGE_ROWS, MAX_CELLS // len(table.columns)))
    pages = max(1, -(-len(table) // size))
    wanted = scenario[PAGE] if PAGE in scenario else (scenario[SELECT] - 1) // size + 1
    page = int(min(max(wanted, 1), pages))
    rows = np.arange((page - 1) * size, min(page * size, len(table)))
    in_use = np.ones(len(rows), dtype=bool)
    if used is not None:
        in_use = used[np.searchsorted(used, rows).clip(max=len(used) - 1)] == rows
    head = tag("tr", tag("th", "Row"), *(_heading(opened, c) for c in table.columns.values()))
    body = [
        _row(opened, row, fits) for row, fits in zip(rows.tolist(), in_use.tolist(), strict=True)
    ]
    grid = tag("table", tag("thead", head), tag("tbody", *body))
    turn = widgets.buttons(
        widgets.button("Previous", {PAGE.key: page - 1}, disabled=page == 1),
        tag("span", f"Page {page:,} of {pages:,}"),
        widgets.button("Next", {PAGE.key: page + 1}, disabled=page == pages),
    )
    return tag("div", grid, class_="table cells", tabindex="0") + (turn if pages > 1 else NOTHING)


def _heading(opened: Opened, column: Column) -> Markup:
    name = tag("span", column.name, title=column.name)
    if not opened.source.sheet:
        return tag("th", name, tag("small", column.kind))
    setting = TYPE.of(column.name, f"Type of {column.name}")
    read_as = (
        "Choose…" if column.doubt else "As read" if setting in opened.scenario else column.kind
    )
    options = {**TYPE.options, "": read_as}
    return tag("th", name, widgets.menu(setting, opened.scenario[setting], options))


def _row(opened: Opened, row: int, fits: bool) -> Markup:
    table, selected = opened.table, row + 1 == opened.scenario[SELECT]
    pick = widgets.button(str(row + 1), {SELECT.key: None if selected else row + 1, "move.": None})
    cells = [tag("td", cell(column, column.values[row])) for column in table.columns.values()]
    style = " ".join(["selected"] * selected + ["unused"] * (not fits))
    return tag("tr", tag("th", pick), *cells, class_=style or None)


VIEW = View("data", "Data", "What was read?", draw, (PAGE,), without_fit=panel)
