"""The surface that a simulation's points are scattered about."""

import numpy as np

from components.display.names import pretty
from components.scenario.kinds import Flag
from components.scene.figure import Figure
from components.scene.layers.layer import Layer
from regression.simulations import true_mean


def draw(figure: Figure) -> None:
    stage, sheet = figure.stage, figure.grid_for(curved=True)
    truth = stage.table.truth[stage.response.label]
    try:
        with np.errstate(all="ignore"):
            heights = true_mean(truth, figure.cloud.values_at(sheet.values))
    except KeyError as error:
        missing = pretty(error.args[0])
        figure.captions.append(f"The true mean also depends on {missing}. Add it to see the mean.")
        return
    nodes = sheet.lifted(np.broadcast_to(heights, sheet.places.shape[1]))
    figure.surface("truth", nodes, "truth", 0.12, sheet)
    figure.name_surface("true mean", nodes, "truth", sheet)


TRUTH = Layer(
    Flag("truth", "True mean", False), draw, lambda stage: stage.response.label in stage.table.truth
)
