"""`regplane fit`: the screen's fit, in the terminal."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from components.cli.report import as_json, as_text
from components.display import explain
from components.opening import open_scenario
from components.scenario import settings as s
from components.scenario.kinds import Setting
from components.scenario.reading import KEEP_CODES, SHEET, TYPE
from components.scenario.scenario import Scenario
from components.sources import BUILT_IN
from components.sources.files import local_file
from components.sources.source import Source
from components.stage import Stage
from regression.errors import InputError

SIMULATION = {setting.key: setting for src in BUILT_IN.values() for setting in src.settings}
OPTIONS: dict[str, Setting[Any]] = {
    **{setting.key: setting for setting in (s.RESPONSE, s.PREDICTORS, s.DISTANCE, SHEET)},
    **SIMULATION,
    KEEP_CODES.key: KEEP_CODES,
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("regplane fit", description=__doc__, allow_abbrev=False)
    parser.add_argument("source", metavar="SOURCE", help=f"a file, or one of {', '.join(BUILT_IN)}")
    for key, setting in OPTIONS.items():
        choices = f": {', '.join(setting.options)}" if hasattr(setting, "options") else ""
        parser.add_argument(f"--{key}", action="append", help=setting.label + choices)
    readings = ", ".join(filter(None, TYPE.options))
    parser.add_argument("--type", action="append", default=[], metavar="COL=TYPE", help=readings)
    parser.add_argument("--no-intercept", action="store_true", help="Fit through the origin")
    parser.add_argument("--json", action="store_true", help="Print JSON, at full precision")
    return parser


def run_fit(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    source = _source(options.source)
    scenario = _scenario(options, source)
    _require_columns(scenario, source)
    opened = open_scenario(scenario, lambda key: source)
    if opened.problems:
        raise InputError(opened.problems[0])
    for name in (opened.model.response, *opened.model.predictors):
        if doubt := opened.table[name].doubt:
            raise InputError(f"{doubt} Say which with --type '{name}=…'; see --help.")
    stage = Stage(opened)
    if stage.problems:
        raise InputError(stage.problems[0].replace(" was ignored", " cannot be used"))
    regression = stage.regression
    notes = [*stage.table.notes, *explain.left_out(regression), *explain.unsettled(regression)]
    if options.json:
        json.dump(as_json(stage, notes), sys.stdout, indent=2, ensure_ascii=False, allow_nan=False)
        print()
    else:
        print(as_text(stage, notes))


def _source(name: str) -> Source:
    if Path(name).is_file() or (name not in BUILT_IN and Path(name).exists()):
        return local_file(Path(name))
    if name not in BUILT_IN:
        raise InputError(f"“{name}” is not a file, or one of {', '.join(BUILT_IN)}.")
    return BUILT_IN[name]


def _scenario(options: argparse.Namespace, source: Source) -> Scenario:
    asked = [(f"--{key}", setting, getattr(options, key)) for key, setting in OPTIONS.items()]
    for pair in options.type:
        column, _, reading = pair.rpartition("=")
        asked.append(("--type", TYPE.of(column), [reading]))
    values: dict[str, Any] = {s.INTERCEPT.key: not options.no_intercept}
    for flag, setting, texts in asked:
        if texts is None:
            continue
        if setting.key in SIMULATION and setting not in source.settings:
            raise InputError(f"{flag} does not apply to {options.source}.")
        try:
            values[setting.key] = setting.read(texts)
        except InputError as error:
            raise InputError(f"{flag} {texts[-1]}: {error}.") from error
    return Scenario({**source.defaults, **values})


def _require_columns(scenario: Scenario, source: Source) -> None:
    """A link falls back on other columns. A command must fit what it was asked to, or stop."""
    table = source.load(scenario)
    named = [scenario[s.RESPONSE], *scenario[s.PREDICTORS], *scenario[KEEP_CODES]]
    for name in (*filter(None, named), *scenario.family(TYPE)):
        table[name]
