"""The settings that every view shares. Data sets, layers and views declare their own."""

from regplane.components.engine.settings.kinds import (
    Camera,
    Choice,
    Flag,
    Names,
    Number,
    Numbers,
    Ranges,
    Text,
    Value,
    Whole,
)
from regplane.regression.design import TRANSFORMS
from regplane.regression.stream import MAX_SEED

# What belongs to one sample, to one model, and to one table.
OF_SAMPLE = ("omit", "move.")
OF_MODEL = ("axes", "hand.", "reveal", "term")
OF_TABLE = (
    *OF_MODEL,
    *("y", "x", "as.", "square", "interact", "intercept", "on.", "at.", "distance"),
    *("type.", "keep", "omit", "move.", "select", "page", "against", "ridge"),
)

MAX_STEPS = 200

LESSON = Text("lesson", "Lesson", "")
STEP = Whole("step", "Step", 1, 1, MAX_STEPS)
ANSWER = Flag("answer", "Show the answer", False)

DATA = Text("data", "Data set", "textbook")

RESPONSE = Text("y", "Response", "", clears=OF_MODEL)
PREDICTORS = Names("x", "Predictors", (), clears=OF_MODEL)
TRANSFORM = Choice(
    "as.", "Transform", "", options={"": "as it is", **{t: t for t in TRANSFORMS}}, clears=OF_MODEL
)
SQUARES = Names("square", "Add a square", (), clears=OF_MODEL[1:])
INTERACTIONS = Names("interact", "Add an interaction", (), clears=OF_MODEL[1:])
INTERCEPT = Flag("intercept", "Intercept", True, clears=OF_MODEL[1:])
CLUSTERED = Flag("clustered", "Cluster standard errors by student", True)
OMIT = Numbers("omit", "Rows left out", ())
DISTANCE = Choice(
    "distance",
    "Distance",
    "vertical",
    options={
        "vertical": "Vertical",
        "horizontal-1": "Along the first predictor",
        "horizontal-2": "Along the second predictor",
        "perpendicular": "Perpendicular",
    },
    clears=("axes",),
)

SEED = Whole("seed", "Seed", 1, 0, MAX_SEED, clears=OF_SAMPLE)
NOISE = Number("noise", "Noise", 1, 0, 3, 0.01)
SIZE = Whole(
    "n",
    "Sample size",
    50,
    3,
    10_000,
    clears=OF_SAMPLE,
    stops=(
        *range(3, 100),
        *range(100, 200, 5),
        *range(200, 500, 10),
        *range(500, 1000, 20),
        *range(1000, 2000, 50),
        *range(2000, 5000, 100),
        *range(5000, 10_001, 200),
    ),
)

ON_AXIS = Text("on.", "Axis", "", clears=(*OF_MODEL, "at."))
AT = Value("at.", "Value", 0)
# Its members are a row and a column, as in move.6.income.
MOVE = Value("move.", "Move", 0)
SELECT = Whole("select", "Row", 0, 0, 10**7)
TERM = Text("term", "Slope of", "")
AXES = Ranges("axes", "Axes", ())
CAMERA = Camera(
    "camera",
    "Camera",
    "3d",
    options={"3d": "3D", "x1": "From {0}", "x2": "From {1}", "top": "Top", "edge": "Edge-on"},
)
