"""The whole app in Chromium, under a path prefix, with a browser profile for each person."""

import logging
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.serving import make_server

from regplane.components.hosts.dash.storage.owners import COOKIE
from tests.chromium import FLAGS
from tests.classroom.browser.pages import HOST, Phone, Projector


@pytest.fixture(scope="module")
def chromium():
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    expect.set_options(timeout=30_000)
    flags = [*FLAGS, "--no-proxy-server", f"--host-resolver-rules=MAP {HOST} 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def root(site):
    mounted = DispatcherMiddleware(site, {"/stats": site})
    server = make_server("127.0.0.1", 0, mounted, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    yield f"http://{HOST}:{server.port}/stats"
    server.shutdown()


@pytest.fixture
def new_profile(chromium, root):
    profiles, errors = [], []

    def make(width, height, **options):
        profile = chromium.new_context(viewport={"width": width, "height": height}, **options)
        profile.on("weberror", lambda error: errors.append(error.error))
        profiles.append(profile)
        return profile

    yield make
    for profile in profiles:
        profile.close()
    assert not errors


@pytest.fixture
def phone(new_profile, root):
    return Phone(new_profile(360, 740, has_touch=True), root)


@pytest.fixture
def projector(new_profile, root):
    return Projector(new_profile(1280, 720), root)


@pytest.fixture
def show(projector, root):
    """Opens a room in the explorer, in the browser that owns it."""

    def show_room(room, table="runs", rest=""):
        cookie = {"name": COOKIE, "value": room.client.get_cookie(COOKIE).value, "url": root}
        projector.page.context.add_cookies([cookie])
        projector.open(f"/?{room.link(table, rest)}")
        projector.sees("#room-card", "Per run")
        return projector

    return show_room
