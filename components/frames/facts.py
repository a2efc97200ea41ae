"""The numbers that a lesson's text can quote, as {name}."""

import re

import numpy as np

from components.display.numbers import UNDEFINED, number, p_value, percent
from components.frames.frame import Frame
from components.stage import Stage
from regression.slopes import correlation, simple_line, variance_inflation

# Followed by a term's position: 0 for the intercept, 1 for the first slope.
PER_TERM = re.compile(r"(b|se|p|low|high|simple|vif)(\d{1,2})")
OF_FIT = ("n", "r2", "explained", "sigma", "rss", "correlation", "clusters")
OF_VIEWS = (
    *("hand_rss", "coverage", "samples", "spread", "digits"),
    *("row", "studentised", "leverage", "cook"),
)


def is_fact(name: str) -> bool:
    return name in OF_FIT or name in OF_VIEWS or PER_TERM.fullmatch(name) is not None


def fact(frame: Frame, name: str) -> str:
    if frame.stage is None or frame.picture is None:
        return UNDEFINED
    if name in OF_FIT:
        return _of_fit(frame.stage, name)
    if match := PER_TERM.fullmatch(name):
        return _of_term(frame.stage, match[1], int(match[2]) - (not frame.stage.fit.intercept))
    return frame.picture.facts.get(name, UNDEFINED)


def _of_fit(stage: Stage, name: str) -> str:
    fit = stage.fit
    if name == "correlation":
        values = [variable.values for variable in stage.axes]
        return number(correlation(*values)) if len(values) == 2 else UNDEFINED
    return {
        "n": f"{fit.n:,}",
        "r2": number(fit.r_squared),
        "explained": percent(fit.r_squared),
        "sigma": number(fit.sigma),
        "rss": number(stage.plane.sum_of_squares if stage.plane else fit.rss),
        "clusters": f"{fit.cluster_count:,}",
    }[name]


def _of_term(stage: Stage, kind: str, column: int) -> str:
    fit = stage.fit
    if not 0 <= column < len(fit.names):
        return UNDEFINED
    if kind == "simple":
        return number(simple_line(fit.x[:, column], fit.y)[1])
    if stage.plane:
        return number(stage.plane.coefficients[column]) if kind == "b" else UNDEFINED
    if kind == "vif":
        defined = fit.intercept and column and not fit.solution.aliases
        return number(variance_inflation(fit)[column - 1] if defined else np.nan)
    if kind == "p":
        return p_value(fit.p_values[column])
    values = {"b": fit.estimates, "se": fit.std_errors, "low": fit.intervals[0]}
    return number(values.get(kind, fit.intervals[1])[column], fit.std_errors[column])
