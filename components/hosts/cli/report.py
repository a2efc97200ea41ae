"""A fit as JSON, and as a table."""

import math
import shlex
from typing import Any

import numpy as np

from regplane.components.engine.analysis.analysis import Analysis
from regplane.components.engine.display.numbers import interval, number, p_value
from regplane.components.engine.settings.shared import DISTANCE
from regplane.regression.table import Decision, Remedy

PER_TERM = ("estimate", "std_error", "statistic", "p_value", "conf_low", "conf_high")


def with_flags(decision: Decision) -> str:
    """The sentence, and the flags that stand for its buttons."""
    return " ".join([decision.text, *(f"{r.label}: {_flags(r)}." for r in decision.remedies)])


def _flags(remedy: Remedy) -> str:
    flag, dot, column = remedy.key.partition(".")
    values = [f"{column}={value}" if dot else value for value in remedy.values] or ["NAME"]
    return " ".join(f"--{flag} {shlex.quote(value)}" for value in values)


def as_json(analysis: Analysis, notes: list[str]) -> dict[str, Any]:
    """Tests, and the sums that split the variation, belong to the vertical fit only."""
    fit, plane = analysis.fit, analysis.surface.plane
    columns = [fit.estimates, fit.std_errors, fit.statistics, fit.p_values, *fit.intervals]
    overall = {
        "r_squared": fit.r_squared,
        "adj_r_squared": fit.adj_r_squared,
        "sigma": fit.sigma,
        "rss": fit.rss,
        "ssr": fit.ssr,
        "sst": fit.sst,
        "f_statistic": fit.f_statistic,
        "f_p_value": fit.f_p_value,
    }
    if plane:
        columns = [plane.coefficients, *np.full((5, len(fit.names)), np.nan)]
        overall = dict.fromkeys(overall, math.nan)
    return {
        "n": fit.n,
        "response": analysis.response.label,
        "distance": analysis.link[DISTANCE],
        "sum_of_squares": plane.sum_of_squares if plane else fit.rss,
        **{name: _or_null(value) for name, value in overall.items()},
        "df_model": fit.df_model,
        "df_residual": fit.df_residual,
        "clusters": None if fit.clusters is None else fit.cluster_count,
        "terms": [
            {"term": name, **dict(zip(PER_TERM, map(_or_null, values), strict=True))}
            for name, *values in zip(fit.names, *columns, strict=True)
        ],
        "notes": notes,
    }


def _or_null(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def as_text(analysis: Analysis, notes: list[str]) -> str:
    fit, plane = analysis.fit, analysis.surface.plane
    title = f"{analysis.response.label} on {', '.join(analysis.design.predictors)}; n = {fit.n:,}"
    if plane:
        rows = [["Term", "Estimate"]]
        rows += [[n, number(v)] for n, v in zip(fit.names, plane.coefficients, strict=True)]
        distance = analysis.link[DISTANCE]
        summary = [f"Sum of squared {distance} distances: {number(plane.sum_of_squares)}"]
        summary += ["The plane stands upright, so it has no slopes."] * plane.upright
    else:
        rows, summary = _vertical(analysis)
    return "\n".join([title, "", *_aligned(rows), "", *summary, *notes])


def _vertical(analysis: Analysis) -> tuple[list[list[str]], list[str]]:
    fit = analysis.fit
    columns = fit.names, fit.estimates, fit.std_errors, fit.statistics, fit.p_values, *fit.intervals
    rows = [["Term", "Estimate", "Std. error", "t", "p", "95% interval"]]
    rows += [
        [name, number(b, error), number(error), number(t, 1), p_value(p), interval(low, high)]
        for name, b, error, t, p, low, high in zip(*columns, strict=True)
    ]
    summary = [
        f"R² {number(fit.r_squared)}, adjusted {number(fit.adj_r_squared)}; σ {number(fit.sigma)}",
        f"SST {number(fit.sst)} = SSR {number(fit.ssr)} + RSS {number(fit.rss)}",
        f"F {number(fit.f_statistic)} on {fit.df_model} and {fit.df_tests:,} df; "
        f"p {p_value(fit.f_p_value)}",
    ]
    if fit.clusters is not None:
        summary.append(f"Standard errors are clustered by {analysis.table.cluster}.")
    return rows, summary


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]
