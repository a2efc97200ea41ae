"""From a model's description to the columns of its design matrix. No text is ever evaluated."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from regplane.regression.errors import InputError
from regplane.regression.lazy import cached_property
from regplane.regression.table import Column, Floats

INTERCEPT = "(Intercept)"
TRANSFORMS = ("log", "exp", "centre", "standardise")
MAX_TERMS = 100


@dataclass(frozen=True)
class Model:
    response: str
    predictors: tuple[str, ...]
    # Pairs of a column, which may be the response, and one of TRANSFORMS.
    transforms: tuple[tuple[str, str], ...] = ()
    # Predictors whose square is added, after any transform.
    squares: tuple[str, ...] = ()
    interactions: tuple[tuple[str, str], ...] = ()
    intercept: bool = True


@dataclass(frozen=True, eq=False)
class Variable:
    """A column as the model uses it. `values` holds the rows in use, untransformed."""

    column: Column
    values: Floats
    transform: str = ""
    # The names of all the table's columns, from which a shortened name must stay distinct.
    peers: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def label(self) -> str:
        return f"{self.transform}({self.name})" if self.transform else self.name

    @property
    def categorical(self) -> bool:
        return self.column.kind == "category"

    @cached_property
    def levels(self) -> list[int]:
        """The levels that occur in the rows in use. The first is the reference."""
        return np.flatnonzero(np.bincount(self.values.astype(int))).tolist()

    @cached_property
    def level_names(self) -> tuple[str, ...]:
        return tuple(self.column.levels[level] for level in self.levels)

    @property
    def curved(self) -> bool:
        return self.transform in ("log", "exp")

    @cached_property
    def mean(self) -> float:
        low, high = self.extent
        return low if low == high else float(self.values.mean())

    @cached_property
    def sd(self) -> float:
        spread = float(np.hypot.reduce(self.values - self.mean))
        return spread / math.sqrt(max(len(self.values) - 1, 1))

    @cached_property
    def extent(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())

    def apply(self, values: Any) -> Any:
        if not self.transform:
            return values
        if self.curved:
            with np.errstate(all="ignore"):
                return np.log(values) if self.transform == "log" else np.exp(values)
        scale = self.sd if self.transform == "standardise" else 1
        return (values - self.mean) / (scale or 1)

    def derivative(self, value: float) -> float:
        """How fast the transformed value changes with the value itself."""
        if self.transform == "log":
            return 1 / value if value > 0 else math.nan
        if self.transform == "exp":
            return float(self.apply(value))
        return 1 / (self.sd or 1) if self.transform == "standardise" else 1.0


@dataclass(frozen=True)
class Factor:
    variable: Variable
    level: int | None = None
    squared: bool = False

    @property
    def name(self) -> str:
        if self.level is not None:
            return f"{self.variable.name}[{self.variable.column.levels[self.level]}]"
        return f"{self.variable.label}^2" if self.squared else self.variable.label

    def at(self, values: Any) -> Any:
        if self.level is not None:
            return values == self.level
        values = self.variable.apply(values)
        return values * values if self.squared else values

    def derivative(self, value: float) -> float:
        rate = self.variable.derivative(value)
        return 2 * self.variable.apply(value) * rate if self.squared else rate


# A column of the design matrix: the product of its factors. The intercept has none.
Term = tuple[Factor, ...]


@dataclass(frozen=True, eq=False)
class Design:
    predictors: Mapping[str, Variable]
    terms: tuple[Term, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(":".join(factor.name for factor in term) or INTERCEPT for term in self.terms)

    @cached_property
    def additive(self) -> bool:
        """Whether the surface is flat in every predictor, in the predictor's own units."""
        return all(
            len(term) == 1 and not term[0].squared and not term[0].variable.curved
            for term in self.terms
            if term
        )

    def matrix(self, values: Mapping[str, Any]) -> Floats:
        """The rows for these predictor values. A single value stands for every row."""
        rows = max(np.size(value) for value in values.values())
        matrix = np.ones((rows, len(self.terms)), order="F")
        with np.errstate(all="ignore"):
            for column, term in zip(matrix.T, self.terms, strict=True):
                for factor in term:
                    column *= factor.at(values[factor.variable.name])
        return matrix

    def derivatives(self, name: str, values: Mapping[str, float]) -> Floats:
        """How fast each column changes with one numeric predictor, at these predictor values."""
        rates = np.zeros(len(self.terms))
        with np.errstate(all="ignore"):
            for column in self.columns_of(name):
                rates[column] = math.prod(
                    (f.derivative if f.variable.name == name else f.at)(values[f.variable.name])
                    for f in self.terms[column]
                )
        return rates

    def siblings_of(self, column: int) -> list[int]:
        """For a level of a category: the columns of its other levels."""
        term = self.terms[column]
        if len(term) != 1 or term[0].level is None:
            return []
        same = self.columns_of(term[0].variable.name)
        return [other for other in same if other != column and len(self.terms[other]) == 1]

    def is_main_effect(self, column: int) -> bool:
        """As against the intercept, a square or an interaction."""
        term = self.terms[column]
        return len(term) == 1 and not term[0].squared

    def columns_of(self, name: str) -> list[int]:
        """The columns that involve a predictor, its main effect first."""
        return [
            i for i, term in enumerate(self.terms) if any(f.variable.name == name for f in term)
        ]


def build_design(model: Model, predictors: Mapping[str, Variable]) -> Design:
    """Terms in R's order, with R's treatment contrasts."""
    terms: list[Term] = [()] if model.intercept else []
    spans_constant = model.intercept
    for variable in predictors.values():
        terms += [(factor,) for factor in _factors(variable, every_level=not spans_constant)]
        spans_constant |= variable.categorical
        if variable.name in model.squares:
            terms.append((Factor(variable, squared=True),))
    for first, second in model.interactions:
        pairs = product(_factors(predictors[second]), _factors(predictors[first]))
        terms += [(one, other) for other, one in pairs]
        _check_size(len(terms))
    _check_size(len(terms))
    return Design(predictors, tuple(terms))


def _factors(variable: Variable, every_level: bool = False) -> list[Factor]:
    if not variable.categorical:
        return [Factor(variable)]
    levels = variable.levels
    if len(levels) > MAX_TERMS:
        raise InputError(
            f"“{variable.name}” has {len(levels):,} different values, and each would be a term. "
            f"A model can have {MAX_TERMS} terms."
        )
    # A lone level stays, so that the fit can say that it is constant.
    return [Factor(variable, level) for level in (levels if every_level else levels[1:] or levels)]


def _check_size(terms: int) -> None:
    if terms > MAX_TERMS:
        raise InputError(f"This model has more than {MAX_TERMS} terms, which is the limit.")
