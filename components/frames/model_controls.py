"""The controls under Model: transforms, squares, interactions, the intercept and the axes."""

import numpy as np
from markupsafe import Markup

from components.display import widgets
from components.display.markup import NOTHING, join, tag
from components.display.names import listing, short_name
from components.opening import Opened, pairs
from components.scenario import settings as s
from components.stage import Stage
from regression.design import Variable

MAX_PAIRED = 8
# Beyond this, the exponential is too large to fit.
MAX_EXPONENT = 230


def model_controls(opened: Opened, stage: Stage | None) -> Markup:
    scenario, table = opened.scenario, opened.table
    predictors = scenario[s.PREDICTORS]
    numeric = [name for name in predictors if table[name].kind != "category"]
    parts = [
        *(_transform(opened, name) for name in (scenario[s.RESPONSE], *numeric)),
        _squares(opened, stage, numeric),
        _interactions(opened),
        widgets.widget(s.INTERCEPT, scenario),
        widgets.widget(s.CLUSTERED, scenario) if table.cluster else NOTHING,
        _axes(stage) if stage and len(predictors) > 1 else NOTHING,
    ]
    return tag("details", tag("summary", "Model"), *parts, id="model")


def _name(opened: Opened, name: str, length: int = 80) -> str:
    return short_name(name, tuple(opened.table.columns), length)


def _transform(opened: Opened, name: str) -> Markup:
    setting = s.TRANSFORM.of(name, f"Use {_name(opened, name)}")
    largest = np.fmax.reduce(opened.table[name].values, initial=-np.inf)
    barred = {}
    if -np.inf < largest <= 0:
        barred["log"] = "A log needs values above zero."
    if largest > MAX_EXPONENT:
        barred["exp"] = "These values are too large for exp."
    return widgets.select(setting, opened.scenario[setting], setting.options, barred)


def _squares(opened: Opened, stage: Stage | None, numeric: list[str]) -> Markup:
    if not numeric:
        return NOTHING
    chosen = opened.scenario[s.SQUARES]
    options = {name: f"{_name(opened, name, 32)}²" for name in numeric}
    variables = [stage.design.predictors[name] for name in numeric] if stage else []
    few = [v.name for v in variables if v.name not in chosen and _has_two_values_at_most(v)]
    names = listing([_name(opened, name, 32) for name in few])
    barred = dict.fromkeys(few, f"A square needs three different values of {names}.")
    return widgets.chips(s.SQUARES, chosen, options, barred=barred)


def _has_two_values_at_most(variable: Variable) -> bool:
    low, high = variable.extent
    return not ((low < variable.values) & (variable.values < high)).any()


def _interactions(opened: Opened) -> Markup:
    predictors, chosen = opened.scenario[s.PREDICTORS], opened.scenario[s.INTERACTIONS]
    products = {
        key: " · ".join(_name(opened, name, 32) for name in pair)
        for key, pair in pairs(predictors).items()
        if pair[1] in predictors[:MAX_PAIRED] or key in chosen
    }
    return widgets.chips(s.INTERACTIONS, chosen, products) if products else NOTHING


def _axes(stage: Stage) -> Markup:
    names = {name: _name(stage.opened, name) for name in stage.design.predictors}
    return join(
        widgets.select(s.ON_AXIS.of(str(number), f"Axis {number}"), variable.name, names)
        for number, variable in enumerate(stage.axes, 1)
    )
