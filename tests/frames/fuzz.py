"""Damaged links and lesson files, under a cap on memory. test_fuzz.py runs this."""

import contextlib
import json
import random
import sys

from regplane.components.engine import lessons
from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.engine.lessons.reader import read_lesson
from regplane.regression.errors import InputError
from tests.frames.scenarios import ENGINE, random_link

MEMORY_CAP = 3 << 30
ODD = [
    "",
    "-0",
    "1e99",
    "-1e99",
    "1e-320",
    "9" * 400,
    "nan",
    "%00",
    "%ff",
    "١",
    ",",
    "1,1",
    "x1",
    "2",
]


def damaged_link(seed):
    dice = random.Random(seed)
    keys = [key + dice.choice(["x1", "b", "1", "height"]) * key.endswith(".") for key in SETTINGS]
    extra = [f"{key}={dice.choice(ODD)}" for key in dice.sample(keys, 6)]
    ends = sorted(dice.choice([0, 1e-110, 1, 1 + 1e-15, 1e17, -1e110]) for _ in range(2))
    extra += [f"axes={ends[0]},{ends[1]},0,1,{ends[0]},{ends[1]}".replace("+", "")] * (
        seed % 5 == 0
    )
    link = "&".join([random_link(seed), *extra])
    cut = dice.randrange(len(link))
    return link[:cut] + dice.choice(["", "", "&", "=", "%", "."]) + link[cut + dice.randrange(2) :]


def damaged_lesson(seed):
    dice = random.Random(seed)
    content = bytearray(lessons.shipped(dice.choice(lessons.NAMES)))
    at = dice.randrange(len(content))
    content[at : at + dice.randrange(9)] = dice.choice(
        [b"", b"\xff", b"[" * 9999, b'"', b"\\ud800"]
    )
    return bytes(content)


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    for seed in range(1000):
        print(damaged_link(seed), flush=True)
        json.dumps(ENGINE.frame(damaged_link(seed)), allow_nan=False)
        with contextlib.suppress(InputError):
            read_lesson(damaged_lesson(seed))
