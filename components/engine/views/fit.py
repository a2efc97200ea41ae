"""The fit: its coefficients, what they mean, and how much they explain."""

from markupsafe import Markup

from regplane.components.engine.analysis import Analysis
from regplane.components.engine.display.markup import (
    NOTHING,
    detail,
    hint,
    join,
    safe,
    say,
    table,
    tag,
    tinted,
)
from regplane.components.engine.display.names import (
    capitalised,
    level_name,
    listing,
    own_name,
    shape_name,
    term_name,
    unit_of,
    variable_name,
)
from regplane.components.engine.display.numbers import (
    count,
    fraction,
    interval,
    number,
    p_value,
    percent,
)
from regplane.components.engine.display.widgets import checkbox
from regplane.components.engine.scene import draw_scene
from regplane.components.engine.scene.layers.shadows import others_than
from regplane.components.engine.views import prediction
from regplane.components.engine.views.view import Content, View, column_name
from regplane.regression.design import Variable
from regplane.regression.surface import Plane

MAX_SENTENCES = 6
# Letters of a name that a sentence or a table's row has room for.
IN_FULL = 56
# Beyond this, the slope of one log on another is no longer close to the change in percent.
MAX_ELASTICITY = 10


def draw(analysis: Analysis) -> Content:
    if analysis.surface.plane:
        return Content(draw_scene(analysis), _other_distance(analysis, analysis.surface.plane))
    if analysis.link[prediction.PREDICT]:
        scene, forecast = prediction.draw(analysis)
    else:
        scene, forecast = draw_scene(analysis), NOTHING
    parts = [
        forecast,
        _readings(analysis),
        _coefficients(analysis),
        _explained(analysis),
        _tests(analysis),
    ]
    return Content(scene, join(parts))


def controls(analysis: Analysis) -> Markup:
    if analysis.surface.plane:
        return checkbox(prediction.PREDICT, False, barred="This needs vertical distances.")
    on = analysis.link[prediction.PREDICT]
    return checkbox(prediction.PREDICT, on) + (prediction.controls(analysis) if on else NOTHING)


def holds(analysis: Analysis) -> bool:
    return analysis.link[prediction.PREDICT] and not analysis.surface.plane


def _readings(analysis: Analysis) -> Markup:
    design, fit = analysis.design, analysis.fit
    # A square or an interaction with no coefficient, or one of zero, changes no slope.
    tangled = {
        factor.variable.name
        for column, term in enumerate(design.terms)
        for factor in term
        if not design.is_main_effect(column) and fit.solution.coefficients[column]
    }
    sentences = [
        _reading(analysis, column)
        for column, term in enumerate(design.terms)
        if design.is_main_effect(column)
        and term[0].variable.name not in tangled
        and column not in fit.solution.aliases
    ][:MAX_SENTENCES]
    if tangled:
        names = listing([own_name(v) for v in design.predictors.values() if v.name in tangled])
        changes = f"the effect changes across the {shape_name(design)}"
        sentences.append(say(f"No single coefficient describes {names}: {changes}."))
    return tag("div", *sentences, class_="readings")


def _reading(analysis: Analysis, column: int) -> Markup:
    factor = analysis.design.terms[column][0]
    variable, response = factor.variable, analysis.response
    slope, error = analysis.fit.estimates[column], analysis.fit.std_errors[column]
    amount = tinted(number(abs(slope), error))
    move = "fall" if slope < 0 else "rise"
    held = ""
    if any(column in parts for parts in analysis.fit.solution.aliases.values()):
        held = ", as the terms tied to it move too"
    elif len(analysis.design.predictors) > 1:
        held = f", holding {others_than(analysis, variable)} fixed"
    if variable.transform == response.transform == "log" and 0 < abs(slope) < MAX_ELASTICITY:
        start = f"1% more {own_name(variable, IN_FULL)} goes with a {move} of about "
        return say(start, amount, f"% in {own_name(response, IN_FULL)}{held}.")
    start = f"One more unit of {_with_unit(variable)}"
    if factor.level is not None:
        level = level_name(variable, factor.level, IN_FULL)
        first = analysis.design.columns_of(variable.name)[0]
        if not analysis.fit.intercept and first == _first_group(analysis):
            return say(f"The intercept for {level} is ", tinted(number(slope, error)), ".")
        reference = level_name(variable, variable.levels[0], IN_FULL)
        start = f"{capitalised(level)} rather than {reference} ({own_name(variable, 24)})"
    if slope == 0:
        return say(f"{start} goes with no change in {_with_unit(response)}{held}.")
    return say(f"{start} goes with a {move} of ", amount, f" in {_with_unit(response)}{held}.")


