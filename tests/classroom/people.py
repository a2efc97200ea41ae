"""A lecturer and students, as the server meets them."""

import csv
import io
import re
import secrets
from html import unescape

OWN_PAGE = {"X-Requested-With": "regplane"}
ANN = "ann-0123456789abcdef"
COUNT = {"id": "typed-0123456789abcdef", "hand": "dominant", "finger": "index", "taps": 17}


def a_run(**changes):
    run = {"id": secrets.token_hex(16), "student": secrets.token_hex(16), "answers": {}}
    return run | {"hand": "dominant", "finger": "index", "times": [100, 300, 1500]} | changes


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def screen(client, link):
    """The explorer's answer for a link, with the words of each part of its frame."""
    answer = client.post("/api/frames", json={"link": link}, headers=OWN_PAGE).json
    html = answer["frames"][0]["html"]
    return {part: words(text) for part, text in html.items()} | {"link": answer["link"]}


def use_key(client, key):
    return client.post("/class/key", data={"key": (io.BytesIO(key), "key")}, headers=OWN_PAGE)


class Lecturer:
    """A browser that has started a room, or has brought one over by its key file."""

    def __init__(self, app, key=None, **form):
        self.app, self.client = app, app.test_client()
        if key:
            entered = use_key(self.client, key)
        else:
            form = {"duration": 3} | form
            entered = self.client.post("/class/rooms", data=form, headers=OWN_PAGE)
        self.id = entered.json["show"].split("-")[1]
        self.code = re.search(r'class="code">(\w+)', self.get("/state").json["card"])[1]

    def get(self, path="", **options):
        return self.client.get(f"/class/rooms/{self.id}{path}", **options)

    def post(self, path, **form):
        return self.client.post(f"/class/rooms/{self.id}{path}", data=form, headers=OWN_PAGE)

    def link(self, table="runs", rest=""):
        return f"data=room-{self.id}-{table}&{rest}"

    def screen(self, table="runs", rest=""):
        return screen(self.client, self.link(table, rest))

    def tally(self):
        return self.get("/state").json["tally"]

    def rows(self, table="runs"):
        return csv_rows(self.get(f"/{table}.csv").data)

    def column(self, name, table="runs"):
        return [row[name] for row in self.rows(table)]

    def receive(self, **changes):
        return self.app.test_client().post(f"/join/rooms/{self.id}/runs", json=a_run(**changes))

    def receive_answers(self, student, answered, **answers):
        sent = {"id": "a" * 16, "student": student, "answers": answers, "answered": answered}
        return self.app.test_client().post(f"/join/rooms/{self.id}/answers", json=sent)

    def receive_class(self, students=3):
        """Four runs each, with both fingers of both hands. Run k has k taps."""
        for k in range(4 * students):
            self.receive(
                student=f"student-{k // 4:010}",
                hand=("dominant", "non-dominant")[k % 2],
                finger=("index", "little")[k // 2 % 2],
                times=[100 + 2800 * i // (k + 1) for i in range(k + 1)],
                answers={"sleep": (6, 9, 7)[k // 4 % 3], "gaming": "no"},
            )
