"""How much the plane would move in other samples."""

import numpy as np
from markupsafe import Markup

from components.display import widgets
from components.display.chart import Chart, span
from components.display.markup import NOTHING, hint, join, say, tag, tinted
from components.display.numbers import count, number, percent
from components.scenario.kinds import Whole
from components.scene import draw_scene
from components.scene.figure import Figure
from components.scene.layers.residuals import RESIDUALS
from components.scene.layers.shadows import SIMPLE_LINES
from components.stage import Stage
from components.views.draws import MAX_SAMPLES, Draws, draw_samples, is_simulated, most_samples
from components.views.view import (
    Picture,
    View,
    chosen_column,
    column_name,
    needs_estimates,
    slope_columns,
    term_control,
)
from regression.resampling import ellipse

SAMPLES = Whole(
    "samples", "Samples", 20, 0, MAX_SAMPLES, stops=(*range(100), *range(100, MAX_SAMPLES + 1, 5))
)
HIDES = (RESIDUALS, SIMPLE_LINES)
FAN = 20
STACK = 50


def objection(stage: Stage) -> str:
    if reason := needs_estimates(stage):
        return reason
    if stage.fit.df_tests == 0 or stage.fit.df_residual == 0:
        return "There are too few rows to measure the noise, so there are no intervals to check."
    if stage.fit.rss == 0:
        return "With no noise, every sample gives this same plane. Add some noise."
    return ""


def controls(stage: Stage) -> Markup:
    drawn = int(stage.scenario[SAMPLES])
    more = [
        tag("button", f"+{n:,}", type="button", data_add=n, data_to=SAMPLES.key)
        for n in (1, 10, 1000)
    ]
    clear = widgets.button("Clear", {SAMPLES.key: 0})
    row = widgets.buttons(*more, widgets.play("Play", SAMPLES, 12), clear)
    return widgets.slider(SAMPLES, drawn, below=row) + term_control(stage)


def draw(stage: Stage) -> Picture:
    asked = int(stage.scenario[SAMPLES])
    draws = draw_samples(stage, min(asked, most_samples(stage)))
    figure = draw_scene(stage, skip=HIDES)
    _draw_fan(figure, draws)
    column = chosen_column(stage)
    covered = draws.samples.covers(column, draws.target[column])
    coverage = percent(covered.mean()) if len(covered) else "none"
    limit = NOTHING
    if asked > most_samples(stage):
        limit = hint(f"A table this large is limited to {count(most_samples(stage), 'sample')}.")
    panel = [
        _count(stage, draws, column, int(covered.sum()), coverage),
        _stack(stage, draws, column),
        _cloud(stage, draws, column),
        _method(stage, draws),
        limit,
    ]
    spread = draws.samples.estimates[:, column].std(ddof=1) if len(covered) > 1 else np.nan
    facts = {"coverage": coverage, "samples": f"{len(covered):,}", "spread": number(float(spread))}
    return Picture(figure, join(panel), facts=facts)


def _draw_fan(figure: Figure, draws: Draws) -> None:
    recent = draws.samples.estimates[-FAN:]
    if not len(recent):
        return
    heights = figure.heights(recent.T)
    figure.outlines("fan", heights, "plane-faint", 1)
    figure.outlines("newest", heights[:, -1:], "ink", 1.8)
    if figure.stage.design.additive:
        corners = figure.gather(heights[:, -6:], figure.grid.triangles)
        figure.triangles("fan-fill", corners, "plane", 0.03)
    figure.captions.append(f"Last {count(len(recent), 'sample')}; the newest is bold.")


def _count(stage: Stage, draws: Draws, column: int, hits: int, coverage: str) -> Markup:
    total = len(draws.samples.estimates)
    if not total:
        return say("Draw a sample to begin.")
    wrong = draws.misspecified
    return say(
        tinted(f"{hits:,} of {total:,}"),
        f" intervals ({coverage}) catch {draws.target_name}, ",
        tinted(number(draws.target[column]), "truth"),
        ". The model is wrong, so 95% is not promised." if wrong else ". Theory promises 95%.",
    )


def _reach(draws: Draws, column: int, errors: float) -> list[float]:
    spread = errors * draws.steady * np.hypot.reduce(draws.root[column])
    return [draws.target[column] - spread, draws.target[column] + spread]


def _stack(stage: Stage, draws: Draws, column: int) -> Markup:
    samples, target = draws.samples, draws.target[column]
    centre, margin = samples.estimates[-STACK:, column], samples.margins[-STACK:, column]
    covers = samples.covers(column, target)[-STACK:]
    order = np.arange(len(centre)) + 1 + len(samples.estimates) - len(centre)
    first = max(len(samples.estimates) - STACK, 0)
    heights = span(centre - margin, centre + margin, _reach(draws, column, 5))
    title = f"95% intervals for the slope of {column_name(stage, column)}"
    chart = Chart("Sample (dashed intervals miss)", title, (first, first + STACK + 1), heights)
    for which, style in ((covers, "plane"), (~covers, "miss")):
        x, low, high = order[which], (centre - margin)[which], (centre + margin)[which]
        chart.segments(x, low, x, high, style)
    chart.line(target, 0, "truth")
    return chart.html(title)


def _cloud(stage: Stage, draws: Draws, column: int) -> Markup:
    columns = [*slope_columns(stage), 0]
    pair = sorted([column, next((c for c in columns if c != column), column)])
    if pair[0] == pair[1]:
        return NOTHING
    x, y = draws.samples.estimates[:, pair].T
    titles = [f"Estimate for {column_name(stage, c)}" for c in pair]
    ranges = span(x, _reach(draws, pair[0], 3.3)), span(y, _reach(draws, pair[1], 3.3))
    chart = Chart(titles[0], titles[1], *ranges)
    chart.dots(x, y, "plane small")
    chart.curve(*ellipse(draws.target[pair], draws.root[pair]), "truth")
    chart.dots(x[-1:], y[-1:], "ink")
    return chart.html("The samples’ estimates, and theory’s 95% ellipse", "detail")


def _method(stage: Stage, draws: Draws) -> Markup:
    ring = "By theory, the ellipse holds 95% of the estimates."
    if is_simulated(stage):
        return hint(f"Each sample keeps the predictors and draws new errors. {ring}")
    units = f"whole {stage.table.cluster}s" if stage.fit.clusters is not None else "rows"
    failed = f" {count(draws.failed, 'resample')} could not be fitted." * bool(draws.failed)
    method = f"Bootstrap: each sample redraws {units} of this table, with replacement."
    return tag("p", method, failed, tag("span", " ", ring, class_="detail"), class_="hint")


VIEW = View(
    "sampling",
    "Sampling",
    "How much would the plane move in another sample?",
    draw,
    (SAMPLES,),
    controls,
    objection,
    HIDES,
)
