"""Downloads of the screen that a link describes."""

import flask
from flask import request

from regplane.components.engine.analysis.analysis import Analysis
from regplane.components.engine.export.results import FILENAME, with_results
from regplane.components.engine.export.spreadsheet import attachment, csv_download
from regplane.components.engine.frames.answer import screen
from regplane.components.engine.frames.frame import make_frame
from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.engine.settings.link import read_link
from regplane.components.hosts.dash.stored_sources import find_source
from regplane.components.hosts.page.offline import offline_page
from regplane.regression.errors import InputError

routes = flask.Blueprint("exports", __name__)


def analysis_of(link: str) -> Analysis:
    frame = make_frame(read_link(link, SETTINGS)[0], find_source)
    if frame.analysis is None or frame.content is None:
        raise InputError(frame.problems[-1])
    return frame.analysis


@routes.post("/api/export/csv")
def data() -> flask.Response:
    return csv_download(with_results(analysis_of(request.get_data(as_text=True))), FILENAME)


@routes.post("/api/export/html")
def scatter() -> flask.Response:
    link = request.get_data(as_text=True)
    credit = analysis_of(link).source.credit
    page = offline_page(screen(link, find=find_source), credit)
    return flask.Response(page, headers={"Content-Disposition": attachment("regplane-figure.html")})
