"""Presenting, lessons, and a class room inside the whole app."""

import json
import re

import pytest
from selenium.webdriver import ActionChains, Keys

from regplane.components.engine import lessons
from regplane.components.engine.views import VIEWS
from tests.browser.test_layout import in_sight
from tests.browser.test_painter import words_in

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
                words = map(re.escape, re.split(r"\{\w+\}", step["question"]))
                assert re.fullmatch(r"\S+".join(words), page.text("#asking"))
                page.press(Keys.PAGE_DOWN)
                assert answer in page.text("#lesson-answer")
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
    for link in (
        "data=galton&x=father&x=mother&x=sex&view=compare",
        "data=mortality&view=diagnostics",
    ):
        page.load(link)
        assert page.scrolling() == [], link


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


def test_a_step_takes_a_guessed_response_as_chosen(page):
    page.open("data=sat&y=sat&x=spending&guess=sat")
    page.expect("#message", "guess")
    page.click("Lessons")
    page.click("Add this screen")
    page.click("Start", "#lessons-dialog")
    page.until(lambda: page.address("lesson") and page.text("#message") == "")
    assert page.address("guess") is None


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
    page.expect("#lesson-text", "slope 0.500 along x₁")


def keep_lesson(page, *steps):
    lesson = {"format": 1, "title": "Mine", "steps": list(steps)}
    page.open()
    page.js("localStorage.setItem('regplane.lesson', arguments[0])", json.dumps(lesson))


def test_a_step_s_own_control_leaves_its_question_and_answer_in_sight(page):
    keep_lesson(
        page,
        {"link": "data=sat&x=spending", "question": "Why?", "answer": "Takers.", "controls": ["x"]},
    )
    page.open("lesson=mine")
    page.click("takers", "[data-key=x]")
    page.expect("#equation", "takers")
    assert page.text("#asking") == "Why?"
    page.press(Keys.PAGE_DOWN)
    assert page.text("#asking") == "Why? Takers."
    page.until(lambda: page.address("answer") == "1")


def test_a_long_step_does_not_push_its_question_out_of_sight(page):
    keep_lesson(
        page, {"link": "", "text": "Long words. " * 83, "question": "Why?", "answer": "So."}
    )
    page.resize(1024, 768)
    page.open("lesson=mine&answer=1")
    page.press("p")
    page.frames(3)
    assert in_sight(page, "#lesson-question")
    assert in_sight(page, "#lesson-answer")


def test_the_editor_s_changes_reach_the_playing_lesson_and_can_be_undone(page):
    def press(label):
        page.find(f"[aria-label='{label}']").click()

    def stored(key):
        steps = json.loads(page.js("return localStorage['regplane.lesson']"))["steps"]
        return [step[key] for step in steps]

    keep_lesson(page, {"link": "data=sat", "text": "A"}, {"link": "data=duncan", "text": "B"})
    page.open("lesson=mine")
    page.click("takers", "[data-key=x]")
    page.find("#lesson-restore")
    page.click("Lessons")
    page.find("#lesson-editor textarea").send_keys(" is {b1}")
    page.expect("#lesson-text", "A is 12.29")
    press("Use this screen for step 1")
    page.expect("#lesson-text", "A is −20.89")
    press("Move down step 1")
    page.expect("#lesson-place", "2 / 2")
    assert (stored("text"), page.text("#lesson-text")) == (["B", "A is {b1}"], "A is −20.89")
    press("Remove step 2")
    page.expect("#lesson-text", "B")
    page.click("Undo removing step 2")
    page.click("Undo step 1’s new screen")
    assert (stored("text"), stored("link")) == (["B", "A is {b1}"], ["data=duncan", "data=sat"])


def test_presenting_a_room_keeps_the_panel_of_a_view(page):
    page.open("view=diagnostics")
    page.press("p")
    page.js("document.querySelector('#room-card').append(document.createElement('p'))")
    page.find("#panel .chart")


def test_exports_hold_every_coefficient(page):
    page.open("data=penguins&x=flipper&x=bill_depth&x=bill_length&x=species&x=sex&x=island")
    assert page.text("#equation").endswith("+ 2 more")
    page.click("Share")
    for name in ("svg", "html"):
        (page.downloads / f"regplane-figure.{name}").unlink(missing_ok=True)
        page.find(f"#download-{name}").click()
        saved = page.downloaded(f"regplane-figure.{name}")
    painted = words_in(page.downloads / "regplane-figure.svg")
    assert ("island[Torgersen]" in painted, "more" in painted) == (True, False)
    page.driver.get(saved.as_uri())
    assert page.text("#equation").endswith("island[Torgersen]")
    for name in ("svg", "html"):
        (page.downloads / f"regplane-figure.{name}").unlink()
