"""What a student's phone can do: find a room, and send it a run. It reads nobody's runs."""

import re

import flask
from flask import render_template, request
from flask.typing import ResponseReturnValue

from components.classroom import refusals, rooms, runs, submissions
from components.classroom.refusals import NoSuchRoom
from components.classroom.rooms import Room
from components.classroom.throttle import Throttle
from components.storage import database
from regression.errors import InputError
from regression.tapping import bin_middles, tap_rates

routes = flask.Blueprint("phone", __name__, url_prefix="/join")

WRONG_CODES = Throttle(
    limit=150,
    seconds=300,
    message="Too many wrong codes came from this network. Scan the QR code, or wait five minutes.",
)


@routes.get("/", strict_slashes=False)
@routes.get("/<code>")
def join(code: str = "") -> ResponseReturnValue:
    code = re.sub(r"[\W_]", "", code or request.args.get("code", "")).upper()[:20]
    if not code:
        return render_template("classroom/code.html")
    try:
        room = _find(code, request.args.get("room", ""))
    except InputError as error:
        return render_template("classroom/code.html", code=code, error=error), refusals.status(
            error
        )
    if not room.is_open:
        return render_template("classroom/closed.html", room=room)
    return render_template("classroom/tap.html", room=room, turns="turns" in request.args)


@routes.post("/rooms/<id>/runs")
def submit(id: str) -> ResponseReturnValue:
    body = request.get_data()
    db = database.current()
    # Bad runs are turned away before they can queue for the one write lock.
    with db.reading() as sql:
        settings = _existing(rooms.with_id(sql, id)).settings
    sent = submissions.from_phone(body, settings)
    with db.writing() as sql:
        number = runs.add_from_phone(sql, _existing(rooms.with_id(sql, id)), sent)
    assert sent.run.times is not None
    return {
        "id": sent.id,
        "number": number,
        "seconds": bin_middles(settings.duration).tolist(),
        "rates": tap_rates([sent.run.times], settings.duration)[0].tolist(),
    }


def _find(code: str, id: str) -> Room:
    with database.current().reading() as sql:
        room = rooms.with_code(sql, code)
    # The QR code also holds the room's id, so one guesser cannot lock out a class's shared address.
    if room and room.id == id:
        return room
    WRONG_CODES.check()
    if room is None:
        WRONG_CODES.count()
        raise NoSuchRoom(f"No room has the code {code}. Check it against the screen.")
    return room


def _existing(room: Room | None) -> Room:
    if room is None:
        raise NoSuchRoom("This room has been deleted.")
    return room
