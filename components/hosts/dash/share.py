"""The callback that fills the Share dialog."""

import flask
import segno
from dash import Dash, Input, Output, html

from regplane.components.classroom.address import for_phones
from regplane.components.engine.export.python_script import python_script
from regplane.components.engine.export.r_script import r_script
from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.engine.settings.link import read_link
from regplane.components.engine.settings.shared import DATA
from regplane.components.hosts.dash.routes.exports import analysis_of
from regplane.regression.errors import InputError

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
        analysis = analysis_of(link)
    except InputError as error:
        return [f"There is no fit to reproduce. {error}"] * 2
    return [r_script(analysis), python_script(analysis)]
