"""Presenting, lessons, and a class room inside the whole app."""

import json
import urllib.request

import pytest
from selenium.webdriver import ActionChains, Keys

from components import lessons
from components.views import VIEWS
from tests.classroom.bare_app import a_run

SMALLEST_TYPE = """return Math.min(...[...document.querySelectorAll("#page *:not(math *)")]
    .filter((e) => e.checkVisibility())
    .filter((e) => [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim()))
    .map((e) => parseFloat(getComputedStyle(e).fontSize)))"""


def test_every_lesson_is_given_by_keyboard_in_large_type_without_scrolling(page):
    page.resize(1024, 768)
    page.open()
    page.press("p")
    for name in lessons.NAMES:
        page.js(f"document.querySelector('[data-lesson={name}]').click()")
        for number, step in enumerate(json.loads(lessons.shipped(name))["steps"], 1):
            page.expect("#lesson-text", step["text"].partition("{")[0].strip())
            page.until(lambda: page.js("return regplane.explorer.settled"))
            assert (page.address("lesson"), page.address("step")) == (name, str(number))
            page.js("document.querySelector('.in-use [type=range]')?.focus()")
            if answer := step.get("answer", "").partition("{")[0].strip():
                assert page.text("#lesson-question") == step["question"]
                page.press(Keys.PAGE_DOWN)
                assert answer in page.text("#lesson-question")
            assert not {"{", "…"} & set(page.text("#lesson"))
            assert page.scrolling() == [], (name, number)
            assert page.js(SMALLEST_TYPE) >= 24
            page.press(Keys.PAGE_DOWN)


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (3840, 2160)])
def test_presenting_never_scrolls(page, size):
    page.resize(1024, 768)
    page.open()
    page.press("p")
    page.js("regplane.scene.show = () => {}")  # Painting at 4K in software takes seconds.
    page.js("document.querySelector('#scene').style.display = 'none'")
    page.resize(*size)
    for link in [
        f"{data}view={view}" for view in VIEWS if view != "data" for data in ("", "data=penguins&")
    ]:
        page.load(link)
        assert page.scrolling() == [], link


def test_all_the_controls_leave_room_for_the_scene_in_a_lesson(page):
    page.resize(1024, 768)
    page.open("lesson=least-squares&step=2")
    page.press("p", "c")
    page.find("#layers")
    assert page.find("#scene").size["height"] > 400


def test_keys(page):
    page.open()
    page.press("n")
    page.until(lambda: page.address("seed") == "34568")
    page.press("4")
    page.until(lambda: page.address("camera") == "top")
    ActionChains(page.driver).key_down(Keys.SHIFT).send_keys("2").key_up(Keys.SHIFT).perform()
    page.until(lambda: page.address("plane") == "0")
    page.press("s")
    assert page.js("return regplane.scene.camera.spinning")
    page.press("s")
    reduced = [{"name": "prefers-reduced-motion", "value": "reduce"}]
    page.cdp("Emulation.setEmulatedMedia", features=reduced)
    page.press("s")
    page.cdp("Emulation.setEmulatedMedia", features=[])
    assert not page.js("return regplane.scene.camera.spinning")
    page.find("#scene").send_keys(".")
    page.expect("#selection", "Row 1")
    page.press("?")
    page.expect("#keys-dialog", "Slow spin")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_serious_fault(page, theme):
    page.open("lesson=sampling")
    page.press(*"d" * (theme == "dark"), Keys.NULL)
    assert page.js("return document.documentElement.dataset.theme") == theme
    for link in (
        *(f"view={view}&select=2&omit=3" for view in VIEWS),
        "data=penguins&predict=1&z=1",
    ):
        page.load(link)
        assert page.faults() == [], link
    for dialog in ("lessons", "class", "share", "keys"):
        page.find(f"[data-opens={dialog}-dialog]").click()
        page.find("dialog[open] :is(form, img, table, .lesson-list)")
        assert page.faults() == [], dialog
        page.press(Keys.ESCAPE)
    page.press("p")
    assert page.faults() == []


def test_a_lesson_is_built_saved_and_opened_again(page):
    page.open("data=sat&x=spending&camera=top")
    page.click("Lessons")
    page.click("Add this screen")
    page.press("The <b>slope</b> is {b1}.")
    page.click("Save as a file")
    saved = page.downloaded("My lesson.json")
    page.js("localStorage.clear()")
    page.open()
    page.click("Lessons")
    page.click("Open a file")
    page.find("#file-chooser", visible=False).send_keys(str(saved))
    page.find("#lesson-editor li")
    page.click("Start", "#lessons-dialog")
    page.expect("#lesson-text", "The <b>slope</b> is −20.89.")
    page.click("takers", "[data-key=x]")
    page.until(lambda: page.address("x") == "takers")
    page.driver.refresh()
    page.find("#lesson-restore")
    assert "12.29" in page.text("#equation")
    assert "is −20.89." in page.text("#lesson-text")
    page.click("Restore this step")
    page.expect("#equation", "20.89")


def test_a_step_s_numbers_follow_its_sliders(page):
    page.open("lesson=least-squares&step=2")
    page.find("#noise").send_keys(Keys.HOME)
    page.expect("#lesson-text", "rises 0.500 along x₁")


def test_runs_reach_the_projector_without_moving_the_camera(page):
    page.open()
    page.js("regplane.scene.camera.turn(20, 5)")
    page.click("Class")
    page.type("#class-panel [name=duration]", "3")
    page.find("#class-panel form button.primary").click()
    page.until(lambda: page.address("data").startswith("room-"))
    page.js("document.querySelector('dialog[open]')?.close()")
    pose = page.js("return regplane.scene.camera.pose")
    assert pose["elevation"] == 24
    url = f"{page.root}join/rooms/{page.address('data').split('-')[1]}/runs"
    for hand, finger in (("dominant", "index"), ("non-dominant", "index"), ("dominant", "little")):
        run = json.dumps(a_run(hand=hand, finger=finger, answers={})).encode()
        urllib.request.urlopen(
            urllib.request.Request(url, run, {"Content-Type": "application/json"})
        )
    page.expect("#equation", "finger[little]")
    page.until(lambda: page.js("return regplane.scene.rows().length") == 3)
    assert page.js("return regplane.scene.camera.pose") == pose
