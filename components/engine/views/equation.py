"""The equation above the scene."""

from collections.abc import Sequence

from markupsafe import Markup

from regplane.components.engine.analysis.analysis import Analysis
from regplane.components.engine.display.markup import safe
from regplane.components.engine.display.names import term_name, variable_name
from regplane.components.engine.display.numbers import number
from regplane.regression.table import Floats

# The page hides the terms beyond these, and exports show them all.
MAX_TERMS = 7
# In letters: a longer equation is set in smaller type.
LONG = 44


def equation(
    analysis: Analysis, coefficients: Floats | None = None, meaning: str = "plane"
) -> Markup:
    """The analysis's own fit, unless other coefficients are given."""
    names = [term_name(term, 30) if term else "" for term in analysis.design.terms]
    response = variable_name(analysis.response, 30)
    left = (
        "ŷ" if analysis.table.truth and not analysis.response.transform else f"predicted {response}"
    )
    sizes = analysis.fit.std_errors.tolist()
    if coefficients is None and analysis.surface.plane and analysis.surface.plane.upright:
        weights = (
            analysis.surface.plane.weights
            / abs(analysis.surface.plane.weights[analysis.fit.intercept :]).max()
        )
        return _line("0", names, weights.tolist(), [0.0] * len(names), meaning)
    if coefficients is None:
        coefficients = (
            analysis.surface.plane.coefficients
            if analysis.surface.plane
            else analysis.fit.estimates
        )
    return _line(left, names, coefficients.tolist(), sizes, meaning)


def _line(
    left: str, names: Sequence[str], values: Sequence[float], sizes: Sequence[float], meaning: str
) -> Markup:
    terms = [term for term in zip(names, values, sizes, strict=True) if term[1] == term[1]]
    long = len(left) + sum(len(name) + 8 for name, _, _ in terms) > LONG
    parts = [f'<span class="{"long" * long}">{safe(left)} =</span>']
    for name, value, size in terms:
        if len(parts) == 1:
            sign, digits = "", number(value, size)
        else:
            sign, digits = "− " if value < 0 else "+ ", number(abs(value), size)
        factor = f" <i>{safe(name)}</i>" if name else ""
        style = ' class="beyond"' if len(parts) > MAX_TERMS else ""
        parts.append(f'<span{style}>{sign}<b class="{meaning}">{digits}</b>{factor}</span>')
    if len(terms) > MAX_TERMS:
        parts.append(f'<span class="more">+ {len(terms) - MAX_TERMS} more</span>')
    return Markup(" ".join(parts if terms else [*parts, "0"]))
