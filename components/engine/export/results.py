"""The table with the fit's own columns added."""

from dataclasses import replace

import numpy as np

from regplane.components.engine.analysis.analysis import Analysis
from regplane.regression.table import Column, Floats, Table

FILENAME = "regplane-data.csv"


def with_results(analysis: Analysis) -> Table:
    """Every row stays. The last column, in_fit, is 1 for the rows that the fit used."""
    fit, columns = analysis.fit, dict(analysis.table.columns)

    def add(name: str, values: Floats | float, otherwise: float = np.nan) -> None:
        while name in columns:
            name += "_"
        full = np.full(len(analysis.table), otherwise)
        full[analysis.regression.rows] = values
        columns[name] = Column(name, full)

    fitted = fit.x @ analysis.surface.plane.coefficients if analysis.surface.plane else fit.fitted
    # A transformed response has another scale than its column, so the names say which.
    scale = f" {analysis.response.label}" if analysis.response.transform else ""
    add(f"fitted{scale}", fitted)
    add(f"residual{scale}", fit.y - fitted if analysis.surface.plane else fit.residuals)
    if analysis.surface.plane:
        add("distance", analysis.surface.plane.distances)
    if analysis.moves:
        add(
            "moved",
            1.0 * (np.isin(analysis.regression.rows + 1, [row for row, _ in analysis.moves])),
            otherwise=0,
        )
    add("in_fit", 1, otherwise=0)
    # Names that a column already holds need not be written twice.
    first = next(iter(columns.values()))
    repeated = len(first.levels) == len(analysis.table)
    return replace(
        analysis.table, columns=columns, row_names=() if repeated else analysis.table.row_names
    )
