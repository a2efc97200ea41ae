"""From a link to what it shows, without a server."""

import re
from base64 import b64decode
from html import unescape

import numpy as np

from components.frames import answer
from components.frames.frame import make_frame
from components.frames.registry import SETTINGS
from components.scenario.scenario import read_link
from components.sources.files import file_source


def frame_of(link):
    scenario, problems = read_link(link, SETTINGS)
    assert not problems
    return make_frame(scenario)


def stage_of(link):
    frame = frame_of(link)
    assert not frame.problems
    return frame.stage


def text(html):
    return " ".join(unescape(re.sub(r"</?(b|i|span)\b[^>]*>|(<[^>]*>)", _gap, html)).split())


def _gap(match):
    return " " if match[2] else ""


class Shown:
    """What the browser would receive."""

    def __init__(self, link=None, content=None):
        self.content = content or answer.screen(link)
        self.frame = self.content["frames"][0]
        self.text = {id: text(html) for id, html in self.frame["html"].items()}
        marks = self.frame["scene"]["marks"] if self.frame["scene"] else []
        self.marks = {mark["name"]: mark for mark in marks}

    def array(self, index):
        return np.frombuffer(b64decode(self.content["arrays"][index]), "<f4").astype(float)

    def cube(self, name, part="at"):
        return np.array([self.array(i) for i in self.marks[name][part]])

    def data(self, name, part="at"):
        low, high = np.reshape(self.frame["axes"], (3, 2)).T[:, :, None]
        return low + (self.cube(name, part) + 1) * (high - low) / 2


def on_table(csv, link):
    """What a link shows of a table with this text."""
    source = file_source(f"table-{hash(csv)}", "table.csv", csv.encode)
    return Shown(content=answer.screen(link, find=lambda key: source))
