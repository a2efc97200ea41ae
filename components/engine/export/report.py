"""A fit as JSON, and as a table."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from regplane.components.engine.analysis import Analysis
from regplane.components.engine.display.markup import say, table, tag
from regplane.components.engine.display.numbers import fraction, interval, number, p_value

PER_TERM = ("estimate", "std_error", "statistic", "p_value", "conf_low", "conf_high")
OVERALL = (
    *("r_squared", "adj_r_squared", "sigma", "rss", "ssr", "sst", "f_statistic", "f_p_value"),
    *("log_likelihood", "aic", "bic"),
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
        overall = {name: getattr(inference, name) for name in OVERALL}
    return {
        "n": fit.n,
        "response": analysis.response.label,
        "distance": analysis.distance,
        "sum_of_squares": surface.sum_of_squares,
        **{name: _or_null(value) for name, value in overall.items()},
        "df_model": fit.df_model,
        "df_residual": fit.df_residual,
        "clusters": None if fit.clusters is None else fit.cluster_count,
        "terms": [
            {"term": name, **dict(zip(PER_TERM, map(_or_null, values), strict=True))}
            for name, *values in zip(fit.names, *columns, strict=True)
        ],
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
        coefficients = table(self.rows[0], self.rows[1:])
        return str(tag("div", say(tag("b", self.title)), coefficients, *map(say, self.sentences)))


def summary(analysis: Analysis, notes: list[str]) -> Summary:
    fit, surface = analysis.fit, analysis.surface
    title = f"{analysis.response.label} on {', '.join(analysis.design.predictors)}; n = {fit.n:,}"
    if surface.inference:
        rows, sentences = _vertical(analysis)
    else:
        rows = [["Term", "Estimate"]]
        rows += [[n, number(v)] for n, v in zip(fit.names, surface.estimates, strict=True)]
        least = number(surface.sum_of_squares)
        sentences = [f"Sum of squared {analysis.distance} distances: {least}"]
        if surface.plane and surface.plane.upright:
            sentences.append("The plane stands upright, so it has no slopes.")
    return Summary(title, rows, [*sentences, *notes])


def _vertical(analysis: Analysis) -> tuple[list[list[str]], list[str]]:
    fit = analysis.fit
    columns = fit.names, fit.estimates, fit.std_errors, fit.statistics, fit.p_values, *fit.intervals
    rows = [["Term", "Estimate", "Std. error", "t", "p", "95% interval"]]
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
    if fit.clusters is not None:
        sentences.append(f"Standard errors are clustered by {analysis.table.cluster}.")
    return rows, sentences


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]
