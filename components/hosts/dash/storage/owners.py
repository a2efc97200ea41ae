"""A browser's anonymous identity: a secret in a cookie, of which the server keeps only a hash."""

import hashlib
import re
import secrets
from datetime import timedelta

import flask
from flask import g, request

COOKIE = "regplane_owner"
LIFETIME = timedelta(days=400)  # The longest that browsers allow.
SECRET = re.compile(r"[A-Za-z0-9_-]{43}")


def owner() -> str | None:
    """Who is asking, if they have a cookie. Asking renews it."""
    if "owner_secret" not in g:
        secret = request.cookies.get(COOKIE, "")
        if not SECRET.fullmatch(secret):
            return None
        _remember(secret)
    return fingerprint(g.owner_secret)


def ensure_owner() -> str:
    if known := owner():
        return known
    _remember(new_secret())
    return fingerprint(g.owner_secret)


def require_same_origin() -> None:
    """Browsers let another site send this header only after a CORS consent that we never give."""
    if request.headers.get("X-Requested-With") != "regplane":
        flask.abort(403, "This request must come from regplane's own page.")


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def fingerprint(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _remember(secret: str) -> None:
    g.owner_secret = secret

    @flask.after_this_request
    def set_cookie(response: flask.Response) -> flask.Response:
        response.set_cookie(
            COOKIE,
            secret,
            max_age=LIFETIME,
            path=request.script_root or "/",
            secure=request.is_secure,
            httponly=True,
            samesite="Lax",
        )
        # A shared cache must never hand this cookie to someone else.
        response.cache_control.public = False
        response.cache_control.private = True
        return response
