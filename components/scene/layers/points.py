"""The rows themselves: coloured by group, ringed when selected, and hollow when left out."""

from typing import Any

import numpy as np

from components.display.names import variable_name
from components.display.numbers import digits_to_reach
from components.scenario.kinds import Flag
from components.scenario.settings import SELECT
from components.scene.cloud import Cloud
from components.scene.figure import Figure
from components.scene.layers.layer import Layer
from regression.table import Floats
from regression.tapping import RunNames

HOVER_DIGITS = 4
SYMBOLS = (
    "circle",
    "square",
    "diamond",
    "cross",
    "circle-open",
    "square-open",
    "diamond-open",
)


def dot_size(count: int) -> float:
    return 8 if count <= 150 else 6 if count <= 450 else 4.5


def row_numbers(cloud: Cloud) -> list[tuple[str, Floats]]:
    """What is said of a row, as captions with a value for each drawn row."""
    stage = cloud.stage
    response = variable_name(stage.response, 24)
    numbers = [(response, cloud.observed[2])]
    for axis in cloud.adjusted:
        name = response if axis == 2 else variable_name(stage.axes[axis], 24)
        if axis < 2:
            numbers.append((name, cloud.observed[axis]))
        numbers.append((f"adjusted {name}", cloud.points[axis]))
    return [
        *numbers,
        ("ŷ", cloud.fitted),
        ("distance" if cloud.plane else "residual", cloud.residuals),
    ]


def draw(figure: Figure) -> None:
    stage, cloud = figure.stage, figure.cloud
    size, numbers = dot_size(cloud.points.shape[1]), row_numbers(cloud)
    digits = [digits_to_reach(np.abs(values).max(), stage.fit.sigma) for _, values in numbers]
    names = stage.table.row_names

    def naming(rows: Any) -> dict[str, Any]:
        """A class's rows go by the numbers of their runs."""
        runs = names.numbers[rows.astype(int) - 1] if isinstance(names, RunNames) else None
        return {"rows": rows} if runs is None else {"rows": rows, "runs": runs}

    def draw_rows(name: str, which: Any, colour: str, symbol: str) -> None:
        hover = [
            (caption, values[which], max(needed, HOVER_DIGITS))
            for (caption, values), needed in zip(numbers, digits, strict=True)
        ]
        details = {"hover": hover, **naming(stage.drawn_rows[which])}
        figure.dots(name, cloud.points[:, which], colour, size, symbol=symbol, **details)

    if stage.group is None:
        draw_rows("points", slice(None), "points", SYMBOLS[0])
    for i, level in enumerate(stage.group.levels if stage.group else ()):
        draw_rows(f"points-{i}", cloud.groups == level, f"group-{i}", SYMBOLS[i])

    selected = stage.scenario[SELECT]
    if stage.opened.omitted:
        rows, points = cloud.left_out
        figure.dots("left-out", points, "muted", size + 2, symbol="circle-open", **naming(rows))
        ring(figure, "selected-left-out", points[:, rows == selected])
    if stage.selected is not None:
        ring(figure, "selected", cloud.points[:, stage.drawn_rows == selected])


def ring(figure: Figure, name: str, point: Any) -> None:
    figure.dots(name, point, "ink", 19, symbol="circle-open")


POINTS = Layer(Flag("points", "Points", True), draw)
