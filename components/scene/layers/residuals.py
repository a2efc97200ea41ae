"""The segments from the points to the surface, and the fitted points at their feet."""

from components.scenario.kinds import Flag
from components.scene.figure import Figure
from components.scene.layers.layer import Layer
from components.scene.layers.points import dot_size


def draw_segments(figure: Figure) -> None:
    cloud = figure.cloud
    colour, width = ("points", 1.1) if cloud.points.shape[1] <= 150 else ("points-faint", 0.6)
    figure.lines(
        "residuals", cloud.points, cloud.feet, "edge" if figure.stage.group else colour, width
    )


def draw_feet(figure: Figure) -> None:
    feet = figure.cloud.feet
    figure.dots("fitted", feet, figure.colour, 0.8 * dot_size(feet.shape[1]), symbol="diamond")


RESIDUALS = Layer(Flag("residuals", "Residuals", True), draw_segments)
FITTED = Layer(Flag("fitted", "Fitted points", False), draw_feet)