def _first_group(analysis: Analysis) -> int:
    """Without an intercept, this column's predictor has a coefficient for every level."""
    return next(i for i, term in enumerate(analysis.design.terms) if term[0].level is not None)


def _with_unit(variable: Variable) -> str:
    name, unit = variable_name(variable, IN_FULL), unit_of(variable)
    return f"{name} ({unit})" if unit else name


def _coefficients(analysis: Analysis) -> Markup:
    fit, truth = analysis.fit, analysis.regression.true_coefficients
    lows, highs = (ends.tolist() for ends in fit.intervals)
    errors = fit.std_errors.tolist()
    rows = [
        [term_name(term, IN_FULL), tinted(number(value, errors[i])), interval(lows[i], highs[i])]
        for i, (term, value) in enumerate(
            zip(analysis.design.terms, fit.estimates.tolist(), strict=True)
        )
    ]
    if truth is None:
        return table(["Term", "Estimate", "95% interval"], rows, "coefficients")
    for row, value in zip(rows, truth.tolist(), strict=True):
        row.insert(2, tinted(number(value), "truth"))
    return table(["Term", "Estimate", "True", "95% interval"], rows, "coefficients")


def _explained(analysis: Analysis) -> Markup:
    fit, response = analysis.fit, variable_name(analysis.response, IN_FULL)
    if not fit.sst:
        return say("R² is undefined.")
    bar = Markup(f'<div class="split"><i style="width:{100 * fit.r_squared:.1f}%"></i></div>')
    about = "" if fit.intercept else " about zero"
    return bar + say(
        f"R² = {fraction(fit.r_squared)}: the fit explains {percent(fit.r_squared)} of the "
        f"variation in {response}{about}."
    )


def _tests(analysis: Analysis) -> Markup:
    fit = analysis.fit
    columns = (values.tolist() for values in (fit.std_errors, fit.statistics, fit.p_values))
    tests = [
        (term_name(term, IN_FULL), number(error), number(t, 1), p_value(p))
        for term, error, t, p in zip(analysis.design.terms, *columns, strict=True)
    ]
    split = [
        ("Explained, SSR", number(fit.ssr), str(fit.df_model)),
        ("Residual, RSS", number(fit.rss), f"{fit.df_residual:,}"),
        ("Total, SST", number(fit.sst), f"{fit.n - fit.first_slope:,}"),
    ]
    chance = p_value(fit.f_p_value)
    summary = (
        ("σ̂", number(fit.sigma)),
        ("Adjusted R²", fraction(fit.adj_r_squared)),
        ("F", number(fit.f_statistic)),
        ("p of F", chance),
    )
    clusters = NOTHING
    if fit.clusters is not None:
        units = count(fit.cluster_count, analysis.table.cluster or "")
        clusters = hint(f"Errors, intervals and tests are clustered: {units}, {fit.df_tests} df.")
        if fit.cluster_count <= fit.df_model:
            clusters += hint(f"F needs more {analysis.table.cluster}s than the model has slopes.")
    return tag(
        "div",
        table(["Term", "Std. error", "t", "p"], tests),
        table(["Variation", "Sum of squares", "df"], split),
        Markup(f"<dl>{''.join([f'<div><dt>{k}<dd>{safe(v)}</div>' for k, v in summary])}</dl>"),
        clusters,
        class_="detail fine",
    )


def _other_distance(analysis: Analysis, plane: Plane) -> Markup:
    distance, fit, shape = analysis.distance, analysis.fit, shape_name(analysis.design)
    way = f"at right angles to the {shape}"
    if distance != "perpendicular":
        way = f"along {variable_name(analysis.arranged.axes[int(distance[-1]) - 1], IN_FULL)}"
    columns = zip(analysis.surface.coefficients, fit.estimates, fit.std_errors, strict=True)
    rows = [
        (column_name(analysis, i), tinted(number(value, error)), number(vertical, error))
        for i, (value, vertical, error) in enumerate(columns)
    ]
    parts = [
        say(
            f"This {shape} has the least sum of squared distances {way}, ",
            tinted(number(analysis.surface.sum_of_squares), "points"),
            ".",
        ),
        table(["Term", f"This {shape}", "Vertical fit"], rows),
    ]
    if plane.upright:
        parts.append(
            say(f"It stands upright, so it predicts no {variable_name(analysis.response)}.")
        )
    if not plane.unique:
        parts.append(say(f"Other {shape}s do equally well."))
    if distance == "perpendicular":
        parts.append(detail("This is total least squares. It depends on the variables’ units."))
    return join([*parts, hint("Standard errors and tests belong to the vertical fit only.")])


VIEW = View(
    "fit", "Fit", "What does the fit say?", draw, (prediction.PREDICT,), controls, holds=holds
)
