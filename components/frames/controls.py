"""The controls that go with a frame. They change with the model, not with a slider's value."""

from collections.abc import Mapping
from itertools import groupby

from markupsafe import Markup

from components.display import widgets
from components.display.markup import NOTHING, join, tag
from components.display.names import pretty, shorten
from components.frames.frame import Frame
from components.opening import Opened, pairs
from components.scenario import settings as s
from components.scene.figure import Figure
from components.scene.layers import LAYERS
from components.sources import BUILT_IN
from components.stage import Stage
from components.views import VIEW
from components.views.decisions import sheet_menu
from components.views.view import hold_control

SEED_WINDOW = 125
MAX_PAIRED = 8
MAX_CAMERA_LETTERS = 16


def controls_html(frame: Frame, uploads: Mapping[str, str]) -> dict[str, str]:
    """By the id of the element that it fills. `uploads` are the visitor's own."""
    opened, stage, view = frame.opened, frame.stage, frame.view
    scenario, source = opened.scenario, opened.source
    scatter = frame.picture is not None and isinstance(frame.picture.scene, Figure)
    parts = [
        sheet_menu(opened),
        _variables(opened),
        join(hold_control(stage, v, "Hold {} at") for v in stage.held) if stage else NOTHING,
        _simulation(opened),
        _layers(frame, stage) if stage and scatter else NOTHING,
        widgets.widget(s.DISTANCE, scenario),
        _model(opened, stage),
        _housekeeping(source.key, source.key in uploads),
        tag("p", source.credit, class_="hint credit") if source.credit else NOTHING,
    ]
    # A real data set's question is about its own response.
    as_opened = view.key == VIEW.default and scenario[s.RESPONSE] == source.opening.get("y")
    own_question = source.question if as_opened and source.group != "Simulated" else ""
    return {
        "source": _source_menu(opened, uploads),
        "controls": join(parts),
        "tabs": widgets.chips(VIEW, [view.key], VIEW.options),
        "question": tag("h2", own_question or view.question),
        "view-controls": view.controls(stage) if stage and frame.applies else NOTHING,
        "cameras": _cameras(frame, stage) if stage else NOTHING,
    }


def _source_menu(opened: Opened, uploads: Mapping[str, str]) -> Markup:
    current = opened.source
    groups = {
        group: {source.key: source.title for source in sources}
        for group, sources in groupby(BUILT_IN.values(), lambda source: source.group)
    }
    groups["Yours"] = {
        **uploads,
        **({} if current.key in BUILT_IN else {current.key: current.title}),
    }
    options = [
        tag("optgroup", widgets.menu_options(current.key, titles), label=group)
        for group, titles in groups.items()
        if titles
    ]
    return tag("select", *options, name=s.DATA.key, aria_label=s.DATA.label)


def _variables(opened: Opened) -> Markup:
    scenario, table = opened.scenario, opened.table
    response, predictors = scenario[s.RESPONSE], scenario[s.PREDICTORS]
    usable = {name: c for name, c in table.columns.items() if name != table.cluster}
    numeric = [name for name, column in usable.items() if column.kind != "category"]
    responses = {name: pretty(name) for name in (*(table.truth or numeric), response)}
    # A column that names each row would fit every row exactly.
    offered = [name for name, column in usable.items() if len(column.levels) < max(len(table), 3)]
    offered = [name for name in offered if name != response and name not in table.truth]
    candidates = {name: pretty(name) for name in (*offered, *predictors)}
    chosen = widgets.one_of(s.RESPONSE, response, responses) if len(responses) > 1 else NOTHING
    return chosen + widgets.some_of(s.PREDICTORS, predictors, candidates)


def _simulation(opened: Opened) -> Markup:
    scenario = opened.scenario
    return join(
        _seed(int(scenario[s.SEED])) if setting is s.SEED else widgets.widget(setting, scenario)
        for setting in opened.source.settings
    )


def _seed(seed: int) -> Markup:
    low = min(max(seed - SEED_WINDOW, 0), s.SEED.high - 2 * SEED_WINDOW)
    fresh = tag("button", "⟳", type="button", id="new-sample", aria_label="New sample",
                title="New sample", data_add=1, data_to=s.SEED.key)  # fmt: skip
    return widgets.slider(s.SEED, seed, fresh, span=(low, low + 2 * SEED_WINDOW), roams=True)


def _layers(frame: Frame, stage: Stage) -> Markup:
    hidden = frame.view.hides if frame.applies else ()
    switches = [
        widgets.checkbox(layer.switch, stage.scenario[layer.switch], layer.switch.key)
        for layer in LAYERS
        if layer.applies(stage) and layer not in hidden
    ]
    return tag("fieldset", tag("legend", "Show"), *switches, id="layers")


def _model(opened: Opened, stage: Stage | None) -> Markup:
    scenario, table = opened.scenario, opened.table
    predictors = scenario[s.PREDICTORS]
    numeric = [name for name in predictors if table[name].kind != "category"]
    parts = [
        widgets.select(setting, scenario[setting], setting.options)
        for name in (scenario[s.RESPONSE], *numeric)
        for setting in [s.TRANSFORM.of(name, f"Use {pretty(name)}")]
    ]
    if numeric:
        squares = {name: f"{shorten(pretty(name), 32)}²" for name in numeric}
        parts.append(widgets.chips(s.SQUARES, scenario[s.SQUARES], squares))
    products = {
        key: " · ".join(shorten(pretty(name), 32) for name in pair)
        for key, pair in pairs(predictors).items()
        if pair[1] in predictors[:MAX_PAIRED] or key in scenario[s.INTERACTIONS]
    }
    if products:
        parts.append(widgets.chips(s.INTERACTIONS, scenario[s.INTERACTIONS], products))
    parts.append(widgets.widget(s.INTERCEPT, scenario))
    if table.cluster:
        parts.append(widgets.widget(s.CLUSTERED, scenario))
    if stage and len(predictors) > 2:
        names = {name: pretty(name) for name in predictors}
        for number, variable in enumerate(stage.axes, 1):
            setting = s.ON_AXIS.of(str(number), f"Axis {number}")
            parts.append(widgets.select(setting, variable.name, names))
    return tag("details", tag("summary", "Model"), *parts, id="model")


def _housekeeping(data: str, owned: bool) -> Markup:
    reset = tag("button", "Reset", type="button", id="reset")
    delete = tag("button", "Delete upload", type="button", class_="danger", data_delete=data)
    return widgets.buttons(reset, delete if owned else NOTHING)


def _cameras(frame: Frame, stage: Stage) -> Markup:
    refit = widgets.button("Refit axes", {s.AXES.key: None}, id="refit")
    if frame.picture is None or frame.picture.scene.flat:
        return refit
    if not isinstance(frame.picture.scene, Figure):
        return tag("button", s.CAMERA.options["3d"], type="button", data_camera="3d")
    names = [pretty(variable.name) for variable in stage.axes]
    labels = {position: label.format(*names) for position, label in s.CAMERA.options.items()}
    if sum(map(len, names)) > MAX_CAMERA_LETTERS:
        labels |= {"x1": "Front", "x2": "Side"}
    positions = [
        tag("button", text, type="button", data_camera=key) for key, text in labels.items()
    ]
    return join([*positions, refit])
