"""Rows in the panel: as clickable dots, and by name."""

from components.display.chart import Chart
from components.display.names import shorten
from components.scenario.settings import SELECT
from components.stage import Stage
from regression.table import Floats, Table


def plot_rows(chart: Chart, stage: Stage, x: Floats, y: Floats) -> None:
    """`x` and `y` have one value for each drawn row."""
    chart.dots(x, y, "points small" if len(x) > 150 else "points", stage.drawn_rows)
    if stage.selected is not None:
        chosen = stage.drawn_rows == stage.scenario[SELECT]
        chart.dots(x[chosen], y[chosen], "ring")
        chart.dots(x[chosen], y[chosen], "points lit")


def row_name(table: Table, row: int) -> str:
    """`row` counts from 1."""
    name = table.row_names[row - 1] if len(table.row_names) else ""
    return f"row {row} ({shorten(name, 24)})" if name and name != str(row) else f"row {row}"
