"""A fit as JSON, and as a table."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from regplane.components.engine.analysis import Analysis
from regplane.components.engine.display.inference import choices, event_of, level_of, odds_ratio
from regplane.components.engine.display.markup import say, tag
from regplane.components.engine.display.numbers import fraction, interval, number, p_value
from regplane.components.engine.export import comparison_report
from regplane.regression.logistic import LogisticFit

PER_TERM = ("estimate", "std_error", "statistic", "p_value", "conf_low", "conf_high")
ODDS = ("odds_ratio", "odds_ratio_low", "odds_ratio_high")
LIKELIHOOD = ("log_likelihood", "aic", "bic")
OVERALL = (
    *("r_squared", "adj_r_squared", "sigma", "rss", "ssr", "sst", "f_statistic", "f_p_value"),
    *LIKELIHOOD,
)


def as_json(analysis: Analysis) -> dict[str, Any]:
    """Tests, and the sums that split the variation, are null for a surface with no inference."""
    fit, surface = analysis.fit, analysis.surface
    columns = [surface.estimates, *np.full((5, len(fit.names)), np.nan)]
    overall = dict.fromkeys(OVERALL, math.nan)
    if inference := surface.inference:
        columns[1:] = (
            inference.std_errors,
            inference.statistics,
            inference.p_values,
            *inference.intervals,
        )
        defined = LIKELIHOOD if isinstance(inference, LogisticFit) else OVERALL
        overall |= {name: getattr(inference, name) for name in defined}
    report: dict[str, Any] = {
        "n": fit.n,
        "formula": str(analysis.regression.model.formula),
        "family": fit.family,
        "response": analysis.response.label,
        "distance": analysis.distance,
        "sum_of_squares": surface.sum_of_squares,
        **{name: _or_null(value) for name, value in overall.items()},
        "df_model": fit.df_model,
        "df_residual": fit.df_residual,
        "weights": analysis.regression.model.weights or None,
        "se": fit.se,
        "level": fit.level,
        "lag": fit.uncertainty.lag if fit.se == "newey-west" else None,
        "clusters": None if fit.clusters is None else fit.cluster_count,
        "terms": [
            {"term": name, **dict(zip(PER_TERM, map(_or_null, values), strict=True))}
            for name, *values in zip(fit.names, *columns, strict=True)
        ],
    }
    if isinstance(fit, LogisticFit) and surface.penalty:
        assert analysis.regression.outcomes
        event, deviance = analysis.regression.outcomes[1], surface.sum_of_squares
        report |= {"event": event, "sum_of_squares": None, "deviance": deviance}
        with np.errstate(over="ignore"):
            for term, odds in zip(report["terms"], np.exp(surface.estimates), strict=True):
                term |= dict.fromkeys(ODDS) | {"odds_ratio": _or_null(odds)}
    elif isinstance(fit, LogisticFit):
        report |= _logistic_figures(analysis, fit)
        for term, odds in zip(report["terms"], fit.odds_ratios.T, strict=True):
            term |= dict(zip(ODDS, map(_or_null, odds), strict=True))
    return report | comparison_report.as_json(analysis)


def _logistic_figures(analysis: Analysis, fit: LogisticFit) -> dict[str, Any]:
    assert analysis.regression.outcomes
    chance = _or_null(fit.likelihood_ratio_p_value)
    return {
        "event": analysis.regression.outcomes[1],
        "sum_of_squares": None,
        "deviance": fit.deviance,
        "null_deviance": fit.null_deviance,
        "likelihood_ratio": {"statistic": fit.ssr, "df": fit.df_model, "p_value": chance},
        "separated": [fit.names[column] for column in fit.separated],
    }


def _or_null(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


@dataclass(frozen=True)
class Summary:
    title: str
    # The first row holds the headings.
    rows: list[list[str]]
    sentences: list[str]

    def as_text(self) -> str:
        return "\n".join([self.title, "", *_aligned(self.rows), "", *self.sentences])

    def as_html(self) -> str:
        head = tag("tr", *(tag("th", heading) for heading in self.rows[0]))
        body = [
            tag("tr", tag("th", name), *(tag("td", cell) for cell in cells))
            for name, *cells in self.rows[1:]
        ]
        coefficients = tag("table", tag("thead", head), tag("tbody", *body))
        return str(tag("div", say(tag("b", self.title)), coefficients, *map(say, self.sentences)))


def summary(analysis: Analysis, notes: list[str]) -> Summary:
    fit, surface = analysis.fit, analysis.surface
    model = analysis.regression.model
    title = f"{analysis.response.label} on {', '.join(model.predictors)}"
    title = f"{model.written or title}; n = {fit.n:,}"
    if isinstance(surface.inference, LogisticFit):
        rows, sentences = _logistic(analysis, surface.inference)
    elif surface.inference:
        rows, sentences = _vertical(analysis)
    else:
        rows = [["Term", "Estimate"]]
        rows += [[n, number(v)] for n, v in zip(fit.names, surface.estimates, strict=True)]
        least = number(surface.sum_of_squares)
        sentences = [f"Sum of squared {analysis.distance} distances: {least}"]
        if surface.penalty:
            sentences = comparison_report.about_penalty(analysis)
        if surface.plane and surface.plane.upright:
            sentences.append("The plane stands upright, so it has no slopes.")
    return Summary(title, rows, [*sentences, *comparison_report.about_versus(analysis), *notes])


def _vertical(analysis: Analysis) -> tuple[list[list[str]], list[str]]:
    fit = analysis.fit
    columns = fit.names, fit.estimates, fit.std_errors, fit.statistics, fit.p_values, *fit.intervals
    rows = [["Term", "Estimate", "Std. error", "t", "p", f"{level_of(fit)} interval"]]
    rows += [
        [name, number(b, error), number(error), number(t, 1), p_value(p), interval(low, high)]
        for name, b, error, t, p, low, high in zip(*columns, strict=True)
    ]
    sentences = [
        f"R² {fraction(fit.r_squared)}, adjusted {fraction(fit.adj_r_squared)}; "
        f"σ {number(fit.sigma)}",
        f"SST {number(fit.sst)} = SSR {number(fit.ssr)} + RSS {number(fit.rss)}",
        f"F {number(fit.f_statistic)} on {fit.df_model} and {fit.df_tests:,} df; "
        f"p {p_value(fit.f_p_value)}",
    ]
    return rows, sentences + choices(analysis.regression)


def _logistic(analysis: Analysis, fit: LogisticFit) -> tuple[list[list[str]], list[str]]:
    columns = fit.estimates, fit.std_errors, fit.statistics, fit.p_values, *fit.odds_ratios
    rows = [["Term", "Estimate", "Std. error", "z", "p", "Odds ratio", f"{level_of(fit)} interval"]]
    rows += [
        [name, number(b, error), number(error), number(z, 1), p_value(p), *odds_ratio(*odds)]
        for name, b, error, z, p, *odds in zip(fit.names, *columns, strict=True)
    ]
    sentences = [
        f"Logistic regression for the log-odds that {event_of(analysis.regression, 80)}",
        f"Deviance {number(fit.deviance)} on {fit.df_residual:,} df; null deviance "
        f"{number(fit.null_deviance)}; AIC {number(fit.aic)}",
        f"Likelihood ratio {number(fit.ssr)} on {fit.df_model} df; "
        f"p {p_value(fit.likelihood_ratio_p_value)}",
    ]
    return rows, sentences + choices(analysis.regression)


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]
