"""Plain sentences about what a fit left out, and what it could not settle."""

from components.display.names import listing, term_name, variable_name
from components.display.numbers import count
from regression.model import Regression


def dropped_rows(regression: Regression) -> list[str]:
    return [f"{count(n, 'row')} dropped: {why}." for why, n in regression.dropped.items()]


def left_out(regression: Regression) -> list[str]:
    variables = [regression.response, *regression.design.predictors.values()]
    return dropped_rows(regression) + [
        note for variable in variables for note in variable.column.notes
    ]


def unsettled(regression: Regression) -> list[str]:
    fit = regression.fit
    if fit.rss and not fit.solution.aliases and fit.df_tests:
        return []
    return _dependencies(regression) + _exactness(regression)


def _dependencies(regression: Regression) -> list[str]:
    fit, aliases = regression.fit, regression.fit.solution.aliases
    names = [term_name(term, 80) for term in regression.design.terms]
    if not aliases:
        return []
    if fit.n == fit.rank:
        causes = [f"{count(fit.n, 'row')} cannot fix {len(names)} coefficients."]
    else:
        causes = [
            _dependency(names, column, parts, fit.intercept) for column, parts in aliases.items()
        ]
    omitted = listing([names[column] for column in aliases])
    choice = (
        f"Many planes fit equally well. Like R, the Fit view picks one by leaving out {omitted}."
    )
    return [" ".join([*causes[:3], choice])]


def _dependency(names: list[str], column: int, parts: list[int], intercept: bool) -> str:
    others = [names[part] for part in parts if part or not intercept]
    if not others:
        return f"{names[column]} never varies, so it has no slope."
    return f"{names[column]} can be worked out exactly from {listing(others)}."


def _exactness(regression: Regression) -> list[str]:
    fit, response = regression.fit, variable_name(regression.response)
    predictors = listing([variable_name(v) for v in regression.design.predictors.values()])
    if fit.df_residual == 0:
        return [
            f"With only {count(fit.n, 'row')}, {predictors} would fit any {response} exactly. "
            "Nothing is left to measure the noise, so standard errors and tests are undefined."
        ]
    if fit.sst == 0:
        return [f"{response} never varies: there is nothing to explain, and R² is undefined."]
    if fit.rss == 0:
        return [
            f"There is no noise: {response} is fixed exactly by {predictors}. "
            "Standard errors are 0, so t, p and F are undefined."
        ]
    if fit.df_tests == 0:
        cluster = regression.table.cluster
        return [f"Every row comes from one {cluster}, so clustered standard errors are undefined."]
    return []
