"""The explorer inside someone else's Dash app. Importing this adds its routes to that app."""

import contextlib
import mimetypes
import threading
from collections.abc import Mapping
from typing import Any

import dash
import flask
from cachetools import LRUCache
from dash.exceptions import AppNotFoundError

from regplane.components.engine.engine import Engine
from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.engine.settings.link import write_link
from regplane.components.engine.sources import built_in
from regplane.components.engine.sources.source import Source
from regplane.components.hosts.dash.component import SCRIPT, ExplorerComponent
from regplane.components.hosts.dash.delivery import PLOTLY_PATH, add_delivery
from regplane.components.hosts.dash.hosting import EXTENSION, Hosting
from regplane.components.hosts.dash.routes.explorer import answer_as_api, routes
from regplane.components.hosts.page.files import ASSETS
from regplane.components.hosts.page.skeleton import linked_page, skeleton
from regplane.components.hosts.python.keywords import shown_link
from regplane.regression.errors import InputError

FOLDER = "_regplane"
MAX_REQUEST_BYTES = 1_000_000
MAX_PASSING_TABLES = 100

# Tables given at start-up stay. Those given in callbacks could grow without end.
_lasting: dict[str, Source] = {}
_passing: LRUCache[str, Source] = LRUCache(MAX_PASSING_TABLES)
_lock = threading.Lock()


class DashExplorer(ExplorerComponent):
    """The explorer, in an iframe.

    `data` and `keys` are as for `regplane.fit`, and `keys` may be any of a link's. Callbacks can
    set and read `link`, `y`, `x` and `selected`, set `settings` to a dict of link keys, and
    read `fit`.
    """

    def __init__(
        self,
        id: str | Mapping[str, Any],
        data: Any = None,
        formula: str | None = None,
        *,
        style: Mapping[str, Any] | None = None,
        className: str | None = None,
        **keys: Any,
    ) -> None:
        source, link = shown_link(data, formula, keys, _engine.caches)
        with _lock:
            (_passing if flask.has_request_context() else _lasting)[source.key] = source
        query = write_link(link, SETTINGS)
        super().__init__(id=id, link=query, framed=True, style=style, className=className)


def _find(key: str) -> Source:
    with _lock:
        if source := _lasting.get(key) or _passing.get(key):
            return source
    if key.startswith(("table-", "file-")):
        raise InputError("This table is no longer held by the app. Load the page again.")
    return built_in(key)


def _locate(query: str) -> tuple[str, list[str]]:
    url = f"{flask.request.base_url.removesuffix('api/share')}?{query}"
    return url, ["Anyone who can open this app can open this link, and download its data."]


_engine = Engine(_find)
_api = flask.Blueprint("api", __name__)
_api.register_blueprint(routes)
answer_as_api(_api)
_blueprint = flask.Blueprint(FOLDER, __name__, static_folder=ASSETS, static_url_path="/assets")
_blueprint.register_blueprint(_api)
_blueprint.teardown_request(lambda _: _engine.caches.measure_again())
add_delivery(_blueprint)


@_blueprint.get("/")
def _page() -> str:
    return linked_page(".", PLOTLY_PATH, "js/hosts/framed.js", skeleton())


@_blueprint.before_request
def _limit_the_request() -> None:
    flask.request.max_content_length = MAX_REQUEST_BYTES


def _join(app: dash.Dash) -> None:
    """As routes of the app's own server, they are behind whatever login it has."""
    server = app.server
    if not isinstance(server, flask.Flask) or EXTENSION in server.extensions:
        return
    # Windows may say text/plain, which modules refuse.
    mimetypes.add_type("text/javascript", ".js")
    try:
        server.register_blueprint(_blueprint, url_prefix=app.config.routes_pathname_prefix + FOLDER)
    except AssertionError as error:
        raise RuntimeError(
            "The app has started, so the explorer's routes cannot be added. Put "
            "`from regplane import DashExplorer` at the top of your program."
        ) from error
    server.extensions[EXTENSION] = Hosting(_engine, _locate)
    app.config.external_scripts.append(app.get_relative_path(f"/{FOLDER}/assets/{SCRIPT}"))


dash.hooks.setup()(_join)
with contextlib.suppress(AppNotFoundError):
    _join(dash.get_app())
