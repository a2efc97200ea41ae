"""The segments from the points to the surface, and the fitted points at their feet."""

from regplane.components.engine.scene.layers.layer import Layer
from regplane.components.engine.scene.layers.points import dot_size
from regplane.components.engine.scene.scatter import Scatter
from regplane.components.engine.settings.kinds import Flag


def draw_segments(scatter: Scatter) -> None:
    cloud = scatter.cloud
    colour, width = ("points", 1.1) if cloud.points.shape[1] <= 150 else ("points-faint", 0.6)
    scatter.lines(
        "residuals",
        cloud.points,
        cloud.feet,
        "edge" if scatter.analysis.arranged.group else colour,
        width,
    )


def draw_feet(scatter: Scatter) -> None:
    feet = scatter.cloud.feet
    scatter.dots("fitted", feet, scatter.colour, 0.8 * dot_size(feet.shape[1]), symbol="diamond")


RESIDUALS = Layer(Flag("residuals", "Residuals", True), draw_segments)
FITTED = Layer(Flag("fitted", "Fitted points", False), draw_feet)
