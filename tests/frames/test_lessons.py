import json
import re

import pytest

from components import lessons
from components.frames import answer
from components.lessons.reader import quoted, read_lesson
from regression.errors import InputError
from tests.links import Shown

STEPS = [step for name in lessons.NAMES for step in read_lesson(lessons.shipped(name)).steps]
# A file as format 1 is saved. Every later release must open it.
SAVED = """{"format": 1, "title": "Mine", "steps": [{
  "link": "data=sat&y=sat&x=spending&camera=top",
  "text": "Slope {b1} {not a fact}", "question": "Why?", "answer": "Takers.",
  "controls": ["x"]}]}"""


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.text[:24])
def test_each_step_opens_with_every_number_computed(step):
    shown = Shown(content=answer.screen(step.link, quoted(step)))
    assert "problem" not in shown.frame["html"]["remarks"]
    assert "undefined" not in shown.frame["facts"].values()
    prose = step.text + step.question + step.answer
    assert set(re.findall(r"\{(.*?)\}", prose)) == set(quoted(step))
    assert not re.search(r"\d\.\d", prose)
    controls = "".join(shown.content["controls"].values())
    assert all(f'data-key="{key}' in controls for key in step.controls)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_saved_lesson_opens_whole(client, encoding):
    opened = client.post("/api/lessons", data=SAVED.encode(encoding)).json
    assert opened == {"lesson": json.loads(SAVED), "facts": [["b1"]]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SAVED[:-1], "Invalid JSON"),
        (SAVED.replace('"format": 1', '"format": 2'), "format"),
        (SAVED.replace('"text"', '"txt"'), "steps 1 txt"),
        (SAVED.replace("camera=top", "noise=9"), "In step 1, “noise=9” is wrong"),
    ],
)
def test_a_bad_lesson_is_refused_with_its_place(content, message):
    with pytest.raises(InputError, match=message):
        read_lesson(content.encode())
