"""The rows themselves: coloured by group, ringed when selected, and hollow when left out."""

from typing import Any

from components.display.names import variable_name
from components.scenario.kinds import Flag
from components.scenario.settings import SELECT
from components.scene.figure import Figure
from components.scene.layers.layer import Layer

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


def draw(figure: Figure) -> None:
    stage, cloud = figure.stage, figure.cloud
    size = dot_size(cloud.points.shape[1])
    hover = [(variable_name(stage.response, 24), cloud.observed[2]), ("ŷ", cloud.fitted)]
    hover.append(("distance" if cloud.plane else "residual", cloud.residuals))

    def draw_rows(name: str, which: Any, colour: str, symbol: str) -> None:
        details = [(caption, values[which]) for caption, values in hover]
        points, rows = cloud.points[:, which], stage.drawn_rows[which]
        figure.dots(name, points, colour, size, symbol=symbol, rows=rows, hover=details)

    if stage.group is None:
        draw_rows("points", slice(None), "points", SYMBOLS[0])
    for i, level in enumerate(stage.group.levels if stage.group else ()):
        draw_rows(f"points-{i}", cloud.groups == level, f"group-{i}", SYMBOLS[i])

    selected = stage.scenario[SELECT]
    if stage.opened.omitted:
        rows, points = cloud.left_out
        figure.dots("left-out", points, "muted", size + 2, symbol="circle-open", rows=rows)
        _ring(figure, "selected-left-out", points[:, rows == selected])
    if stage.selected is not None:
        _ring(figure, "selected", cloud.points[:, stage.drawn_rows == selected])


def _ring(figure: Figure, name: str, point: Any) -> None:
    figure.dots(name, point, "ink", 19, symbol="circle-open")


POINTS = Layer(Flag("points", "Points", True), draw)
