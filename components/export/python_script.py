"""A Python script, on statsmodels, that reproduces the fit on the screen."""

from components.export.results import FILENAME
from components.export.script_plan import Entry, Plan
from components.stage import Stage

FUNCTIONS = {"log": "np.log({0})", "exp": "np.exp({0})"}


def python_script(stage: Stage) -> str:
    plan = Plan(stage)
    lines = [
        "import numpy as np",
        "import pandas as pd",
        "import statsmodels.formula.api as smf",
        "",
        f"# Download {FILENAME} from Share first.",
        f'raw = pd.read_csv("{FILENAME}", header=None, skiprows=1, dtype=str, na_filter=False)',
        f'raw = raw[raw[{plan.in_fit}] == "1"]  # the rows in the fit',
        "d = pd.DataFrame(index=raw.index)",
        *(f'd["{e.name}"] = {_column(e)}{e.remark}' for e in plan.entries.values()),
        *(
            f'{e.name}_mean, {e.name}_sd = d["{e.name}"].mean(), d["{e.name}"].std()'
            for e in plan.scaled
        ),
    ]
    return "\n".join([*lines, "", *_fit(plan)]) + "\n"


def _column(entry: Entry) -> str:
    cells = f"raw[{entry.position}]"
    if entry.variable.column.kind == "date":
        moments = f'pd.to_datetime({cells}, format="ISO8601")'
        return f'({moments} - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)'
    if entry.variable.categorical:
        return f"pd.Categorical({cells}, {entry.levels!r})"
    return f"{cells}.astype(float)"


def _fit(plan: Plan) -> list[str]:
    fit = plan.stage.fit
    if plan.distance == "perpendicular":
        response, *predictors = plan.spelt(FUNCTIONS).values()
        model = f"{response} ~ {' + '.join(predictors)} - 1"
        return [
            f'model = smf.ols("{model}", d)',
            "cloud = np.column_stack([model.exog, model.endog])",
            f"centre = {'cloud.mean(0)' if fit.intercept else '0'}",
            "normal = np.linalg.svd(cloud - centre, full_matrices=False).Vh[-1]",
            f"estimates = np.r_[{'normal @ centre, ' * fit.intercept}-normal[:-1]] / normal[-1]",
            "print(estimates)",
        ]
    # statsmodels would share a slope among dependent terms, where R and the screen drop the last.
    formula = plan.formula(
        FUNCTIONS, "I({}**2)", lambda c: not fit.solution.aliases.keys() >= set(c)
    )
    options = ""
    if plan.cluster is not None and plan.distance == "vertical":
        groups = f"raw[{plan.cluster}].factorize()[0]"
        options = f'cov_type="cluster", cov_kwds={{"groups": {groups}}}, use_t=True'
    # The default method loses a predictor whose scale is far from the others'.
    method = "" if fit.solution.aliases else 'method="qr"'
    lines = [f'fit = smf.ols("{formula}", d).fit({", ".join(filter(None, [method, options]))})']
    if plan.distance != "vertical":
        return [
            *lines,
            f"# The same plane, solved for {plan.entries[plan.stage.response.name].name}.",
            f"weights = np.insert(-fit.params.to_numpy(), {plan.along}, 1)",
            "estimates = -weights[:-1] / weights[-1]",
            "print(estimates)",
        ]
    lines.append("print(fit.summary())")
    if plan.predicts:
        values = ", ".join(f'"{name}": [{value}]' for name, value in plan.new_values(repr))
        lines += [
            f"new = pd.DataFrame({{{values}}})",
            "print(fit.get_prediction(new).summary_frame())",
        ]
    return lines
