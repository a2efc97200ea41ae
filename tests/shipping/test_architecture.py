"""Imports run one way."""

import ast
from graphlib import TopologicalSorter

from tests.referee import ROOT


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_regression_knows_nothing_of_the_web():
    used = {name.split(".")[0] for p in (ROOT / "regression").rglob("*.py") for name in imports(p)}
    assert "numpy" in used
    assert not used & {"app", "components", "dash", "flask", "plotly", "werkzeug"}


def test_the_parts_of_components_form_no_cycle():
    graph = {}
    for path in (ROOT / "components").rglob("*.py"):
        part = path.relative_to(ROOT / "components").parts[0].removesuffix(".py")
        used = {name.split(".")[1] for name in imports(path) if name.startswith("components.")}
        graph.setdefault(part, set()).update(used - {part})
    order = list(TopologicalSorter(graph).static_order())
    assert (
        order.index("scenario") < order.index("scene") < order.index("views") < order.index("page")
    )
