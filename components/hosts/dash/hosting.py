"""What a Flask server gives the explorer's routes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import flask

from regplane.components.engine.engine import Engine

EXTENSION = "regplane"


@dataclass(frozen=True)
class Hosting:
    engine: Engine
    # From a link's query to the address that others can open, and warnings about sharing it.
    locate: Callable[[str], tuple[str, list[str]]]
    # The titles of the visitor's own tables, by key.
    uploads: Callable[[], Mapping[str, str]] = dict


def hosting() -> Hosting:
    return flask.current_app.extensions[EXTENSION]
