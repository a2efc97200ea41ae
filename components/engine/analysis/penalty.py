"""The surface that a link's `ridge` or `lasso` asks for."""

from typing import TYPE_CHECKING

from regplane.components.engine.settings.comparing import LASSO, RIDGE
from regplane.components.engine.settings.kinds import Number, exact
from regplane.components.engine.settings.problems import Problem
from regplane.regression.estimators.logistic_shrinkage import LogisticShrinkage
from regplane.regression.estimators.shrinkage import Penalty, Shrinkage
from regplane.regression.surface import Surface

if TYPE_CHECKING:
    from regplane.components.engine.analysis.analysis import Analysis

PENALTIES: dict[Penalty, Number] = {"ridge": RIDGE, "lasso": LASSO}


def shrinkage_of(analysis: "Analysis", method: Penalty) -> Shrinkage:
    kind = LogisticShrinkage if analysis.fit.family == "logistic" else Shrinkage
    return analysis.remember(method, lambda: kind(analysis.regression, method))


def penalty_obstacle(analysis: "Analysis") -> str:
    """A clause that says why this model cannot be shrunk, if it cannot."""
    if analysis.distance != "vertical":
        return "ridge and the lasso need vertical distances"
    if len(analysis.design.terms) == analysis.fit.first_slope:
        return "this model has no slope to shrink"
    if analysis.fit.family == "logistic" and not analysis.fit.sst:
        return "every row has the same outcome, so there is nothing to shrink"
    return ""


def penalised(analysis: "Analysis") -> Surface | None:
    """A penalty that cannot be applied is added to the analysis's problems."""
    surface = None
    for method, setting in PENALTIES.items():
        if not (penalty := analysis.link[setting]):
            continue
        cause = "choose ridge or the lasso, not both" if surface else penalty_obstacle(analysis)
        if cause:
            analysis.problems.append(Problem(cause, setting.key, exact(penalty)))
        else:
            surface = shrinkage_of(analysis, method).surface(penalty)
    return surface
