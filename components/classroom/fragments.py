"""The HTML that the lecturer sees: the dialog's two pages, and the card on the projector."""

import secrets

import segno
from flask import render_template
from markupsafe import Markup

from components.classroom import address, rooms, runs, settings
from components.classroom.rooms import Room
from components.storage import database
from components.storage.owners import owner


def home() -> str:
    with database.current().reading() as sql:
        listed = [(room, runs.tally(sql, room)) for room in rooms.listed(sql, owner())]
    return render_template("classroom/home.html", rooms=listed, limits=settings)


def room_page(id: str, notice: str = "") -> str:
    with database.current().reading() as sql:
        room = rooms.owned(sql, owner(), id)
        tally, experiment = runs.tally(sql, room), runs.experiment(sql, room)
    return render_template(
        "classroom/room.html",
        room=room,
        tally=tally,
        runs=experiment.runs,
        students=sorted({run.student for run in experiment.runs}),
        address=address.for_phones(),
        next_run_id=secrets.token_hex(16),
        notice=notice,
    )


def card(room: Room, tally: str) -> str:
    where = address.for_phones()
    qr = _qr_code(f"{where.root}/join/{room.code}?room={room.id}")
    return render_template("classroom/card.html", room=room, tally=tally, address=where, qr=qr)


def _qr_code(link: str) -> Markup:
    # Black on white in either theme: some cameras cannot read an inverted code.
    code = segno.make_qr(link, error="L")
    return Markup(code.svg_inline(omitsize=True, border=3, dark="#000", light="#fff"))
