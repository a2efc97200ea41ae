"""The controls that go with a frame. They change with the model, not with a slider's value."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

from markupsafe import Markup

from components.display import widgets
from components.display.markup import NOTHING, join, tag
from components.display.names import capitalised, own_name, shape_name, short_name
from components.frames.frame import Frame
from components.frames.model_controls import model_controls
from components.opening import Opened
from components.scenario import settings as s
from components.scenario.kinds import Flag
from components.scene.figure import Figure
from components.scene.layers import LAYERS
from components.scene.layers.plane import PLANE
from components.sources import BUILT_IN
from components.stage import Stage
from components.views import VIEW
from components.views.decisions import sheet_menu
from components.views.view import hold_control

SEED_WINDOW = 125
MAX_CAMERA_LETTERS = 16


def controls_html(frame: Frame, uploads: Mapping[str, str]) -> dict[str, str]:
    """By the id of the element that it fills. `uploads` are the visitor's own."""
    opened, stage, view = frame.opened, frame.stage, frame.view
    source = opened.source
    scatter = frame.picture is not None and isinstance(frame.picture.scene, Figure)
    held = stage.held if stage and not (frame.applies and view.holds(stage)) else []
    parts = [
        sheet_menu(opened),
        _variables(opened),
        join(hold_control(stage, variable, "Hold {} at") for variable in held if stage),
        _simulation(opened),
        _layers(frame, stage) if stage and scatter else NOTHING,
        _distance(opened, stage),
        model_controls(opened, stage),
        _housekeeping(source.key, source.key in uploads),
        tag("p", source.credit, class_="hint credit") if source.credit else NOTHING,
    ]
    return {
        "source": _source_menu(source.key, source.title, uploads),
        "controls": join(parts),
        "tabs": widgets.chips(VIEW, [view.key], VIEW.options),
        "question": tag("h2", _question(frame)),
        "view-controls": view.controls(stage) if stage and frame.applies else NOTHING,
        "cameras": _cameras(frame, stage) if stage else NOTHING,
    }


def controls_without_data(uploads: Mapping[str, str]) -> dict[str, str]:
    empty = dict.fromkeys(("controls", "tabs", "question", "view-controls", "cameras"), "")
    return empty | {"source": _source_menu("", "Choose a data set…", uploads)}


def _question(frame: Frame) -> str:
    """A real data set's own question is about its own response and first predictor."""
    source, model = frame.opened.source, frame.opened.model
    own = source.question and source.group != "Simulated" and frame.view.key == VIEW.default
    if own and model.response == source.opening["y"] and source.opening["x"][0] in model.predictors:
        return source.question
    return frame.view.question.format(
        shape=shape_name(frame.stage.design) if frame.stage else "fit"
    )


def _source_menu(current: str, title: str, uploads: Mapping[str, str]) -> Markup:
    groups = {
        group: {source.key: source.title for source in sources}
        for group, sources in groupby(BUILT_IN.values(), lambda source: source.group)
    }
    groups["Yours"] = {
        **uploads,
        **({current: title} if current and current not in BUILT_IN else {}),
    }
    prompt = NOTHING if current else widgets.menu_options("", {"": title}, barred=[""])
    options = [
        tag("optgroup", widgets.menu_options(current, titles), label=group)
        for group, titles in groups.items()
        if titles
    ]
    return tag("select", prompt, *options, name=s.DATA.key, aria_label=s.DATA.label)


def _variables(opened: Opened) -> Markup:
    scenario, table = opened.scenario, opened.table
    response, predictors = scenario[s.RESPONSE], scenario[s.PREDICTORS]
    names = tuple(table.columns)
    usable = {name: c for name, c in table.columns.items() if name != table.cluster}
    numeric = [
        name for name, column in usable.items() if column.kind != "category" or column.scored
    ]
    responses = {name: short_name(name, names) for name in (*(table.truth or numeric), response)}
    # A column that names each row would fit every row exactly.
    offered = [name for name, column in usable.items() if len(column.levels) < max(len(table), 3)]
    offered = [name for name in offered if name != response and name not in table.truth]
    candidates = {name: short_name(name, names) for name in (*offered, *predictors)}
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
        widgets.checkbox(switch, stage.scenario[switch], switch.key, layer.obstacle(stage))
        for layer in LAYERS
        if layer.applies(stage) and layer not in hidden
        for switch in [_named_for(layer.switch, stage)]
    ]
    return tag("fieldset", tag("legend", "Show"), *switches, id="layers")


def _named_for(switch: Flag, stage: Stage) -> Flag:
    if switch is not PLANE.switch:
        return switch
    return replace(switch, label=capitalised(shape_name(stage.design)))


def _distance(opened: Opened, stage: Stage | None) -> Markup:
    options = s.DISTANCE.options
    if stage is None:
        return widgets.select(s.DISTANCE, opened.scenario[s.DISTANCE], options)
    barred = {option: reason for option in options if (reason := stage.obstacle_to(option))}
    return widgets.select(s.DISTANCE, stage.distance, options, barred)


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
    names = [own_name(variable) for variable in stage.axes]
    labels = {position: label.format(*names) for position, label in s.CAMERA.options.items()}
    if sum(map(len, names)) > MAX_CAMERA_LETTERS:
        labels |= {"x1": "Front", "x2": "Side"}
    if not stage.design.additive:
        del labels["edge"]  # A curved surface has no edge to look along.
    positions = [
        tag("button", text, type="button", data_camera=key) for key, text in labels.items()
    ]
    return join([*positions, refit])
