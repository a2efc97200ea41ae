"""Keeps other sites away from a server that is meant for this computer only.

A site can point its own name at 127.0.0.1, and its pages could then read this server's answers.
Their requests carry that name in the Host header.
"""

from ipaddress import ip_address
from urllib.parse import urlsplit

import flask
from flask import current_app, request

REFUSAL = (
    "This regplane serves its own computer only, and was asked for under another name. Open it at "
    "127.0.0.1 or localhost. Behind a proxy, set REGPLANE_PROXIES or REGPLANE_PUBLIC_URL."
)


def refuse_foreign_host() -> flask.Response | None:
    config = current_app.config
    # ProxyFix keeps what the proxy itself sent.
    sent = request.environ.get("werkzeug.proxy_fix.orig", request.environ)
    # gunicorn gives the address it is bound to as SERVER_NAME.
    bound = sent["SERVER_NAME"] if config["LISTEN_HOST"] is None else config["LISTEN_HOST"]
    if not _is_loopback(bound) or not sent.get("HTTP_HOST"):
        return None
    name = _hostname(f"//{sent['HTTP_HOST']}")
    if _is_loopback(name) or name in ("0.0.0.0", _hostname(config["PUBLIC_URL"] or "//localhost")):
        return None
    # Many proxies pass the visitor's Host header on.
    if config["PROXIES"] and {"HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_HOST"} & set(
        request.environ
    ):
        return None
    return flask.Response(REFUSAL, 400, mimetype="text/plain")


def _hostname(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "?").removesuffix(".")
    except ValueError:
        return "?"


def _is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
