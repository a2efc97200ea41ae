"""What the browser asks for: a whole screen, or the frames at several stops of one slider."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from regplane.components.engine.display.markup import join
from regplane.components.engine.frames.controls import controls_html, controls_without_data
from regplane.components.engine.frames.frame import PARTS, Frame, make_frame
from regplane.components.engine.frames.narration import Narrator, Step
from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.engine.frames.remarks import problem
from regplane.components.engine.resolving import FindSource, built_in
from regplane.components.engine.scene.scatter import Scatter
from regplane.components.engine.scene.wire import Pool, encode
from regplane.components.engine.settings.kinds import Number, exact
from regplane.components.engine.settings.link import find_setting, read_link, write_link
from regplane.components.engine.settings.shared import AXES
from regplane.regression.errors import InputError

# An answer stops growing at any of these, so that no one waits long behind another's frames.
MAX_FRAMES = 64
MAX_SECONDS = 0.04
MAX_BYTES = 400_000


def screen(
    query: str,
    step: Step | None = None,
    find: FindSource = built_in,
    uploads: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """`step` is the lesson step whose words go with it."""
    link, problems = read_link(query, SETTINGS)
    narrator, pool = Narrator(step, find) if step else None, Pool()
    try:
        frame = make_frame(link, find)
    except InputError as error:
        encoded, controls = _without_data(error, narrator), controls_without_data(uploads or {})
    else:
        encoded, controls = _encode(frame, pool, narrator), controls_html(frame, uploads or {})
        link, html = frame.resolved.link, encoded["html"]
        html["remarks"] = join([*map(problem, problems), html["remarks"]])
    return {
        "frames": [encoded],
        "arrays": pool.encoded(),
        "link": write_link(link, SETTINGS),
        "controls": controls,
    }


def stops(
    query: str,
    key: str,
    values: Sequence[float],
    step: Step | None = None,
    find: FindSource = built_in,
) -> dict[str, Any]:
    """Frames for the first few `values`. Axes that one frame widens stay wide in the next."""
    started = time.perf_counter()
    link, setting = read_link(query, SETTINGS)[0], find_setting(key, SETTINGS)
    if not isinstance(setting, Number):
        raise InputError(f"“{key}” is not a slider.")
    frames, narrator, pool = [], Narrator(step, find) if step else None, Pool()
    for value in values[:MAX_FRAMES]:
        link = link.updated({key: setting.read([exact(value)])})
        frames.append(_encode(make_frame(link, find), pool, narrator))
        if frames[-1]["axes"]:
            link = link.updated({AXES.key: frames[-1]["axes"]})
        if time.perf_counter() - started > MAX_SECONDS or pool.nbytes > MAX_BYTES:
            break
    return {"frames": frames, "arrays": pool.encoded(), "seconds": time.perf_counter() - started}


def to_json(answer: dict[str, Any]) -> bytes:
    return orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY)


def _encode(frame: Frame, pool: Pool, narrator: Narrator | None) -> dict[str, Any]:
    scene = frame.content.scene if frame.content else None
    ranges = scene.box.ranges if isinstance(scene, Scatter) else ()
    return {
        "scene": encode(scene, pool) if scene else None,
        # What the link's `axes` must hold to keep this frame's axes.
        "axes": tuple(end for ends in ranges for end in ends),
        "html": frame.html(),
        "lesson": narrator and narrator.narrate(frame),
    }


def _without_data(error: InputError, narrator: Narrator | None) -> dict[str, Any]:
    """Nothing is drawn, because any other data would be taken for those that the link names."""
    html = dict.fromkeys(PARTS, "") | {"remarks": problem(str(error))}
    return {"scene": None, "axes": (), "html": html, "lesson": narrator and narrator.narrate(None)}
