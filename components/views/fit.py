"""The fit: its coefficients, what they mean, and how much they explain."""

from markupsafe import Markup

from components.display.markup import NOTHING, detail, hint, join, safe, say, table, tag, tinted
from components.display.names import listing, pretty, shorten, term_name, unit_of, variable_name
from components.display.numbers import count, interval, number, p_value, percent
from components.display.widgets import checkbox
from components.scenario.settings import DISTANCE
from components.scene import draw_scene
from components.scene.layers.shadows import others_than
from components.stage import Stage
from components.views import prediction
from components.views.view import Picture, View, column_name
from regression.design import Variable
from regression.distances import Plane

MAX_SENTENCES = 6
# Letters of a name that a sentence or a table's row has room for.
IN_FULL = 56


def draw(stage: Stage) -> Picture:
    if stage.plane:
        return Picture(draw_scene(stage), _other_distance(stage, stage.plane))
    if stage.scenario[prediction.PREDICT]:
        scene, forecast = prediction.draw(stage)
    else:
        scene, forecast = draw_scene(stage), NOTHING
    parts = [forecast, _readings(stage), _coefficients(stage), _explained(stage), _tests(stage)]
    return Picture(scene, join(parts))


def controls(stage: Stage) -> Markup:
    if stage.plane:
        return NOTHING
    on = stage.scenario[prediction.PREDICT]
    return checkbox(prediction.PREDICT, on) + (prediction.controls(stage) if on else NOTHING)


def _readings(stage: Stage) -> Markup:
    design, fit = stage.design, stage.fit
    tangled = {
        factor.variable.name
        for term in design.terms
        for factor in term
        if len(term) > 1 or factor.squared
    }
    sentences = [
        _reading(stage, column)
        for column, term in enumerate(design.terms)
        if term and term[0].variable.name not in tangled and column not in fit.solution.aliases
    ][:MAX_SENTENCES]
    if tangled:
        names = listing([pretty(name) for name in design.predictors if name in tangled])
        sentences.append(say(f"No single slope describes {names}: it changes across the surface."))
    return tag("div", *sentences, class_="readings")


def _reading(stage: Stage, column: int) -> Markup:
    factor = stage.design.terms[column][0]
    variable, response = factor.variable, stage.response
    slope = stage.fit.estimates[column]
    amount = tinted(number(abs(slope), stage.fit.std_errors[column]))
    move = "fall" if slope < 0 else "rise"
    held = f", holding {others_than(stage, variable)} fixed" * (len(stage.design.predictors) > 1)
    if any(column in parts for parts in stage.fit.solution.aliases.values()):
        held = ", as the predictors tied to it move too"
    if variable.transform == response.transform == "log":
        names = [shorten(pretty(v.name), IN_FULL) for v in (variable, response)]
        start = f"1% more {names[0]} goes with a {move} of about "
        return say(start, amount, f"% in {names[1]}{held}.")
    start = f"One more unit of {_with_unit(variable)}"
    if factor.level is not None:
        level = shorten(variable.column.levels[factor.level], IN_FULL)
        if not stage.fit.intercept and stage.design.columns_of(variable.name)[0] == _first_group(
            stage
        ):
            return say(f"The intercept for {level} is ", tinted(number(slope)), ".")
        reference = shorten(variable.column.levels[variable.levels[0]], IN_FULL)
        start = (
            f"{level[:1].upper()}{level[1:]} rather than {reference} ({shorten(variable.name, 24)})"
        )
    if slope == 0:
        return say(f"{start} goes with no change in {_with_unit(response)}{held}.")
    return say(f"{start} goes with a {move} of ", amount, f" in {_with_unit(response)}{held}.")


def _first_group(stage: Stage) -> int:
    """Without an intercept, this column's predictor has a coefficient for every level."""
    return next(i for i, term in enumerate(stage.design.terms) if term[0].level is not None)


def _with_unit(variable: Variable) -> str:
    name, unit = variable_name(variable, IN_FULL), unit_of(variable)
    return f"{name} ({unit})" if unit else name


