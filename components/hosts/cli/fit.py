"""`regplane fit`: the screen's fit, in the terminal."""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from regplane.components.engine.analysis.analysis import Analysis
from regplane.components.engine.display import explain
from regplane.components.engine.resolving import resolve
from regplane.components.engine.settings import shared as s
from regplane.components.engine.settings.kinds import Setting
from regplane.components.engine.settings.link import Link, by_key
from regplane.components.engine.settings.reading import (
    GUESS,
    KEEP_CODES,
    MISSING,
    MISSING_IN,
    OF_COLUMN,
    OF_FILE,
    TEXT,
    TYPE,
)
from regplane.components.engine.sources import BUILT_IN
from regplane.components.engine.sources.files import local_file, require_table
from regplane.components.engine.sources.source import Source
from regplane.components.hosts.cli.report import as_json, as_text, with_flags
from regplane.regression.errors import InputError

SIMULATION = {setting.key: setting for src in BUILT_IN.values() for setting in src.settings}
OPTIONS: dict[str, Setting[Any]] = {
    **by_key(s.RESPONSE, s.PREDICTORS, s.DISTANCE, *OF_FILE),
    **SIMULATION,
    KEEP_CODES.key: KEEP_CODES,
}
_OF_NAMES = ("encoding", "header", "table")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("regplane fit", description=__doc__, allow_abbrev=False)
    parser.add_argument("source", metavar="SOURCE", help=f"a file, or one of {', '.join(BUILT_IN)}")
    for key, setting in OPTIONS.items():
        choices = f": {', '.join(setting.options)}" if hasattr(setting, "options") else ""
        parser.add_argument(f"--{key}", action="append", help=setting.label + choices)
    readings = ", ".join(filter(None, TYPE.options))
    parser.add_argument("--type", action="append", default=[], metavar="COL=TYPE", help=readings)
    for flag, form, meaning in (
        ("--missing", "[COL=]VALUE", "A value that counts as missing, in one column or in all"),
        ("--text", "COL=MEANING", f"{TEXT.label}: {', '.join(TEXT.options)}"),
        ("--century", "COL=YEAR", "The first of the hundred years that two digits can mean"),
    ):
        parser.add_argument(flag, action="append", default=[], metavar=form, help=meaning)
    parser.add_argument("--no-intercept", action="store_true", help="Fit through the origin")
    parser.add_argument("--json", action="store_true", help="Print JSON, at full precision")
    return parser


def run_fit(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    source = _source(options.source)
    link = _link(options, source)
    require_table(source, link)
    _require_columns(link, source)
    resolved = resolve(link, lambda key: source)
    if resolved.problems:
        raise InputError(resolved.problems[0])
    columns = [
        resolved.table[name] for name in (resolved.model.response, *resolved.model.predictors)
    ]
    for column in columns:
        for question in column.decisions:
            if question.text == column.doubt:
                raise InputError(with_flags(question))
    analysis = Analysis(resolved)
    if analysis.problems:
        raise InputError(analysis.problems[0])
    decisions = [*resolved.table.decisions, *(d for column in columns for d in column.decisions)]
    notes = [*explain.dropped_rows(analysis.regression), *map(with_flags, decisions)]
    notes += explain.unsettled(analysis.regression)
    if not source.sheet:
        notes = [*resolved.table.notes, *notes]
    if GUESS in resolved.link:
        notes.append(f"The response, “{resolved.model.response}”, is a guess. Choose it with --y.")
    if options.json:
        json.dump(
            as_json(analysis, notes), sys.stdout, indent=2, ensure_ascii=False, allow_nan=False
        )
        print()
    else:
        print(as_text(analysis, notes))


def _source(name: str) -> Source:
    if Path(name).is_file() or (name not in BUILT_IN and Path(name).exists()):
        return local_file(Path(name))
    if name not in BUILT_IN:
        raise InputError(f"“{name}” is not a file, or one of {', '.join(BUILT_IN)}.")
    return BUILT_IN[name]


def _link(options: argparse.Namespace, source: Source) -> Link:
    asked = [(f"--{key}", setting, getattr(options, key)) for key, setting in OPTIONS.items()]
    for family in OF_COLUMN:
        flag, by_column = family.key.removesuffix("."), defaultdict(list)
        for pair in getattr(options, flag):
            column, _, value = pair.rpartition("=")
            by_column[column].append(value)
        for column, given in by_column.items():
            everywhere = family is MISSING_IN and not column
            asked.append((f"--{flag}", MISSING if everywhere else family.of(column), given))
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
    return Link({**source.defaults, **values})


def _require_columns(link: Link, source: Source) -> None:
    """A link falls back on other columns. A command must fit what it was asked to, or stop."""
    table = source.sheet(link).table() if source.sheet else source.load(link)
    named = [link[s.RESPONSE], *link[s.PREDICTORS], *link[KEEP_CODES]]
    members = [name for family in OF_COLUMN for name in link.family(family)]
    for name in (*filter(None, named), *members):
        try:
            table[name]
        except InputError as error:
            # The likely cause is how the names were decoded, or which line they came from.
            causes = [d for d in table.decisions if any(r.key in _OF_NAMES for r in d.remedies)]
            raise InputError(" ".join([str(error), *map(with_flags, causes)])) from error
