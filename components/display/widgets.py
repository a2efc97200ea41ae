"""Form controls. Each is named by its setting's key, which is all that the browser needs."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from components.display.markup import NOTHING, join, tag
from components.scenario.kinds import Choice, Flag, Names, Number, Setting, Whole, exact
from components.scenario.scenario import Scenario

CHIP_LETTERS = 21
SHORT_LABEL = 9


def _named(setting: Setting[Any]) -> dict[str, Any]:
    return {"name": setting.key, "data_clears": " ".join(setting.clears) or None}


def _control(setting: Setting[Any], *children: object, kind: str, element: str = "div") -> Markup:
    return tag(element, *children, class_=f"control {kind}", data_key=setting.key)


def slider(
    setting: Number,
    value: float,
    *extras: Markup,
    span: tuple[float, float] | None = None,
    roams: bool = False,
    reading: str = "",
    below: Markup = NOTHING,
) -> Markup:
    """With a box for any value. The track covers `span`, or else the setting's whole range.

    A track that `roams` stays put until the value reaches one of its ends.
    """
    low, high = span or (setting.low, setting.high)
    position = value
    if setting.stops:
        low, high = 0, len(setting.stops) - 1
        position = min(range(len(setting.stops)), key=lambda i: abs(setting.stops[i] - value))
    track = tag(
        "input",
        type="range",
        id=setting.key,
        min=exact(low),
        max=exact(high),
        step=exact(setting.step),
        value=exact(position),
        data_stops=",".join(map(str, setting.stops)) or None,
        data_roams=roams,
        aria_valuetext=reading or exact(value),
        **_named(setting),
    )
    box = tag(
        "input",
        type="number",
        value=exact(value),
        step=exact(setting.step),
        min=exact(setting.low),
        max=exact(setting.high),
        aria_label=f"{setting.label}, typed",
        data_whole=isinstance(setting, Whole),
        **_named(setting),
    )
    label = tag("label", setting.label, for_=setting.key, title=setting.label)
    readout = tag("output", reading) if reading else box
    return _control(setting, label, *extras, readout, track, below, kind="slider")


def select(setting: Setting[Any], value: str, options: Mapping[str, str]) -> Markup:
    label = tag("span", setting.label, title=setting.label)
    kind = "menu" if len(setting.label) > SHORT_LABEL else "menu short"
    return _control(setting, label, menu(setting, value, options), kind=kind, element="label")


def menu(setting: Setting[Any], value: str, options: Mapping[str, str]) -> Markup:
    return tag("select", menu_options(value, options), aria_label=setting.label, **_named(setting))


def menu_options(value: str, options: Mapping[str, str]) -> Markup:
    return join(tag("option", text, value=v, selected=v == value) for v, text in options.items())


def chips(
    setting: Setting[Any],
    chosen: Collection[str],
    options: Mapping[str, str],
    more: Markup = NOTHING,
) -> Markup:
    """Any number of them for a list of names, and otherwise one."""
    kind = "checkbox" if isinstance(setting, Names) else "radio"
    buttons = join(
        tag(
            "label",
            tag("input", type=kind, value=value, checked=value in chosen, **_named(setting)),
            tag("span", text, title=text),
        )
        for value, text in options.items()
    )
    legend, row = tag("legend", setting.label), tag("div", buttons)
    return _control(setting, legend, row, more, kind=f"chips {kind}", element="fieldset")


def one_of(setting: Setting[Any], value: str, options: Mapping[str, str]) -> Markup:
    """Chips while they fit on a line, and a menu after that."""
    if sum(len(text) + 3 for text in options.values()) <= CHIP_LETTERS:
        return chips(setting, [value], options)
    return select(setting, value, options)


def some_of(setting: Names, chosen: Sequence[str], options: Mapping[str, str]) -> Markup:
    """Chips while they fit on a few lines. After that, the ones not chosen wait in a menu."""
    if sum(len(text) + 3 for text in options.values()) <= 4 * CHIP_LETTERS:
        return chips(setting, chosen, options)
    rest = {"": "Add…", **{value: text for value, text in options.items() if value not in chosen}}
    label = f"Add to {setting.label.lower()}"
    more = tag(
        "select", menu_options("", rest), data_adds=True, aria_label=label, **_named(setting)
    )
    return chips(setting, chosen, {value: options[value] for value in chosen}, more)


def checkbox(setting: Flag, value: bool, swatch: str = "") -> Markup:
    box = tag("input", type="checkbox", checked=value, data_flag=True, **_named(setting))
    sample = tag("i", class_=f"swatch {swatch}") if swatch else NOTHING
    return _control(setting, box, sample, setting.label, kind="check", element="label")


def button(text: str, changes: Mapping[str, object], **attributes: object) -> Markup:
    """Sets link keys. None removes a key, or a whole family."""
    return tag("button", text, type="button", data_set=json.dumps(changes), **attributes)


def play(text: str, setting: Number, per_second: int) -> Markup:
    """Moves a slider to its end, stop by stop."""
    return tag("button", text, type="button", data_play=setting.key, data_rate=per_second)


def buttons(*children: Markup) -> Markup:
    return tag("div", *children, class_="buttons")


def widget(setting: Setting[Any], scenario: Scenario) -> Markup:
    """The usual control for a setting."""
    if isinstance(setting, Number):
        return slider(setting, scenario[setting])
    if isinstance(setting, Flag):
        return checkbox(setting, scenario[setting])
    if isinstance(setting, Choice):
        return one_of(setting, scenario[setting], setting.options)
    raise TypeError(f"{setting.key} has no usual control")
