"""Stored runs. Each function works inside its caller's transaction, so limits hold under races."""

import secrets
import time
from dataclasses import replace
from sqlite3 import Connection

import numpy as np
import orjson

from components.classroom import rooms
from components.classroom.refusals import RoomClosed, TooMany
from components.classroom.rooms import Room
from components.classroom.submissions import MAX_STUDENTS, Submission
from components.storage.owners import fingerprint
from regression.errors import InputError
from regression.tapping import Experiment, Run

MAX_RUNS = 5000
MAX_RUNS_EACH = 40
# Counted by room and not by address, since a whole class may share one.
MAX_RUNS_PER_MINUTE = 2000
MAX_TOTAL_BYTES = 1_000_000_000
ROW_BYTES = 400
MILLISECONDS = np.dtype("<u4")


def add_from_phone(sql: Connection, room: Room, sent: Submission) -> int:
    """The run's number. A run that is already stored is acknowledged, even in a closed room."""
    if number := _stored_number(sql, room, sent.id):
        return number
    if not room.is_open:
        raise RoomClosed("The room is closed.")
    _refuse_flood(sql, room)
    # Salted with the room, so that nothing links a student's runs in different rooms.
    student_hash = fingerprint(f"{room.id} {sent.student_secret}")
    query = "SELECT max(student), count(*) FROM runs WHERE room = ? AND student_hash = ?"
    student, count = sql.execute(query, (room.id, student_hash)).fetchone()
    if count >= MAX_RUNS_EACH:
        raise InputError(f"One student can do at most {MAX_RUNS_EACH} runs in a room.")
    run = replace(sent.run, student=student or _new_student(sql, room))
    return _insert(sql, room, sent.id, run, student_hash)


def add_typed(sql: Connection, room: Room, typed: Submission) -> int:
    """The run's number. A known student keeps the earlier answers that are not typed anew."""
    if number := _stored_number(sql, room, typed.id):
        return number
    run = typed.run
    if not run.student:
        return _insert(sql, room, typed.id, replace(run, student=_new_student(sql, room)))
    query = "SELECT answers FROM runs WHERE room = ? AND student = ? ORDER BY number DESC"
    earlier = sql.execute(query, (room.id, run.student)).fetchone()
    if earlier is None:
        raise InputError(f"This room has no student {run.student}.")
    answers = orjson.loads(earlier["answers"]) | run.answers
    return _insert(sql, room, typed.id, replace(run, answers=answers))


def add_simulated(sql: Connection, room: Room, made_up: Experiment) -> None:
    offset = _new_student(sql, room) - 1
    for run in made_up.runs:
        _insert(sql, room, secrets.token_hex(16), replace(run, student=run.student + offset))


def set_left_out(sql: Connection, room: Room, number: int, left_out: bool) -> None:
    query = "UPDATE runs SET left_out = ? WHERE room = ? AND number = ?"
    if not sql.execute(query, (left_out, room.id, number)).rowcount:
        raise InputError(f"This room has no run {number}.")
    rooms.mark_changed(sql, room)


def tally(sql: Connection, room: Room) -> str:
    query = "SELECT count(*), count(DISTINCT student) FROM runs WHERE room = ? AND NOT left_out"
    runs, students = sql.execute(query, (room.id,)).fetchone()
    if not runs:
        return "No runs yet"
    return f"{runs:,} run{'s' * (runs > 1)}, {students:,} student{'s' * (students > 1)}"


def experiment(sql: Connection, room: Room) -> Experiment:
    query = (
        "SELECT hand, finger, answers, taps, student, number, left_out, student_hash IS NULL, times"
        " FROM runs WHERE room = ?"
    )
    rows = sql.execute(query, (room.id,)).fetchall()
    # Decoding all the tap times at once is several times faster than a run at a time.
    seconds = np.frombuffer(b"".join([row[-1] or b"" for row in rows]), MILLISECONDS) / 1000
    runs, start = [], 0
    for hand, finger, answers, taps, student, number, left_out, no_phone, times in rows:
        run = Run(hand, finger, orjson.loads(answers), taps, None, student, number, bool(left_out))
        if times is not None:
            run.times, run.simulated = seconds[start : start + taps], bool(no_phone)
            start += taps
        runs.append(run)
    runs.sort(key=lambda run: run.number)
    return Experiment(room.settings.duration, room.settings.questions, runs)


def _stored_number(sql: Connection, room: Room, id: str) -> int | None:
    row = sql.execute("SELECT number FROM runs WHERE room = ? AND id = ?", (room.id, id)).fetchone()
    return row["number"] if row else None


def _refuse_flood(sql: Connection, room: Room) -> None:
    query = "SELECT count(*) FROM runs WHERE room = ? AND received > ?"
    if sql.execute(query, (room.id, time.time() - 60)).fetchone()[0] >= MAX_RUNS_PER_MINUTE:
        raise TooMany(f"This room has had more than {MAX_RUNS_PER_MINUTE:,} runs in a minute.")


def _new_student(sql: Connection, room: Room) -> int:
    (last,) = sql.execute("SELECT max(student) FROM runs WHERE room = ?", (room.id,)).fetchone()
    if (last or 0) >= MAX_STUDENTS:
        raise InputError(f"This room is full: it takes {MAX_STUDENTS:,} students.")
    return (last or 0) + 1


def _insert(sql: Connection, room: Room, id: str, run: Run, student_hash: str | None = None) -> int:
    (count,) = sql.execute("SELECT count(*) FROM runs WHERE room = ?", (room.id,)).fetchone()
    if count >= MAX_RUNS:
        raise InputError(f"This room is full: it takes {MAX_RUNS:,} runs.")
    if sql.execute("SELECT total(size) FROM rooms").fetchone()[0] >= MAX_TOTAL_BYTES:
        raise TooMany(f"This server's {MAX_TOTAL_BYTES // 10**6:,} MB for class rooms are full.")
    times = None if run.times is None else np.rint(run.times * 1000).astype(MILLISECONDS).tobytes()
    answers = orjson.dumps(run.answers).decode()
    identity = (room.id, id, count + 1, run.student, student_hash, time.time())
    sql.execute(
        "INSERT INTO runs (room, id, number, student, student_hash, received,"
        " hand, finger, answers, taps, times) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*identity, run.hand, run.finger, answers, run.taps, times),
    )
    rooms.mark_changed(sql, room, ROW_BYTES + len(answers) + len(times or b""))
    return count + 1
