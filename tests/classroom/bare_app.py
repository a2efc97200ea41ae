"""The class room on a bare Flask app, with a page that stands in for the explorer."""

import secrets
from pathlib import Path

import flask
from werkzeug.middleware.proxy_fix import ProxyFix

from components.classroom import blueprint, room_table
from components.storage.database import Database
from regression.errors import InputError

ASSETS = Path(__file__).parents[2] / "assets"
OWN_PAGE = {"X-Requested-With": "regplane"}

PAGE = """<!doctype html><html lang="en"><title>Explorer</title><link rel="icon" href="data:,">
<link rel="stylesheet" href="assets/classroom/lecturer.css">
<style>:root { --accent: #0072b2; --on-accent: #fff; --paper: #fff; --ink: #111 }</style>
<script type="module" src="explorer.js"></script>
<main><button id="class">Class</button><div id="card" style="width: 200px"></div></main>
<dialog aria-label="Class"><div id="panel"></div></dialog></html>"""

SCRIPT = """import { mountClassroom } from "./assets/classroom/lecturer.js";
const [panel, card] = ["panel", "card"].map((id) => document.getElementById(id));
const open = (query) => watch(window.data = new URLSearchParams(query).get("data"));
const refresh = async () => window.table = await (await fetch(`table/${data}`)).json();
const { watch } = mountClassroom({ panel, card, open, refresh });
document.getElementById("class").onclick = () => panel.parentNode.showModal();"""


def create_app(directory):
    app = flask.Flask(__name__, static_folder=ASSETS, static_url_path="/assets")
    app.extensions["database"] = Database(Path(directory))
    app.register_blueprint(blueprint)
    app.wsgi_app = ProxyFix(app.wsgi_app, x_host=1, x_prefix=1)
    app.add_url_rule("/", "page", lambda: PAGE)
    app.add_url_rule(
        "/explorer.js", "script", lambda: (SCRIPT, {"Content-Type": "text/javascript"})
    )

    @app.get("/table/<data>")
    def table(data):
        try:
            found = room_table(data)
        except InputError as error:
            return {"error": str(error)}
        return {"rows": len(found.load()), "version": found.version} if found else {}

    return app


def a_run(**changes):
    run = {"id": secrets.token_hex(16), "student": secrets.token_hex(16), "answers": {}}
    return run | {"hand": "dominant", "finger": "index", "times": [100, 300, 1500]} | changes
