"""From a link's values to a table and a model that exist. What doesn't exist is named."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from components.caching import Cache, byte_cache
from components.scenario import settings as s
from components.scenario.kinds import Setting
from components.scenario.scenario import Scenario, ignored
from components.sources import BUILT_IN
from components.sources.source import Source
from regression.design import Model
from regression.errors import InputError
from regression.reading import suggest_model
from regression.table import Table

FindSource = Callable[[str], Source]
_small_tables: Cache[Table] = byte_cache(4, lambda table: table.nbytes + 2000)


@dataclass(frozen=True)
class Opened:
    scenario: Scenario
    source: Source
    table: Table
    problems: list[str]

    @property
    def model(self) -> Model:
        scenario, predictors = self.scenario, self.scenario[s.PREDICTORS]
        chosen = scenario[s.INTERACTIONS]
        return Model(
            scenario[s.RESPONSE],
            predictors,
            tuple((name, how) for name, how in scenario.family(s.TRANSFORM).items() if how),
            scenario[s.SQUARES],
            tuple(p for key, p in pairs(predictors).items() if key in chosen) if chosen else (),
            scenario[s.INTERCEPT],
        )

    @property
    def omitted(self) -> tuple[int, ...]:
        """Positions in the table, counted from 0."""
        return tuple(int(row) - 1 for row in self.scenario[s.OMIT])


def pairs(predictors: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """The possible interactions by link value, which is looked up and never parsed."""
    return {f"{a}:{b}": (a, b) for a, b in combinations(predictors, 2)}


def built_in(key: str) -> Source:
    if key not in BUILT_IN:
        raise InputError(f"the data sets are {', '.join(BUILT_IN)}")
    return BUILT_IN[key]


def open_scenario(scenario: Scenario, find: FindSource = built_in) -> Opened:
    problems: list[str] = []
    try:
        source = find(scenario[s.DATA])
    except InputError as error:
        problems.append(ignored(s.DATA.key, scenario[s.DATA], str(error)))
        source = BUILT_IN[s.DATA.default]
    scenario = Scenario({**source.defaults, **scenario.values, s.DATA.key: source.key})
    scenario, table = _load(scenario, source, problems)
    scenario = _with_model(scenario, source, table, problems)
    return Opened(_with_rows(scenario, source, table, problems), source, table, problems)


def _load(scenario: Scenario, source: Source, problems: list[str]) -> tuple[Scenario, Table]:
    if not source.sheet:
        return scenario, _small_tables(source.identity(scenario), lambda: source.load(scenario))
    # Give up the link's ways of reading the file one by one, until it reads.
    for keys in ([s.SHEET.key], [s.TYPE.key + name for name in scenario.family(s.TYPE)]):
        try:
            (source.sheet if keys == [s.SHEET.key] else source.load)(scenario)
        except InputError as error:
            problems.append(str(error))
            scenario = scenario.without(keys)
    return scenario, source.load(scenario)


def _with_model(scenario: Scenario, source: Source, table: Table, problems: list[str]) -> Scenario:
    def exists(key: str, name: str) -> bool:
        if name not in table.columns:
            problems.append(ignored(key, name, f"the table has no column “{name[:60]}”"))
        return name in table.columns

    asked = scenario[s.PREDICTORS]
    response = scenario[s.RESPONSE]
    if response and not exists(s.RESPONSE.key, response):
        response = ""
    predictors = [name for name in asked if exists(s.PREDICTORS.key, name)]
    unchosen = not predictors and (bool(asked) or s.PREDICTORS not in scenario)
    if unchosen or not response:
        opening = source.opening or _suggested(table)
        response = response or opening["y"]
        if unchosen:
            predictors = [name for name in opening["x"] if name != response]
            scenario = Scenario({**opening, **scenario.values})
    if response in predictors:
        predictors.remove(response)
        problems.append(f"“{response}” is the response, so it is not also a predictor.")

    # What the link says about columns that have since left the model goes quietly.
    families: list[Setting[Any]] = [s.TRANSFORM, s.AT]
    stale = [
        family.key + name
        for family in families
        for name, value in scenario.family(family).items()
        if not exists(family.key + name, name) or name not in (response, *predictors) or value == ""
    ]
    model: dict[str, object] = {s.RESPONSE.key: response, s.PREDICTORS.key: tuple(predictors)}
    if s.SQUARES in scenario:
        squares = [name for name in scenario[s.SQUARES] if exists(s.SQUARES.key, name)]
        model[s.SQUARES.key] = tuple(name for name in squares if name in predictors)
    if s.INTERACTIONS in scenario:
        model[s.INTERACTIONS.key] = _interactions(scenario, table, tuple(predictors), problems)
    stale += [key for key in (s.SQUARES.key, s.INTERACTIONS.key) if not model.get(key)]
    return scenario.updated(model).without(stale)


def _suggested(table: Table) -> dict[str, Any]:
    try:
        response, predictors = suggest_model(table)
    except InputError:
        # The fit then says what is wrong, and the data view lets the user mend it.
        response, predictors = next(iter(table.columns)), tuple(table.columns)[1:2]
    return {"y": response, "x": predictors}


def _interactions(
    scenario: Scenario, table: Table, predictors: tuple[str, ...], problems: list[str]
) -> tuple[str, ...]:
    chosen = set(scenario[s.INTERACTIONS])
    for value in scenario[s.INTERACTIONS]:
        rests = [value.removeprefix(f"{a}:") for a in table.columns if value.startswith(f"{a}:")]
        if not any(rest in table.columns for rest in rests):
            problems.append(ignored(s.INTERACTIONS.key, value, "it must be two columns, as in a:b"))
    possible = pairs(predictors).items()
    return tuple(key for key, (a, b) in possible if key in chosen or f"{b}:{a}" in chosen)


def _with_rows(scenario: Scenario, source: Source, table: Table, problems: list[str]) -> Scenario:
    # A simulation's rows come back when n grows again.
    last = s.SIZE.high if s.SIZE in source.settings else len(table)
    if scenario[s.SELECT] > last:
        problems.append(ignored(s.SELECT.key, str(scenario[s.SELECT]), "there is no such row"))
        scenario = scenario.without([s.SELECT.key])
    if s.OMIT not in scenario:
        return scenario
    rows = {row for row in scenario[s.OMIT] if row.is_integer() and 1 <= row <= last}
    if bad := [row for row in scenario[s.OMIT] if row not in rows]:
        problems.append(ignored(s.OMIT.key, f"{bad[0]:g}", "there is no such row"))
    return scenario.updated({s.OMIT.key: tuple(sorted(rows))}).without([] if rows else [s.OMIT.key])
