"""What is drawn in 3D. The browser receives finished geometry inside the cube from −1 to 1."""

from collections.abc import Collection, Sequence

from components.scene.box import fit_box
from components.scene.cloud import Cloud
from components.scene.figure import Figure
from components.scene.layers import LAYERS, Layer
from components.stage import Stage
from regression.table import Floats


def draw_scene(
    stage: Stage,
    coefficients: Floats | None = None,
    *,
    colour: str = "plane",
    skip: Collection[Layer] = (),
    include: Sequence[Sequence[float]] = (),
) -> Figure:
    """The layers that are switched on, for the stage's own fit or for other coefficients.

    The axes make room for the points in `include`.
    """
    cloud = Cloud(stage, coefficients)
    figure = Figure(cloud, fit_box(cloud, include), colour)
    for layer in LAYERS:
        wanted = stage.scenario[layer.switch] and layer not in skip
        if wanted and layer.applies(stage) and not layer.obstacle(stage):
            layer.draw(figure)
    return figure
