"""Every key that a link can hold, in the order in which links are written."""

from components.scenario import settings as s
from components.scenario.reading import READING
from components.scenario.scenario import by_key
from components.scene.layers import LAYERS
from components.sources import BUILT_IN
from components.views import VIEW, VIEWS

SETTINGS = by_key(
    *(s.LESSON, s.STEP, s.ANSWER, s.DATA, *READING, s.RESPONSE, s.PREDICTORS),
    *(s.TRANSFORM, s.SQUARES, s.INTERACTIONS, s.INTERCEPT, s.CLUSTERED, s.OMIT, s.MOVE),
    *(s.SEED, s.NOISE, s.SIZE),
    *(setting for source in BUILT_IN.values() for setting in source.settings),
    *(s.DISTANCE, VIEW, s.TERM, s.ON_AXIS, s.AT, s.SELECT),
    *(setting for view in VIEWS.values() for setting in view.settings),
    *(layer.switch for layer in LAYERS),
    *(s.AXES, s.CAMERA),
)
