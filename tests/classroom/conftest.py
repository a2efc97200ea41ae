import csv
import io

import pytest

from components.classroom import rooms
from tests.classroom.bare_app import OWN_PAGE, a_run, create_app


class Lecturer:
    """A browser that has started a room."""

    def __init__(self, app, **form):
        self.app = app
        self.client = app.test_client()
        started = self.client.post("/class/rooms", data={"duration": 3} | form, headers=OWN_PAGE)
        self.id = started.json["show"].split("-")[1]
        with app.extensions["database"].reading() as sql:
            self.code = rooms.with_id(sql, self.id).code

    def get(self, path="", **options):
        return self.client.get(f"/class/rooms/{self.id}{path}", **options)

    def post(self, path, **form):
        return self.client.post(f"/class/rooms/{self.id}{path}", data=form, headers=OWN_PAGE)

    def rows(self, table="runs"):
        text = self.get(f"/{table}.csv").data.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    def receive(self, **changes):
        return self.app.test_client().post(f"/join/rooms/{self.id}/runs", json=a_run(**changes))


@pytest.fixture
def bare_app(tmp_path):
    return create_app(tmp_path)


@pytest.fixture
def start_room(bare_app):
    return lambda **form: Lecturer(bare_app, **form)


@pytest.fixture
def room(start_room):
    return start_room(**{"ask-sleep": "on", "ask-gaming": "on"})
