import subprocess
import sys

from tests.referee import ROOT


def test_damaged_links_and_lessons_give_a_screen_or_a_plain_refusal():
    command = [sys.executable, "-W", "error::RuntimeWarning", "-m", "tests.frames.fuzz"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", errors="replace")
    assert run.returncode == 0, f"{run.stdout.splitlines()[-1:]}\n{run.stderr}"
