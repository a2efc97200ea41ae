"""Putting the app together."""

import mimetypes
import os
from pathlib import Path

import flask
from dash import Dash
from platformdirs import user_data_path
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.wrappers import Response

from components import classroom, routes
from components.classroom.address import is_from_this_machine
from components.page.delivery import add_delivery, compressed_plotly
from components.page.layout import layout
from components.page.share import add_share_callback
from components.page.shell import Page
from components.sources.source import Source
from components.storage.database import Database

MAX_REQUEST_BYTES = 1_000_000


def proxies() -> int:
    """How many proxies stand in front. Only then are their headers believed."""
    return int(os.environ.get("REGPLANE_PROXIES") or 0)


def create_app(
    data_dir: Path | None = None, host: str | None = None, file: Source | None = None
) -> Dash:
    """`host` is the address listened on, if known. `file` opens first on this computer."""
    mimetypes.add_type(
        "text/javascript", ".js"
    )  # Windows may say text/plain, which modules refuse.
    server = flask.Flask("regplane", static_folder=None)
    server.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        LISTEN_HOST=host,
        PUBLIC_URL=os.environ.get("REGPLANE_PUBLIC_URL"),
        FILE=file,
    )
    directory = data_dir or os.environ.get("REGPLANE_DATA_DIR") or user_data_path("regplane", False)
    server.extensions["database"] = Database(Path(directory))
    server.register_blueprint(routes.blueprint)
    server.register_blueprint(classroom.blueprint)
    server.before_request(_open_the_file)

    app = Page(server)
    app.layout = layout()
    add_share_callback(app)
    add_delivery(server, app.csp_hashes())
    compressed_plotly("br")  # So that the first visitor does not wait for it.
    if count := proxies():
        trusted = dict.fromkeys(("x_for", "x_proto", "x_host", "x_prefix"), 1) | {"x_for": count}
        server.wsgi_app = ProxyFix(server.wsgi_app, **trusted)  # type: ignore[method-assign]
    return app


def _open_the_file() -> Response | None:
    """The key of the file stays unknown to other computers until a link is shared."""
    request, file = flask.request, flask.current_app.config["FILE"]
    if not file or request.path != "/" or "data" in request.args or "lesson" in request.args:
        return None
    if not is_from_this_machine():
        return None
    rest = request.query_string.decode(errors="replace")
    return flask.redirect(f"{request.script_root}/?data={file.key}{'&' * bool(rest)}{rest}")
