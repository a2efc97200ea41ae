"""The table with the fit's own columns added."""

from dataclasses import replace

import numpy as np

from components.stage import Stage
from regression.table import Column, Floats, Table

FILENAME = "regplane-data.csv"


def with_results(stage: Stage) -> Table:
    """Every row stays. The last column, in_fit, is 1 for the rows that the fit used."""
    fit, columns = stage.fit, dict(stage.table.columns)

    def add(name: str, values: Floats | float, otherwise: float = np.nan) -> None:
        while name in columns:
            name += "_"
        full = np.full(len(stage.table), otherwise)
        full[stage.regression.rows] = values
        columns[name] = Column(name, full)

    fitted = fit.x @ stage.plane.coefficients if stage.plane else fit.fitted
    # A transformed response has another scale than its column, so the names say which.
    scale = f" {stage.response.label}" if stage.response.transform else ""
    add(f"fitted{scale}", fitted)
    add(f"residual{scale}", fit.y - fitted if stage.plane else fit.residuals)
    if stage.plane:
        add("distance", stage.plane.distances)
    if stage.moves:
        add(
            "moved",
            1.0 * (np.isin(stage.regression.rows + 1, [row for row, _ in stage.moves])),
            otherwise=0,
        )
    add("in_fit", 1, otherwise=0)
    # Names that a column already holds need not be written twice.
    first = next(iter(columns.values()))
    repeated = len(first.levels) == len(stage.table)
    return replace(
        stage.table, columns=columns, row_names=() if repeated else stage.table.row_names
    )