def _coefficients(stage: Stage) -> Markup:
    fit, truth = stage.fit, stage.regression.true_coefficients
    lows, highs = (ends.tolist() for ends in fit.intervals)
    errors = fit.std_errors.tolist()
    rows = [
        [term_name(term, IN_FULL), tinted(number(value, errors[i])), interval(lows[i], highs[i])]
        for i, (term, value) in enumerate(
            zip(stage.design.terms, fit.estimates.tolist(), strict=True)
        )
    ]
    if truth is None:
        return table(["Term", "Estimate", "95% interval"], rows, "coefficients")
    for row, value in zip(rows, truth.tolist(), strict=True):
        row.insert(2, tinted(number(value), "truth"))
    return table(["Term", "Estimate", "True", "95% interval"], rows, "coefficients")


def _explained(stage: Stage) -> Markup:
    fit, response = stage.fit, variable_name(stage.response, IN_FULL)
    if not fit.sst:
        return say("R² is undefined.")
    bar = Markup(f'<div class="split"><i style="width:{100 * fit.r_squared:.1f}%"></i></div>')
    about = "" if fit.intercept else " about zero"
    return bar + say(
        f"R² = {number(fit.r_squared)}: the fit explains {percent(fit.r_squared)} of the "
        f"variation in {response}{about}."
    )


def _tests(stage: Stage) -> Markup:
    fit = stage.fit
    columns = (values.tolist() for values in (fit.std_errors, fit.statistics, fit.p_values))
    tests = [
        (term_name(term, IN_FULL), number(error), number(t, 1), p_value(p))
        for term, error, t, p in zip(stage.design.terms, *columns, strict=True)
    ]
    split = [
        ("Explained, SSR", number(fit.ssr), str(fit.df_model)),
        ("Residual, RSS", number(fit.rss), f"{fit.df_residual:,}"),
        ("Total, SST", number(fit.sst), f"{fit.n - fit.intercept:,}"),
    ]
    chance = p_value(fit.f_p_value)
    summary = (
        ("σ̂", number(fit.sigma)),
        ("Adjusted R²", number(fit.adj_r_squared)),
        ("F", number(fit.f_statistic)),
        ("p of F", chance),
    )
    clusters = NOTHING
    if fit.clusters is not None:
        units = count(fit.cluster_count, stage.table.cluster or "")
        clusters = hint(f"Errors, intervals and tests are clustered: {units}, {fit.df_tests} df.")
    return tag(
        "div",
        table(["Term", "Std. error", "t", "p"], tests),
        table(["Variation", "Sum of squares", "df"], split),
        Markup(f"<dl>{''.join([f'<div><dt>{k}<dd>{safe(v)}</div>' for k, v in summary])}</dl>"),
        clusters,
        class_="detail fine",
    )


def _other_distance(stage: Stage, plane: Plane) -> Markup:
    distance = stage.scenario[DISTANCE]
    way = "at right angles to the plane"
    if distance != "perpendicular":
        way = f"along {variable_name(stage.axes[int(distance[-1]) - 1], IN_FULL)}"
    rows = [
        (column_name(stage, i), tinted(number(value)), number(vertical))
        for i, (value, vertical) in enumerate(
            zip(plane.coefficients, stage.fit.estimates, strict=True)
        )
    ]
    parts = [
        say(
            f"This plane makes the distances {way} least: their squares add up to ",
            tinted(number(plane.sum_of_squares), "points"),
            ".",
        ),
        table(["Term", "This plane", "Vertical fit"], rows),
    ]
    if plane.upright:
        parts.append(say(f"It stands upright, so it predicts no {variable_name(stage.response)}."))
    if not plane.unique:
        parts.append(say("Other planes do equally well."))
    if distance == "perpendicular":
        parts.append(detail("This is total least squares. It changes if the units change."))
    return join([*parts, hint("Standard errors and tests belong to the vertical fit only.")])


VIEW = View("fit", "Fit", "What does the fit say?", draw, (prediction.PREDICT,), controls)
