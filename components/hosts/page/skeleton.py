"""The page's fixed parts. Frames fill the empty elements, by id."""

from typing import Any

from dash import dcc, html

from regplane.components.hosts.page import dialogs
from regplane.regression.reading.limits import MAX_BYTES, MEGABYTE


def layout() -> html.Div:
    return html.Div([_header(), _main(), *dialogs.all_dialogs(), dcc.Store("shared")], id="page")


def _aria(**attributes: str) -> dict[str, Any]:
    return {f"aria-{name}": value for name, value in attributes.items()}


def _header() -> html.Header:
    limit: dict[str, Any] = {"data-megabytes": MAX_BYTES // MEGABYTE}
    actions = [
        dialogs.opener("Lessons", "lessons-dialog"),
        dialogs.opener("Class", "class-dialog"),
        dialogs.opener("Share", "share-dialog"),
        html.Button("Controls", id="all-controls", **_aria(pressed="false")),
        html.Button("Present", id="present", **_aria(pressed="false")),
        html.Button("◐", id="theme", title="Light or dark", **_aria(label="Light or dark")),
        dialogs.opener("?", "keys-dialog", **_aria(label="Keys and help")),
    ]
    return html.Header(
        [
            html.H1("regplane"),
            html.Div(id="source"),
            html.Button(
                "Open a table", id="open-table", title="Or drop a file, or paste cells", **limit
            ),
            html.Nav(actions, **_aria(label="Actions")),
        ]
    )


def _main() -> html.Main:
    scene = html.Div(
        id="scene",
        role="application",
        tabIndex="0",
        **_aria(label="The scene. Arrow keys turn it; comma and full stop select a point."),
    )
    side = [
        html.Div(id="tabs"),
        html.Div(id="question"),
        html.Div(id="view-controls"),
        html.Div(id="panel", tabIndex="0", role="region", **_aria(label="Numbers")),
        html.Div(
            [html.Div(id="faults"), html.Div(id="remarks")],
            id="message",
            role="status",
            tabIndex="0",
        ),
    ]
    return html.Main(
        [
            html.Div([html.Div(id="room-card"), html.Div(id="controls")], id="left"),
            html.Div(id="equation"),
            html.Div([scene, html.Div(id="selection"), html.Div(id="caption")], id="figure"),
            html.Div(id="cameras", role="group", **_aria(label="Camera")),
            html.Div(side, id="right"),
            _lesson_strip(),
        ]
    )


def _lesson_strip() -> html.Section:
    steps = [
        html.Button("‹", id="lesson-back", **_aria(label="Previous step")),
        html.Span(id="lesson-place"),
        html.Button("›", id="lesson-next", className="primary", **_aria(label="Next step")),
        html.Button("×", id="lesson-close", **_aria(label="Leave the lesson")),
    ]
    restore = html.Button("The screen has changed. Restore this step", id="lesson-restore")
    asking = html.P(
        [html.B(id="lesson-question"), " ", html.Span(id="lesson-answer")],
        id="asking",
        tabIndex="0",
    )
    text = html.Div([html.P(id="lesson-text", tabIndex="0"), asking, restore])
    return html.Section([text, html.Div(steps)], id="lesson", **_aria(label="Lesson"))
