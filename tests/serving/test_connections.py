"""The real server on loopback, under each system's limits."""

import contextlib
import json
import re
import socket

import pytest

from regplane.components.hosts.dash.connections import MAX_CONNECTIONS
from tests.serving.crowd import Visitor, all_at_once, allow_many_sockets, lecture
from tests.serving.systems import regplane_on

TABLE = "a,b\n" + "".join(f"{i},{i * i % 977}\n" for i in range(100_000))


@pytest.mark.parametrize("system", ["Linux", "macOS", "macOS-with-a-hard-limit", "Windows"])
def test_300_phones_and_300_explorers_are_served_and_then_a_newcomer(system):
    with regplane_on(system) as (_, port), lecture(port) as (lecturer, room, _):
        assert "300 runs" in json.loads(lecturer.ask(f"/class/rooms/{room}/state"))["tally"]
        assert "12.29" in Visitor(port).screen("data=sat")


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHo"], ids=["nothing", "half a request"])
def test_silent_connections_do_not_lock_a_newcomer_out(sent):
    allow_many_sockets()
    with regplane_on("Windows") as (_, port), contextlib.ExitStack() as silent:
        for _ in range(MAX_CONNECTIONS + 100):
            silent.enter_context(socket.create_connection(("127.0.0.1", port))).sendall(sent)
        assert "12.29" in Visitor(port).screen("data=sat")


def test_many_uploads_at_once_stay_within_the_open_files():
    with regplane_on("macOS-with-a-hard-limit") as (_, port):
        uploads = all_at_once(lambda i: Visitor(port).upload(f"{i}.csv", TABLE), 150)
    assert len(set(uploads)) == 150


def test_with_no_room_for_files_the_page_loads_and_an_upload_is_told_of_the_disk():
    with regplane_on("full-disk") as (_, port):
        visitor = Visitor(port)
        plotly = re.search(r'href="(/vendor/[^"]+)"', visitor.ask("/").decode())[1]
        assert len(visitor.ask(plotly)) > 3_000_000
        assert b"disk" in visitor.ask("/api/uploads", TABLE, status=503)
        assert "12.29" in visitor.screen("data=sat")


def test_an_upload_whose_connection_closes_is_not_kept(until):
    with regplane_on("this") as (_, port):
        visitor = Visitor(port)
        visitor.ask("/")
        headers = visitor.headers | {"Host": "localhost", "Content-Length": len(TABLE)}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        with socket.create_connection(("127.0.0.1", port)) as leaving:
            leaving.sendall(
                f"POST /api/uploads?name=left.csv HTTP/1.1\r\n{lines}\r\n{TABLE}".encode()
            )
        visitor.upload("stayed.csv", TABLE)
        until(lambda: "left.csv" not in visitor.screen())
        assert "stayed.csv" in visitor.screen()
