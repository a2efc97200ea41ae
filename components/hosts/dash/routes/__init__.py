"""The HTTP routes that are not Dash's own."""

import flask
from werkzeug.exceptions import HTTPException

from regplane.components.classroom.address import is_from_this_machine
from regplane.components.hosts.dash.routes import exports, frames, lessons, uploads
from regplane.components.hosts.dash.storage.database import StorageError
from regplane.regression.errors import InputError

blueprint = flask.Blueprint("api", __name__)
for module in (frames, uploads, exports, lessons):
    blueprint.register_blueprint(module.routes)


@blueprint.get("/healthz")
def health() -> tuple[dict[str, str], int]:
    if problem := flask.current_app.extensions["health"].problem():
        message = problem.with_path if is_from_this_machine() else str(problem)
        return {"status": "degraded", "error": message}, 503
    return {"status": "ok"}, 200


@blueprint.errorhandler(InputError)
def refuse(error: InputError) -> tuple[dict[str, str], int]:
    return {"error": str(error)}, 503 if isinstance(error, StorageError) else 400


@blueprint.errorhandler(HTTPException)
def refuse_request(error: HTTPException) -> tuple[dict[str, str], int]:
    return {"error": error.description or error.name}, error.code or 400


@blueprint.after_request
def never_cache(response: flask.Response) -> flask.Response:
    response.cache_control.no_store = True
    return response
