"""The callback that fills the Share dialog."""

import flask
import segno
from dash import Dash, Input, Output, html

from components.classroom.address import for_phones
from components.export.python_script import python_script
from components.export.r_script import r_script
from components.frames.registry import SETTINGS
from components.routes.exports import stage_of
from components.scenario.scenario import read_link
from components.scenario.settings import DATA
from regression.errors import InputError

MAX_QR_LETTERS = 1200
ACCESS = {
    "upload": "Anyone who has this link can see and download your data.",
    "file": "Anyone who has this link can see and download your data while regplane runs.",
    "room": "A class’s data open only in your browser. Share the CSV file instead.",
}
LOCAL = "It works only on this computer. To reach others, start regplane with --host 0.0.0.0."


def add_share_callback(app: Dash) -> None:
    outputs = ("share-link", "share-warning", "share-qr", "r-code", "python-code")

    @app.callback(
        [Output(id, "children") for id in outputs],
        Input("shared", "data"),
        prevent_initial_call=True,
    )
    def share(shared: dict[str, str]) -> list[object]:
        link, address = str(shared["link"]), for_phones()
        root = flask.request.root_url.rstrip("/") if address.obstacle else address.root
        url = f"{root}/?{link}"
        kind = read_link(link, SETTINGS)[0][DATA].partition("-")[0]
        warnings = [ACCESS.get(kind, ""), LOCAL if address.obstacle == "loopback" else ""]
        return [url, " ".join(filter(None, warnings)), _qr(url), *_scripts(link)]


def _qr(url: str) -> object:
    if len(url) > MAX_QR_LETTERS:
        return html.P("This link is too long for a QR code.", className="hint")
    code = segno.make(url, error="l", micro=False).svg_data_uri(light="#fff", omitsize=True)
    return html.Img(src=code, alt="QR code of the link")


def _scripts(link: str) -> list[str]:
    try:
        stage = stage_of(link)
    except InputError as error:
        return [f"There is no fit to reproduce. {error}"] * 2
    return [r_script(stage), python_script(stage)]
