"""What the R and Python scripts share: safe names, places in the CSV file, and the formula.

Users' text reaches a script only inside a comment or an escaped string.
"""

import keyword
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from components.export.results import with_results
from components.scenario.settings import DISTANCE
from components.spreadsheet import inert
from components.stage import Stage
from components.views.prediction import PREDICT
from regression.design import Variable

TAKEN = {
    *keyword.kwlist,
    *("function", "repeat", "next", "TRUE", "FALSE", "NULL", "NA", "Inf", "NaN", "NA_real_"),
    *(
        "NA_integer_",
        "NA_character_",
        "NA_complex_",
        "I",
        "C",
        "Q",
        "np",
        "log",
        "exp",
        "Intercept",
    ),
    *("d", "raw", "fit", "pd", "smf", "cloud", "normal", "cluster", "new", "row"),
}


@dataclass(frozen=True)
class Entry:
    variable: Variable
    name: str
    # In the CSV file, counted from 0.
    position: int

    @property
    def remark(self) -> str:
        original = "".join(c if c.isprintable() else " " for c in self.variable.name)
        return "" if original == self.name else f"  # {original}"

    @property
    def levels(self) -> list[str]:
        """As the CSV file spells them."""
        return [inert(self.variable.column.levels[i]) for i in self.variable.levels]


class Plan:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        table = with_results(stage)
        order = [""] * bool(len(table.row_names)) + list(table.columns)
        self.in_fit = len(order) - 1
        self.cluster = None if stage.fit.clusters is None else order.index(table.cluster or "")
        self.entries: dict[str, Entry] = {}
        for variable in (stage.response, *stage.design.predictors.values()):
            name = _identifier(variable.name, {entry.name for entry in self.entries.values()})
            self.entries[variable.name] = Entry(variable, name, order.index(variable.name))
        self.distance = stage.scenario[DISTANCE] if stage.plane else "vertical"
        self.predicts = stage.scenario[PREDICT] and not stage.plane

    @property
    def scaled(self) -> list[Entry]:
        scalings = ("centre", "standardise")
        return [entry for entry in self.entries.values() if entry.variable.transform in scalings]

    @property
    def along(self) -> int:
        """The design column that a horizontal distance runs along."""
        return self.stage.design.columns_of(self.stage.axes[int(self.distance[-1]) - 1].name)[0]

    def spelt(self, functions: Mapping[str, str]) -> dict[str, str]:
        """Each variable in a formula. `functions` spells log and exp."""
        forms = {
            "": "{0}",
            "centre": "I({0} - {0}_mean)",
            "standardise": "I(({0} - {0}_mean) / {0}_sd)",
            **functions,
        }
        return {k: forms[e.variable.transform].format(e.name) for k, e in self.entries.items()}

    def formula(
        self, functions: Mapping[str, str], square: str, keep: Callable[[list[int]], bool]
    ) -> str:
        """`keep` is asked about the design columns of each term of the formula."""
        spelt, terms = self.spelt(functions), dict[str, list[int]]()
        for column, term in enumerate(self.stage.design.terms):
            parts = [(square if f.squared else "{}").format(spelt[f.variable.name]) for f in term]
            terms.setdefault(":".join(parts), []).append(column)
        right = [text for text, columns in terms.items() if text and keep(columns)] or ["1"]
        response = spelt[self.stage.response.name]
        if self.distance.startswith("horizontal"):
            along = list(terms)[self.along]
            response, right = along, [*(t for t in terms if t not in ("", along)), response]
        return f"{response} ~ {' + '.join(right)}{' - 1' * (not self.stage.fit.intercept)}"

    def new_values(self, quote: Callable[[str], str]) -> list[tuple[str, str]]:
        values = []
        for variable in self.stage.design.predictors.values():
            value = self.stage.value_at(variable)
            level = inert(variable.column.levels[int(value)]) if variable.categorical else ""
            text = quote(level) if variable.categorical else repr(float(value))
            values.append((self.entries[variable.name].name, text))
        return values


def _identifier(name: str, used: set[str]) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    word = re.sub(r"[^A-Za-z0-9]+", "_", letters).strip("_")[:30].rstrip("_")
    word = word if word[:1].isalpha() else f"v{word}"
    while word in used or word in TAKEN or word.endswith(("_mean", "_sd")):
        word += "_"
    return word
