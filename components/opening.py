"""From a link's values to a table and a model that exist. What doesn't exist is named."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from components.caching import CACHES
from components.scenario import settings as s
from components.scenario.kinds import Setting
from components.scenario.reading import (
    GUESS,
    KEEP_CODES,
    OF_COLUMN,
    OF_FILE,
    SHEET,
    TYPE,
    reading_keys,
)
from components.scenario.scenario import Scenario, ignored
from components.sources import BUILT_IN
from components.sources.source import Source
from regression.design import Model
from regression.errors import InputError
from regression.reading import suggest_model
from regression.table import Table

FindSource = Callable[[str], Source]
_BY_COLUMN: tuple[Setting[Any], ...] = (s.TRANSFORM, s.AT, *OF_COLUMN)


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
        if self.source.room:
            return self.source.left_out(self.table)
        return tuple(int(row) - 1 for row in self.scenario[s.OMIT])


def pairs(predictors: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """The possible interactions by link value, which is looked up and never parsed."""
    return {f"{a}:{b}": (a, b) for a, b in combinations(predictors, 2)}


def built_in(key: str) -> Source:
    if key not in BUILT_IN:
        raise InputError(
            f"There is no data set named “{key[:60]}”; the built-in ones are {', '.join(BUILT_IN)}."
        )
    return BUILT_IN[key]


def open_scenario(scenario: Scenario, find: FindSource = built_in) -> Opened:
    problems: list[str] = []
    source = find(scenario[s.DATA])
    scenario = Scenario({**source.defaults, **scenario.values, s.DATA.key: source.key})
    scenario, table = _load(scenario, source, problems)
    scenario = _with_terms(_with_model(scenario, source, table, problems), table, problems)
    return Opened(_with_rows(scenario, source, table, problems), source, table, problems)


def _load(scenario: Scenario, source: Source, problems: list[str]) -> tuple[Scenario, Table]:
    if not source.sheet:
        cache = CACHES.simulations if source.settings else CACHES.data
        key = source.identity(scenario)
        return scenario, cache(key, lambda: source.load(scenario), source.key, source.version)
    find_sheet = source.sheet

    def check_sheet(trial: Scenario) -> None:
        sheet = find_sheet(trial)
        if trial[SHEET]:
            sheet.require_table()

    file_keys = [setting.key for setting in OF_FILE if setting in scenario]
    scenario = _workable(scenario, file_keys, check_sheet, problems)
    scenario = respelled(scenario, find_sheet(scenario).table())
    column_keys = [key for key in reading_keys(scenario) if key not in file_keys]
    scenario = _workable(scenario, column_keys, source.load, problems)
    table, response = source.load(scenario), scenario[s.RESPONSE]
    if response in table.columns and table[response].scored and not scenario[TYPE.of(response)]:
        # A labelled scale that is asked for as the response can only be meant as its numbers.
        scenario = scenario.updated({TYPE.key + response: "number"})
    return scenario, source.load(scenario)


def _workable(
    scenario: Scenario, keys: list[str], attempt: Callable[[Scenario], object], problems: list[str]
) -> Scenario:
    """Gives up only those of the keys that the file refuses."""
    try:
        attempt(scenario)
    except InputError:
        if not keys:
            raise
        for place, key in enumerate(keys):
            try:
                attempt(scenario.without(keys[place + 1 :]))
            except InputError as error:
                problems += [] if str(error) in problems else [str(error)]
                scenario = scenario.without([key])
    return scenario


def respelled(scenario: Scenario, table: Table) -> Scenario:
    """With the table's own name for every column that is named as the file spells it."""
    values = {}
    for key, value in scenario.values.items():
        family, dot, member = key.partition(".")
        if key == s.RESPONSE.key:
            value = table.own_name(value)
        elif key in (s.PREDICTORS.key, s.SQUARES.key, KEEP_CODES.key):
            value = tuple(dict.fromkeys(map(table.own_name, value)))
        elif key == s.INTERACTIONS.key:
            value = tuple(
                ":".join(map(table.own_name, pair.split(":"))) if pair.count(":") == 1 else pair
                for pair in value
            )
        is_by_column = any(family + dot == setting.key for setting in _BY_COLUMN)
        values[family + dot + table.own_name(member) if is_by_column else key] = value
    return Scenario(values)


