"""A prediction at chosen values, with its two intervals and their surfaces."""

import math

import numpy as np
from markupsafe import Markup

from components.display.markup import join, say, table, tag, tinted
from components.display.names import own_name, variable_name
from components.display.numbers import interval, number
from components.scenario.kinds import Flag
from components.scene import draw_scene
from components.scene.figure import Figure
from components.stage import Stage
from components.views.view import held_values, hold_control
from regression.errors import InputError
from regression.model import Prediction

PREDICT = Flag("predict", "Predict at chosen values", False)


def controls(stage: Stage) -> Markup:
    variables = stage.design.predictors.values()
    return join(hold_control(stage, variable, "{}", pad=0.4) for variable in variables)


def predict(stage: Stage) -> Prediction:
    values: dict[str, float | str] = {}
    for name, variable in stage.design.predictors.items():
        value = stage.value_at(variable)
        values[name] = variable.column.levels[int(value)] if variable.categorical else value
    return stage.regression.predict(values)


def draw(stage: Stage) -> tuple[Figure, Markup]:
    try:
        result = predict(stage)
    except InputError as error:
        return draw_scene(stage), tag("p", f"No prediction. {error}", class_="notice")
    place = [*(stage.value_at(variable) for variable in stage.axes), 0.0][:2]
    known = not math.isnan(result.interval[0])
    reach = result.interval if known else (result.mean,)
    figure = draw_scene(stage, include=[(*place, height) for height in reach])

    def at(height: float) -> np.ndarray:
        return np.array([[place[0]], [place[1]], [height]])

    figure.dots("prediction", at(result.mean), "ink", 13, symbol="diamond")
    if known:
        figure.lines("new-row", at(reach[0]), at(reach[-1]), "ink", 2)
        figure.lines("mean", at(result.confidence[0]), at(result.confidence[1]), "plane", 6)
        _draw_bands(figure)
    return figure, _text(stage, result)


def _draw_bands(figure: Figure) -> None:
    fit, sheet = figure.stage.fit, figure.grid_for(curved=True)
    with np.errstate(all="ignore"):
        rows = figure.cloud.rows_at(sheet.values)
        mean = rows @ fit.solution.coefficients
        narrow, wide = fit.margins_at(rows)
        bands = [sheet.lifted(mean + margin) for margin in (-narrow, narrow, -wide, wide)]
    for i, nodes in enumerate(bands[:2]):
        figure.outline(f"confidence-{i}", nodes, "plane", 1, sheet)
        figure.triangles(f"confidence-fill-{i}", nodes[:, sheet.triangles], "plane", 0.07)
    for i, nodes in enumerate(bands[2:]):
        figure.outline(f"prediction-{i}", nodes, "muted", 1.4, sheet, dash=True)
        figure.triangles(f"prediction-fill-{i}", nodes[:, sheet.triangles], "muted", 0.05)
    if group := figure.stage.group:
        figure.captions.append(f"The bands are for {held_values(figure.stage, [group])}.")
    figure.name_surface("95% for the mean", bands[0], "plane", sheet)
    figure.name_surface("95% for a new row", bands[2], "muted", sheet)


def _text(stage: Stage, result: Prediction) -> Markup:
    rows = [
        ("Confidence: the mean", interval(*result.confidence)),
        ("Prediction: one new row", interval(*result.interval)),
    ]
    name, margin = variable_name(stage.response, 32), result.confidence[1] - result.mean
    parts = [
        say(f"Here the predicted {name} is ", tinted(number(result.mean, margin)), "."),
        table(["Interval", "95%"], rows),
    ]
    if stage.response.transform == "log" and result.mean < 700 and not result.interval[1] > 700:
        typical, new_row = math.exp(result.mean), interval(*map(math.exp, result.interval))
        column, size = own_name(stage.response), number(typical, typical * margin)
        parts.append(say(f"That is a typical {column} of {size}; one new row: {new_row}."))
    if result.outside:
        notice = "This point lies outside the data cloud: nothing shows that the model holds here."
        parts.append(tag("p", notice, class_="notice"))
    return tag("div", *parts, class_="forecast")
