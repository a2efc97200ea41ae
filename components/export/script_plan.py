"""What the R and Python scripts share: safe names, places in the CSV file, and the formula.

Users' text reaches a script only inside a comment or an escaped string.
"""

import keyword
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from components.export.results import with_results
from components.spreadsheet import inert
from components.stage import Stage
from components.views.prediction import PREDICT, predict
from regression.algebra import condition
from regression.design import Factor, Variable
from regression.errors import InputError

R_WORDS = (
    "function repeat next TRUE FALSE NULL NA Inf NaN NA_real_ NA_integer_ NA_character_ NA_complex_"
)
SCRIPTS_OWN = "I C Q np log exp Intercept d raw fit pd smf cloud normal cluster new row model root"
TAKEN = {*keyword.kwlist, *R_WORDS.split(), *SCRIPTS_OWN.split()}


@dataclass(frozen=True)
class Entry:
    variable: Variable
    name: str
    # In the CSV file, counted from 0.
    position: int
    # For a 0/1 column that stands for one level of a category.
    level: int | None = None

    @property
    def remark(self) -> str:
        original = _printable(self.variable.name)
        return "" if original == self.name else f"  # {original}"

    @property
    def levels(self) -> list[str]:
        """As the CSV file spells them."""
        levels = self.variable.levels if self.level is None else [self.level]
        return [inert(self.variable.column.levels[i]) for i in levels]


class Plan:
    def __init__(self, stage: Stage, functions: Mapping[str, str]) -> None:
        """`functions` spells log and exp."""
        self.stage, self._functions = stage, dict(functions)
        table = with_results(stage)
        order = [""] * bool(len(table.row_names)) + list(table.columns)
        self.in_fit = len(order) - 1
        self.cluster = None if stage.fit.clusters is None else order.index(table.cluster or "")
        self.distance = stage.distance
        self.columns = [
            c for c in range(len(stage.design.terms)) if c not in stage.fit.solution.aliases
        ]
        # R, statsmodels and the screen can each code a category in another way when the model has
        # no intercept or has dependent terms. Then the scripts make its 0/1 columns themselves.
        self._by_level = not stage.fit.intercept or bool(stage.fit.solution.aliases)
        self.entries: dict[tuple[str, int | None], Entry] = {}
        factors = [factor for column in self.columns for factor in stage.design.terms[column]]
        if stage.plane:
            factors = [Factor(variable) for variable in stage.design.predictors.values()]
        for factor in (Factor(stage.response), *factors):
            variable, key = factor.variable, self._key(factor)
            if key not in self.entries:
                label = variable.name if key[1] is None else factor.name
                name = _identifier(label, {entry.name for entry in self.entries.values()})
                self.entries[key] = Entry(variable, name, order.index(variable.name), key[1])
        self.response = self.entries[stage.response.name, None]

    def _key(self, factor: Factor) -> tuple[str, int | None]:
        return factor.variable.name, factor.level if self._by_level else None

    @property
    def predicts(self) -> bool:
        if self.stage.plane or not self.stage.scenario[PREDICT]:
            return False
        try:
            predict(self.stage)
        except InputError:
            return False
        return True

    @property
    def scaled(self) -> list[Entry]:
        scalings = ("centre", "standardise")
        return [entry for entry in self.entries.values() if entry.variable.transform in scalings]

    @property
    def along(self) -> int:
        """The design column that a horizontal distance runs along."""
        return self.stage.design.columns_of(self.stage.axes[int(self.distance[-1]) - 1].name)[0]

    @property
    def condition(self) -> float:
        return condition(self.stage.fit)

    @property
    def remarks(self) -> list[str]:
        if self.stage.plane or not self.stage.fit.solution.aliases:
            return []
        names = ", ".join(self.stage.design.names[c] for c in self.stage.fit.solution.aliases)
        return [f"# Left out, as the other terms determine them: {_printable(names)}"]

    def spelt(self, entry: Entry) -> str:
        """As it stands in a formula."""
        forms = {
            "": "{0}",
            "centre": "I({0} - {0}_mean)",
            "standardise": "I(({0} - {0}_mean) / {0}_sd)",
        }
        return (forms | self._functions)[entry.variable.transform].format(entry.name)

    def formula(self, square: str) -> str:
        """`square` spells a square."""
        stage, response = self.stage, self.spelt(self.response)

        def term(column: int) -> str:
            return ":".join(
                (square if f.squared else "{}").format(self.spelt(self.entries[self._key(f)]))
                for f in stage.design.terms[column]
            )

        if self.distance.startswith("horizontal"):
            others = [term(c) for c in range(len(stage.design.terms)) if c != self.along]
            response, right = term(self.along), [*others, response]
        else:
            right = [term(column) for column in self.columns]
        terms = " + ".join(dict.fromkeys(filter(None, right))) or "1"
        return f"{response} ~ {terms}" if stage.fit.intercept else f"{response} ~ {terms} - 1"

    def new_values(self, quote: Callable[[str], str]) -> list[tuple[str, str]]:
        values = []
        for entry in self.entries.values():
            if entry is self.response:
                continue
            value = self.stage.value_at(entry.variable)
            if entry.level is not None:
                text = "1" if value == entry.level else "0"
            elif entry.variable.categorical:
                text = quote(inert(entry.variable.column.levels[int(value)]))
            else:
                text = repr(float(value))
            values.append((entry.name, text))
        # A data frame needs a column, to have a row.
        return values or [("row", "1")]


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def _identifier(name: str, used: set[str]) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    word = re.sub(r"[^A-Za-z0-9]+", "_", letters).strip("_")[:30].rstrip("_")
    word = word if word[:1].isalpha() else f"v{word}"
    while word in used or word in TAKEN or word.endswith(("_mean", "_sd")):
        word += "_"
    return word
