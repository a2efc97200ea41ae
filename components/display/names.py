"""Columns and terms as people read them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from regression.design import Factor, Term, Variable

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_OPENING_WORDS = re.compile(
    r"^(what|which|how many|how much) ((is|are|was|were|do|did|its?|your?|the) )*", re.IGNORECASE
)
_WRAPPERS = {"": "{}", "log": "log({})", "exp": "exp({})", "centre": "centred {}"}


def subscript(index: object) -> str:
    return str(index).translate(_SUBSCRIPTS)


@lru_cache(1024)
def pretty(name: str) -> str:
    return subscript(name) if re.fullmatch(r"x\d", name) else shorten(name, 80)


def shorten(text: str, length: int) -> str:
    """Survey questions lose their opening words first. The end stays: names often differ there."""
    if len(text) > length:
        text = _OPENING_WORDS.sub("", text).removesuffix("?") or text
    if len(text) <= length:
        return text
    head, tail = text[: length - length // 3], text[-(length // 3) :]
    # Cut between words, where there are any.
    return f"{head.rpartition(' ')[0] or head[:-1]}…{tail.partition(' ')[2] or tail}"


def variable_name(variable: Variable, length: int = 80) -> str:
    name = shorten(pretty(variable.name), length)
    return _WRAPPERS.get(variable.transform, "standardised {}").format(name)


def unit_of(variable: Variable) -> str:
    if variable.transform in ("", "centre"):
        return "days" if variable.column.kind == "date" else variable.column.unit
    return ""


def term_name(term: Term, length: int = 32) -> str:
    return " · ".join([_factor_name(factor, length) for factor in term]) or "Intercept"


def _factor_name(factor: Factor, length: int) -> str:
    name = variable_name(factor.variable, length)
    if factor.level is not None:
        return f"{name}[{shorten(factor.variable.column.levels[factor.level], length)}]"
    if factor.squared:
        return f"({name})²" if " " in name else f"{name}²"
    return name


def listing(names: Sequence[str], most: int = 6) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)
