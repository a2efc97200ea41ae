"""What a room's owner can do.

A page or an action answers with JSON for assets/classroom/lecturer.js: `html` for the dialog, and
perhaps `show`, a link for the explorer, and `dismiss`, to close the dialog.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection

import flask
from flask import request
from flask.typing import ResponseReturnValue

from components.classroom import address, fragments, rooms, runs, submissions
from components.classroom.rooms import Room
from components.classroom.settings import Settings, whole_number
from components.classroom.tables import TABLES
from components.classroom.throttle import Throttle
from components.spreadsheet import attachment, csv_download
from components.storage import database
from components.storage.owners import ensure_owner, owner, require_same_origin
from regression.errors import InputError
from regression.tapping import Experiment, simulated_class

routes = flask.Blueprint("lecturer", __name__, url_prefix="/class")

NEW_ROOMS = Throttle(200, 3600, "Too many rooms were started from this network. Try in an hour.")
DOWNLOADS = {**TABLES, "taps": Experiment.taps_table}


@routes.before_request
def guard_changes() -> None:
    if request.method == "POST":
        require_same_origin()


@routes.get("/rooms")
def home() -> ResponseReturnValue:
    return {"html": fragments.home()}


@routes.post("/rooms")
def start() -> ResponseReturnValue:
    return _enter(_create(Settings.from_form(request.form)))


@routes.post("/rehearsal")
def rehearse() -> ResponseReturnValue:
    made_up = simulated_class(seed=1, students=20)
    settings = Settings("Simulated class", made_up.duration, tuple(made_up.questions))
    room = _create(settings, simulated=True)
    with _changing(room.id) as (sql, room):
        runs.add_simulated(sql, room, made_up)
    return _enter(room)


@routes.post("/key")
def use_key() -> ResponseReturnValue:
    if "key" not in request.files:
        raise InputError("Choose a key file first.")
    key = request.files["key"].read().decode(errors="replace").strip().rpartition("\n")[2]
    with database.current().writing() as sql:
        room = rooms.move(sql, key, ensure_owner())
    return _enter(room) | {"dismiss": False}


@routes.get("/rooms/<id>")
def manage(id: str) -> ResponseReturnValue:
    return {"html": fragments.room_page(id)}


@routes.get("/rooms/<id>/state")
def state(id: str) -> ResponseReturnValue:
    """Polled while the room is projected. The card comes only when asked for."""
    with database.current().reading() as sql:
        room = rooms.owned(sql, owner(), id)
        tally = runs.tally(sql, room)
    card = fragments.card(room, tally) if "card" in request.args else None
    return {"version": room.version, "open": room.is_open, "tally": tally, "card": card}


@routes.get("/rooms/<id>/<any(runs, time, taps):table>.csv")
def download(id: str, table: str) -> ResponseReturnValue:
    with database.current().reading() as sql:
        room = rooms.owned(sql, owner(), id)
        experiment = runs.experiment(sql, room)
    if table in TABLES:
        experiment = experiment.kept()
    return csv_download(DOWNLOADS[table](experiment), f"{room.title} {table}.csv")


@routes.post("/rooms/<id>/<any(close, reopen):action>")
def set_open(id: str, action: str) -> ResponseReturnValue:
    with _changing(id) as (sql, room):
        rooms.set_open(sql, room, action == "reopen")
    return manage(id)


@routes.post("/rooms/<id>/<any('leave-out', restore):action>")
def set_left_out(id: str, action: str) -> ResponseReturnValue:
    number = whole_number(request.form.get("run", ""), "The run", 1, runs.MAX_RUNS)
    with _changing(id) as (sql, room):
        runs.set_left_out(sql, room, number, action == "leave-out")
    return manage(id)


@routes.post("/rooms/<id>/counts")
def type_in(id: str) -> ResponseReturnValue:
    form = request.form
    with _changing(id) as (sql, room):
        number = runs.add_typed(sql, room, submissions.from_lecturer(form, room.settings))
    return {"html": fragments.room_page(id, notice=f"Added as run {number}.")}


@routes.post("/rooms/<id>/simulate")
def simulate(id: str) -> ResponseReturnValue:
    with _changing(id) as (sql, room):
        if not room.simulated:
            raise InputError("Simulated students can join only a simulated class.")
        runs.add_simulated(sql, room, simulated_class(secrets.randbits(32), students=5))
    return manage(id)


@routes.post("/rooms/<id>/key")
def download_key(id: str) -> ResponseReturnValue:
    with _changing(id) as (sql, room):
        key = rooms.new_key(sql, room)
    text = f"This file controls regplane's room {room.code}. Keep it to yourself.\n{key}\n"
    headers = {"Content-Disposition": attachment(f"room-{room.code}.regplane-key")}
    return flask.Response(text, mimetype="application/octet-stream", headers=headers)


@routes.post("/rooms/<id>/delete")
def delete(id: str) -> ResponseReturnValue:
    with _changing(id) as (sql, room):
        rooms.delete(sql, room)
    return {"html": fragments.home(), "deleted": id}


@contextmanager
def _changing(id: str) -> Iterator[tuple[Connection, Room]]:
    with database.current().writing() as sql:
        yield sql, rooms.owned(sql, owner(), id)


def _create(settings: Settings, simulated: bool = False) -> Room:
    NEW_ROOMS.check()
    with database.current().writing() as sql:
        room = rooms.create(sql, ensure_owner(), settings, simulated)
    NEW_ROOMS.count()
    return room


def _enter(room: Room) -> dict[str, object]:
    """The dialog stays open when it has to explain why phones cannot join."""
    return {
        "html": fragments.room_page(room.id),
        "show": f"data=room-{room.id}-runs",
        "dismiss": room.simulated or address.for_phones().obstacle is None,
    }
