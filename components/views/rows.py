"""Rows in the panel: as clickable dots, and by name."""

from components.display.chart import Chart
from components.display.names import shorten
from components.stage import Stage
from regression.table import Floats, Table
from regression.tapping import RunNames


def plot_rows(chart: Chart, stage: Stage, x: Floats, y: Floats, marked: int | None = None) -> None:
    """`x` and `y` have a value for each drawn row. The selected or `marked` row gets a ring."""
    chart.dots(x, y, "points small" if len(x) > 150 else "points", stage.drawn_rows)
    position = marked if stage.selected is None else stage.selected
    if position is not None:
        chosen = stage.drawn_rows == stage.regression.rows[position] + 1
        chart.dots(x[chosen], y[chosen], "ring")
        chart.dots(x[chosen], y[chosen], "points lit")


def row_name(table: Table, row: int) -> str:
    """`row` counts from 1."""
    if isinstance(table.row_names, RunNames):
        return table.row_names[row - 1]
    name = table.row_names[row - 1] if len(table.row_names) else ""
    return f"row {row} ({shorten(name, 24)})" if name and name != str(row) else f"row {row}"
