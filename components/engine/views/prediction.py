"""A prediction at chosen values, with its two intervals and their surfaces."""

import math

import numpy as np
from markupsafe import Markup

from regplane.components.engine.analysis import Analysis
from regplane.components.engine.display.markup import join, say, table, tag, tinted
from regplane.components.engine.display.names import own_name, variable_name
from regplane.components.engine.display.numbers import interval, number
from regplane.components.engine.display.terms import explained
from regplane.components.engine.scene import draw_scene
from regplane.components.engine.scene.scatter import Scatter
from regplane.components.engine.settings.kinds import Flag
from regplane.components.engine.views.view import held_values, hold_control
from regplane.regression.errors import InputError
from regplane.regression.model import Prediction

PREDICT = Flag("predict", "Predict at chosen values", False)


def controls(analysis: Analysis) -> Markup:
    variables = analysis.design.predictors.values()
    return join(hold_control(analysis, variable, "{}", pad=0.4) for variable in variables)


def predict(analysis: Analysis) -> Prediction:
    values: dict[str, float | str] = {}
    for name, variable in analysis.design.predictors.items():
        value = analysis.arranged.value_at(variable)
        values[name] = variable.column.levels[int(value)] if variable.categorical else value
    return analysis.regression.predict(values)


def draw(analysis: Analysis) -> tuple[Scatter, Markup]:
    try:
        result = predict(analysis)
    except InputError as error:
        return draw_scene(analysis), tag("p", f"There is no prediction. {error}", class_="notice")
    place = [*(analysis.arranged.value_at(variable) for variable in analysis.arranged.axes), 0.0][
        :2
    ]
    known = not math.isnan(result.interval[0])
    reach = result.interval if known else (result.mean,)
    scatter = draw_scene(analysis, include=[(*place, height) for height in reach])

    def at(height: float) -> np.ndarray:
        return np.array([[place[0]], [place[1]], [height]])

    scatter.dots("prediction", at(result.mean), "ink", 13, symbol="diamond")
    if known:
        scatter.lines("new-row", at(reach[0]), at(reach[-1]), "ink", 2)
        scatter.lines("mean", at(result.confidence[0]), at(result.confidence[1]), "plane", 6)
        _draw_bands(scatter)
    return scatter, _text(analysis, result)


def _draw_bands(scatter: Scatter) -> None:
    fit, sheet = scatter.analysis.fit, scatter.grid_for(curved=True)
    with np.errstate(all="ignore"):
        rows = scatter.cloud.rows_at(sheet.values)
        mean = rows @ fit.solution.coefficients
        narrow, wide = fit.margins_at(rows)
        bands = [sheet.lifted(mean + margin) for margin in (-narrow, narrow, -wide, wide)]
    for i, nodes in enumerate(bands[:2]):
        scatter.outline(f"confidence-{i}", nodes, "plane", 1, sheet)
        scatter.triangles(f"confidence-fill-{i}", nodes[:, sheet.triangles], "plane", 0.07)
    for i, nodes in enumerate(bands[2:]):
        scatter.outline(f"prediction-{i}", nodes, "muted", 1.4, sheet, dash=True)
        scatter.triangles(f"prediction-fill-{i}", nodes[:, sheet.triangles], "muted", 0.05)
    if group := scatter.analysis.arranged.group:
        scatter.captions.append(f"The bands are for {held_values(scatter.analysis, [group])}.")
    scatter.name_surface("95% for the mean", bands[0], "plane", sheet)
    scatter.name_surface("95% for a new row", bands[2], "muted", sheet)


def _text(analysis: Analysis, result: Prediction) -> Markup:
    rows = [
        (
            explained("confidence interval", "For the mean (confidence)"),
            interval(*result.confidence),
        ),
        (
            explained("prediction interval", "For one new row (prediction)"),
            interval(*result.interval),
        ),
    ]
    name, margin = variable_name(analysis.response, 32), result.confidence[1] - result.mean
    parts = [
        say(f"At these values, the predicted {name} is ", tinted(number(result.mean, margin)), "."),
        table(["Interval", "95%"], rows),
    ]
    if analysis.response.transform == "log" and result.mean < 700 and not result.interval[1] > 700:
        typical, new_row = math.exp(result.mean), interval(*map(math.exp, result.interval))
        column, size = own_name(analysis.response), number(typical, typical * margin)
        parts.append(say(f"That is a typical {column} of {size}, and {new_row} for one new row."))
    if result.outside:
        notice = "These values are outside the data, so nothing shows that the model holds here."
        parts.append(tag("p", notice, class_="notice"))
    return tag("div", *parts, class_="forecast")
