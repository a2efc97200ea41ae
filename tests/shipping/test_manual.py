"""The manual's links lead somewhere, its commands run, and it names every link key."""

import re
import shlex

import pytest

from regplane.components.engine import lessons
from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.hosts.cli import main
from tests.referee import ROOT

PAGES = {path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
MANUAL = "\n".join(PAGES[path] for path in sorted(PAGES))
COMMANDS = re.findall(r"^regplane (fit \w+(?: .*)?)$", MANUAL, re.M)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", PAGES[path], re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", sorted(PAGES), ids=lambda path: path.name)
def test_links_lead_to_a_file_and_its_heading(path):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[path]):
        target = (path.parent / name).resolve() if name else path
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), (name, anchor)


@pytest.mark.parametrize("command", COMMANDS)
def test_fitting_commands_run(command, capsys):
    assert main(shlex.split(command, comments=True)) == 0
    assert "Intercept" in capsys.readouterr().out


def test_every_link_key_and_lesson_is_named():
    quoted = set(re.findall(r"`([a-z][\w-]*)[.=`]", MANUAL))
    assert {name.split(".")[0] for name in (*SETTINGS, *lessons.NAMES)} - quoted == set()
