"""The built-in lessons: data files in this folder, in the order of the menu."""

from importlib.resources import files

from components.scenario.kinds import Choice, Whole

NAMES = (
    "least-squares",
    "simple-and-multiple",
    "collinearity",
    "sampling",
    "wrong-plane",
    "tapping",
)
# The lesson that the lecturer has built or opened, which lives in their browser.
OWN = "mine"
MAX_STEPS = 200

LESSON = Choice("lesson", "Lesson", "", options={name: name for name in (*NAMES, OWN)})
STEP = Whole("step", "Step", 1, 1, MAX_STEPS)


def shipped(name: str) -> bytes:
    return (files(__name__) / f"{name}.json").read_bytes()
