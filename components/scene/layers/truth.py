"""The surface that a simulation's points are scattered about."""

import numpy as np

from components.display.names import listing, pretty
from components.scenario.kinds import Flag
from components.scene.figure import Figure
from components.scene.layers.layer import Layer
from components.stage import Stage
from regression.simulations import true_mean, variables_of


def obstacle(stage: Stage) -> str:
    truth = stage.table.truth[stage.response.label]
    needed = {name for term, weight in truth.items() if weight for name in variables_of(term)}
    if missing := sorted(needed - stage.design.predictors.keys()):
        return f"Add {listing([pretty(name) for name in missing])} to the predictors to see it."
    return ""


def draw(figure: Figure) -> None:
    stage, sheet = figure.stage, figure.grid_for(curved=True)
    truth = stage.table.truth[stage.response.label]
    with np.errstate(all="ignore"):
        heights = true_mean(truth, figure.cloud.values_at(sheet.values))
    nodes = sheet.lifted(np.broadcast_to(heights, sheet.places.shape[1]))
    figure.surface("truth", nodes, "truth", 0.12, sheet)
    figure.name_surface("true mean", nodes, "truth", sheet)


def is_known(stage: Stage) -> bool:
    return stage.response.label in stage.table.truth


TRUTH = Layer(Flag("truth", "True mean", False), draw, is_known, obstacle)
