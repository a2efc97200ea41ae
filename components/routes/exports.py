"""Downloads of the screen that a link describes."""

import flask
from flask import request

from components.export.offline import offline_page
from components.export.results import FILENAME, with_results
from components.frames.answer import screen
from components.frames.frame import make_frame
from components.frames.registry import SETTINGS
from components.scenario.scenario import read_link
from components.spreadsheet import attachment, csv_download
from components.stage import Stage
from components.stored_sources import find_source
from regression.errors import InputError

routes = flask.Blueprint("exports", __name__)


def stage_of(link: str) -> Stage:
    frame = make_frame(read_link(link, SETTINGS)[0], find_source)
    if frame.stage is None or frame.picture is None:
        raise InputError(frame.problems[-1])
    return frame.stage


@routes.post("/api/export/csv")
def data() -> flask.Response:
    return csv_download(with_results(stage_of(request.get_data(as_text=True))), FILENAME)


@routes.post("/api/export/html")
def figure() -> flask.Response:
    link = request.get_data(as_text=True)
    credit = stage_of(link).source.credit
    page = offline_page(screen(link, find=find_source), credit)
    return flask.Response(page, headers={"Content-Disposition": attachment("regplane-figure.html")})
