"""The HTTP routes that are not Dash's own."""

import flask
from werkzeug.exceptions import HTTPException

from components.routes import exports, frames, lessons, uploads
from regression.errors import InputError

blueprint = flask.Blueprint("api", __name__)
for module in (frames, uploads, exports, lessons):
    blueprint.register_blueprint(module.routes)


@blueprint.get("/healthz")
def health() -> dict[str, str]:
    return {"status": "ok"}


@blueprint.errorhandler(InputError)
def refuse(error: InputError) -> tuple[dict[str, str], int]:
    return {"error": str(error)}, 400


@blueprint.errorhandler(HTTPException)
def refuse_request(error: HTTPException) -> tuple[dict[str, str], int]:
    return {"error": error.description or error.name}, error.code or 400


@blueprint.after_request
def never_cache(response: flask.Response) -> flask.Response:
    response.cache_control.no_store = True
    return response
