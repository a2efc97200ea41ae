"""The finger-tapping experiment: students' phones at /join, the lecturer's side at /class."""

import flask

from regplane.components.classroom import lecturer, phone, refusals
from regplane.components.classroom.tables import room_source

__all__ = ["blueprint", "room_source"]

blueprint = flask.Blueprint("classroom", __name__, template_folder="templates")
blueprint.register_blueprint(phone.routes)
blueprint.register_blueprint(lecturer.routes)
refusals.answer_as_json(blueprint)


@blueprint.after_request
def never_cache(response: flask.Response) -> flask.Response:
    response.cache_control.no_store = True
    return response
