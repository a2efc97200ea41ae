"""Groups as the scene names them."""

from regplane.components.engine.display.names import level_name, own_name
from regplane.components.engine.display.numbers import plain
from regplane.regression.design import Variable


def group_name(variable: Variable, level: float) -> str:
    """Such as “Student = Yes” or “male = 1”."""
    value = level_name(variable, int(level), 20) if variable.categorical else plain(level, 4)
    return f"{own_name(variable, 20)} = {value}"
