"""The phone page and the lecturer's module in Chromium, served under a path prefix."""

import os
import shutil
import threading

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.support.ui import Select, WebDriverWait
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.serving import make_server

from components.classroom import address, runs
from components.storage.owners import COOKIE
from tests.browser.page import AXE

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --no-proxy-server"
)
# A name other than localhost is no secure context, like a laptop's address on the Wi-Fi.
HOST = "lecture.test"
# A run's clock moves only when a test moves it.
STOPPED_CLOCK = """window.now = 0; performance.now = () => now;
    Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });"""


class Page:
    def __init__(self, driver, root):
        self.driver, self.root = driver, root
        self.js, self.cdp = driver.execute_script, driver.execute_cdp_cmd

    def open(self, path):
        self.driver.get(self.root + path)

    def until(self, condition):
        wait = WebDriverWait(self.driver, 15, 0.03, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def find(self, selector, text=""):
        def visible():
            found = self.driver.find_elements("css selector", selector)
            return next((e for e in found if e.is_displayed() and text in e.text), None)

        return self.until(visible)

    def click(self, text):
        self.find("button, summary, label", text).click()

    def wait_ms(self, milliseconds):
        self.js("now += arguments[0]", milliseconds)

    def touch(self, kind, *fingers):
        points = [{"id": finger, "x": 120 + 60 * finger, "y": 400} for finger in fingers]
        self.cdp("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        self.next_frame()

    def space(self, kind, repeat=False):
        event = {"type": f"key{kind}", "key": " ", "code": "Space", "autoRepeat": repeat}
        self.cdp("Input.dispatchKeyEvent", event)

    def next_frame(self):
        self.driver.execute_async_script("requestAnimationFrame(() => arguments[0]())")

    def do_run(self):
        self.click("Start")
        self.wait_ms(3100)
        self.find("#pad").click()
        self.wait_ms(5000)
        self.find("#total")

    def faults(self):
        self.js(AXE)
        found = self.driver.execute_async_script("axe.run().then(arguments[0])")["violations"]
        return [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")]


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in [*FLAGS.split(), f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": STOPPED_CLOCK})
        driver.execute_cdp_cmd("Network.enable", {})
        driver.set_window_size(500, 1000)
        yield driver


@pytest.fixture
def page(chromium, bare_app):
    mounted = DispatcherMiddleware(NotFound(), {"/stats": bare_app})
    server = make_server("127.0.0.1", 0, mounted, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    yield Page(chromium, f"http://{HOST}:{server.port}/stats")
    chromium.get("about:blank")
    chromium.execute_cdp_cmd("Network.clearBrowserCookies", {})
    server.shutdown()


def test_a_student_joins_answers_and_taps_with_one_finger_at_a_time(page, room):
    page.open("/join")
    page.find("#code").send_keys(room.code.lower() + "\n")
    page.find("#answer-0").send_keys("7.5")
    assert page.js("return isSecureContext") is False
    assert page.faults() == []
    for text in ("Yes", "Continue", "Little", "Start"):
        page.click(text)
    page.find("#pad").click()  # Too early.
    page.wait_ms(3100)
    page.touch("Start", 0)
    page.wait_ms(200)
    page.touch("Start", 0, 1)  # A second finger.
    page.touch("End")
    page.wait_ms(200)
    page.space("Down")
    page.wait_ms(200)
    page.space("Down", repeat=True)
    page.space("Up")
    page.wait_ms(200)
    page.find("#pad").click()
    assert page.faults() == []
    page.wait_ms(2200)
    page.find("#pad", "Stop").click()  # Too late.
    page.wait_ms(1500)
    page.find("#delivery", "Sent to the class as run 1")
    assert [row["time"] for row in room.rows("taps")] == ["0.1", "0.5", "0.9"]
    assert list(room.rows()[0].values()) == ["run 1", "3", "dominant", "little", "7.5", "yes", "1"]
    assert len(page.driver.find_elements("css selector", "#rates circle")) == 3
    for theme in ("dark", "light"):
        feature = {"name": "prefers-color-scheme", "value": theme}
        page.cdp("Emulation.setEmulatedMedia", {"features": [feature]})
        assert page.faults() == []


def test_an_unsent_run_survives_a_reload_and_a_closed_room(page, start_room):
    room = start_room()
    page.open(f"/join/{room.code}")
    page.cdp("Network.setBlockedURLs", {"urls": ["*/runs"]})
    page.do_run()
    page.find("#delivery", "safe on this device")
    room.post("/close")
    page.cdp("Network.setBlockedURLs", {"urls": []})
    page.driver.refresh()
    page.find("#outbox", "1 run is waiting")
    assert room.rows() == []
    room.post("/reopen")
    page.until(room.rows)
    page.find("a", "Try again").click()
    page.find("#delivery", "Sent")
    assert len(room.rows()) == 1


def test_students_who_take_turns_each_get_an_id_and_hear_of_a_refusal(
    page, start_room, monkeypatch
):
    room = start_room()
    page.open(f"/join/{room.code}?turns=1")
    for then in ("Do another run", "Next student"):
        page.do_run()
        page.find("#delivery", "Sent")
        page.click(then)
    page.do_run()
    page.find("#delivery", "Sent")
    assert [row["student"] for row in room.rows()] == ["1", "1", "2"]
    monkeypatch.setattr(runs, "MAX_RUNS", 3)
    page.click("Do another run")
    page.do_run()
    assert "room is full" in page.find("#delivery", "Not counted").text


def test_a_run_is_dropped_when_the_student_leaves_the_page(page, start_room):
    page.open(f"/join/{start_room().code}")
    page.click("Start")
    page.wait_ms(3100)
    page.find("#pad").click()
    page.js("""Object.defineProperty(document, "hidden", { value: true });
        document.dispatchEvent(new Event("visibilitychange"))""")
    assert "not counted" in page.find("#interrupted").text
    assert not any(".run." in key for key in page.js("return Object.keys(localStorage)"))


def test_the_qr_code_appears_when_the_server_returns_open_to_phones(page, room, monkeypatch):
    monkeypatch.setattr(address, "_is_this_machine", lambda host: host != "192.0.2.5")
    page.open("/")
    page.driver.add_cookie({"name": COOKIE, "value": room.client.get_cookie(COOKIE).value})
    page.click("Class")
    page.click("Show")
    page.find("#card", "--host 0.0.0.0")
    page.cdp("Network.setBlockedURLs", {"urls": ["*/state*"]})
    page.find("#card", "Reconnecting")
    room.app.config["LISTEN_HOST"] = "192.0.2.5"
    page.cdp("Network.setBlockedURLs", {"urls": []})
    assert page.find("#card .address").text.startswith("192.0.2.5:")


def test_a_lecturer_starts_a_room_with_their_own_question(page):
    page.open("/")
    page.click("Class")
    page.click("Add your own question")
    page.find("[name=prompt-0]").send_keys("Instrument")
    Select(page.find("[name=kind-0]")).select_by_value("choice")
    page.click("Start the room")
    page.find("[role=alert]", "needs 2 to 8 choices")
    assert page.faults() == []
    page.find("[name=choices-0]").send_keys("none, piano\n")
    page.find("#card .qr").click()
    assert page.root.removeprefix("http://") + "/join" in page.find("#room-poster").text
    page.click("Back to the data")
    page.click("Over time")
    page.find("#card [aria-pressed=true]", "Over time")
    assert page.js("return data").endswith("-time")


def test_a_lecturer_watches_edits_moves_and_deletes_a_room(page, room, tmp_path):
    def rows_become(count):
        page.until(lambda: page.js("return window.table?.rows") == count)

    key = tmp_path / "key"
    key.write_bytes(room.post("/key").data)
    page.open("/")
    page.click("Class")
    page.click("Bring a room")
    page.find("[name=key]").send_keys(str(key))
    page.click("Move it here")
    rows_become(0)
    room.receive()
    rows_become(1)
    page.click("Leave out or restore")
    page.find("#room-run-1", "Leave out").click()
    rows_become(0)
    page.click("Type a count in")
    page.find("#room-taps").send_keys("15\n")
    page.find("#card", "1 run, 1 student")
    assert page.js("return document.activeElement.id") == "room-taps"
    assert page.faults() == []
    assert page.driver.get_cookie(COOKIE)["value"] not in page.driver.page_source

    page.cdp("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    page.click("Move to another browser")
    page.click("Download a key file")
    downloaded = page.until(lambda: next(tmp_path.glob("*.regplane-key"), None))
    assert page.until(downloaded.read_text).split()[-1] not in page.driver.page_source

    page.click("Close the room")
    page.find("#card", "closed")
    page.js(
        "window.timers = 0; const set = setTimeout; setTimeout = (...a) => (timers++, set(...a))"
    )
    page.find("#room-run-1", "Restore").click()
    rows_become(2)
    assert page.js("return timers") == 0  # A closed room is not polled.

    page.click("Delete")
    page.click("Delete it all")
    page.find("#room-start")
    assert page.js("return [data, card.innerHTML]") == ["textbook", ""]
