"""The HTML that the lecturer sees: the dialog's two pages, and the card on the projector.

The browser polls for each, and names the one that it has by a stamp, so that only a change is sent.
"""

import secrets
import zlib

import segno
from flask import render_template
from markupsafe import Markup

from regplane.components.classroom import address, rooms, runs, settings, submissions
from regplane.components.classroom.rooms import Room
from regplane.components.hosts.dash.storage import database
from regplane.components.hosts.dash.storage.owners import owner


def home(known: str = "") -> dict[str, str]:
    with database.current().reading() as sql:
        own = rooms.listed(sql, owner())
        stamp = _stamp([(room.id, room.version) for room in own])
        if stamp == known:
            return {}
        listed = [(room, runs.tally(sql, room)) for room in own]
    page = render_template("classroom/home.html", rooms=listed, limits=settings, stamp=stamp)
    return {"html": page}


def room_page(id: str, known: str = "", notice: str = "") -> dict[str, str]:
    where = address.for_phones()
    with database.current().reading() as sql:
        room = rooms.owned(sql, owner(), id)
        stamp = _stamp(room.version, where)
        if stamp == known:
            return {}
        tally, experiment = runs.tally(sql, room), runs.experiment(sql, room)
    page = render_template(
        "classroom/room.html",
        room=room,
        tally=tally,
        runs=experiment.runs,
        students=sorted({run.student for run in experiment.runs}),
        address=where,
        next_run_id=secrets.token_hex(16),
        most_taps=submissions.most_taps(room.settings),
        notice=notice,
        stamp=stamp,
    )
    return {"html": page}


def card(room: Room, known: str = "") -> dict[str, str]:
    """With the poster, which is empty when there is nothing to scan. Neither holds the tally."""
    where = address.for_phones()
    stamp = _stamp(room.is_open, where)
    if stamp == known:
        return {}
    joinable = room.is_open and not where.obstacle
    parts = {
        "room": room,
        "address": where,
        "short": where.root.removeprefix("http://").removeprefix("https://"),
        "qr": _qr_code(f"{where.root}/join/{room.code}?room={room.id}"),
    }
    return {
        "card": render_template("classroom/card.html", **parts),
        "poster": render_template("classroom/poster.html", **parts) if joinable else "",
        "stamp": stamp,
    }


def _stamp(*facts: object) -> str:
    return f"{zlib.crc32(repr(facts).encode()):x}"


def _qr_code(link: str) -> Markup:
    # Black on white in either theme: some cameras cannot read an inverted code.
    code = segno.make_qr(link, error="L")
    return Markup(code.svg_inline(omitsize=True, border=3, dark="#000", light="#fff"))
