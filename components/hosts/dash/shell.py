"""The Dash app, with a page that works under any path prefix."""

from typing import Any

import flask
from dash import Dash
from markupsafe import Markup

from regplane.components.hosts.dash.delivery import PLOTLY_PATH
from regplane.components.hosts.page.files import ASSETS, STYLESHEETS, modules

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>regplane: multiple regression in 3D</title>
<link rel="icon" href="{root}/assets/icon.svg">
{links}
</head>
<body>
<noscript>regplane needs JavaScript.</noscript>
{app_entry}
{config}
{scripts}
{renderer}
<script type="module" src="{root}/assets/js/main.js"></script>
</body>
</html>"""


class Page(Dash):
    """Dash fixes its prefix at start-up. This one takes it from each request."""

    def __init__(self, server: flask.Flask) -> None:
        super().__init__(
            __name__,
            server=server,  # type: ignore[arg-type]
            assets_folder=str(ASSETS),
            include_assets_files=False,
            update_title=None,
            shared_storage=None,
            enable_mcp=False,
        )
        self._modules = modules()

    def _config(self) -> dict[str, Any]:
        prefix = flask.request.script_root + "/" if flask.has_request_context() else "/"
        return {**super()._config(), "requests_pathname_prefix": prefix}  # type: ignore[no-untyped-call]

    def interpolate_index(self, **parts: str) -> str:  # type: ignore[override]
        if flask.request.path != "/":
            flask.abort(404)
        root = Markup.escape(flask.request.script_root)
        links = [f'<link id="plotly" rel="preload" as="script" href="{root}{PLOTLY_PATH}">']
        links += [f'<link rel="stylesheet" href="{root}/assets/{name}">' for name in STYLESHEETS]
        links += [f'<link rel="modulepreload" href="{root}/assets/{m}">' for m in self._modules]
        parts["scripts"] = parts["scripts"].replace('src="/', f'src="{root}/')
        return PAGE.format(root=root, links="\n".join(links), **parts)