def _with_model(scenario: Scenario, source: Source, table: Table, problems: list[str]) -> Scenario:
    response, asked, guess = scenario[s.RESPONSE], scenario[s.PREDICTORS], scenario[GUESS]
    if response and not _has(table, s.RESPONSE.key, response, problems, numeric=True):
        response = ""
    predictors = [name for name in asked if _has(table, s.PREDICTORS.key, name, problems)]
    unchosen = not predictors and (bool(asked) or s.PREDICTORS not in scenario)
    if guess and guess != response:
        # Predictors that were suggested for the wrong response go with it.
        scenario = scenario.without([GUESS.key])
        unchosen = unchosen or set(predictors) <= set(_suggested(table)["x"])
    if unchosen or not response:
        own = source.opening
        # A link can read even a built-in file so that its usual names are gone.
        is_gone = bool(own and source.sheet) and not {own["y"], *own["x"]} <= table.columns.keys()
        opening = own if own and not is_gone else _suggested(table, response)
        if not response and opening is not own:
            scenario = scenario.updated({GUESS.key: opening["y"]})
        response = response or opening["y"]
        if unchosen:
            predictors = [name for name in opening["x"] if name != response]
            scenario = Scenario({**opening, **scenario.values})
    if response in predictors:
        predictors.remove(response)
        problems.append(f"“{response}” is the response, so it is not also a predictor.")
    return scenario.updated({s.RESPONSE.key: response, s.PREDICTORS.key: tuple(predictors)})


def _has(table: Table, key: str, name: str, problems: list[str], numeric: bool = False) -> bool:
    """`name` is the key's value or, in a family, its member."""
    if name not in table.columns:
        reason = f"the table has no column “{name[:60]}”"
    elif numeric and table[name].kind == "category":
        reason = f"“{name}” holds categories"
    else:
        return True
    problems.append(
        ignored(key + name, "…", reason) if key[-1] == "." else ignored(key, name, reason)
    )
    return False


def _with_terms(scenario: Scenario, table: Table, problems: list[str]) -> Scenario:
    """What the link says about columns that have since left the model goes quietly."""
    predictors = scenario[s.PREDICTORS]
    in_model = (scenario[s.RESPONSE], *predictors)
    stale = [
        family.key + name
        for family in _BY_COLUMN
        for name, value in scenario.family(family).items()
        if value in ("", ())
        or not _has(table, family.key, name, problems, numeric=family is s.TRANSFORM)
        or (name not in in_model and family not in OF_COLUMN)
    ]
    squares = [n for n in scenario[s.SQUARES] if _has(table, s.SQUARES.key, n, problems, True)]
    kept = [n for n in scenario[KEEP_CODES] if _has(table, KEEP_CODES.key, n, problems)]
    lists = {
        s.SQUARES.key: tuple(name for name in squares if name in predictors),
        s.INTERACTIONS.key: _interactions(scenario, table, predictors, problems),
        KEEP_CODES.key: tuple(kept),
    }
    return scenario.updated(lists).without([*stale, *(key for key in lists if not lists[key])])


def _suggested(table: Table, response: str = "") -> dict[str, Any]:
    try:
        response, predictors = suggest_model(table, response)
    except InputError:
        response, predictors = next(iter(table.columns)), tuple(table.columns)[1:2]
    # A column that waits for a choice is better than none: its question then shows beside the fit.
    waiting = tuple(n for n, column in table.columns.items() if column.doubt and n != response)
    return {"y": response, "x": predictors or waiting[:1]}


def _interactions(
    scenario: Scenario, table: Table, predictors: tuple[str, ...], problems: list[str]
) -> tuple[str, ...]:
    chosen = set(scenario[s.INTERACTIONS])
    if not chosen:
        return ()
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
    if source.room:
        reason = "a class room stores which runs are left out. Select a run and press Leave out"
        problems.append(ignored(s.OMIT.key, ",".join(s.OMIT.write(scenario[s.OMIT])), reason))
        return scenario.without([s.OMIT.key])
    rows = {row for row in scenario[s.OMIT] if row.is_integer() and 1 <= row <= last}
    if bad := [row for row in scenario[s.OMIT] if row not in rows]:
        problems.append(ignored(s.OMIT.key, f"{bad[0]:g}", "there is no such row"))
    return scenario.updated({s.OMIT.key: tuple(sorted(rows))}).without([] if rows else [s.OMIT.key])
