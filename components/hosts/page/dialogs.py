"""The dialogs behind the header's buttons."""

from typing import Any

from dash import html

from regplane.components.engine import lessons
from regplane.components.engine.lessons.reader import read_lesson

KEYS = (
    ("P", "Present, or stop presenting"),
    ("C", "All the controls, while presenting"),
    ("N", "New sample"),
    ("1 to 5", "Camera: 3D, from each predictor, top, edge-on"),
    ("S", "Slow spin"),
    ("F", "Refit the axes"),
    ("Shift + 1 to 7", "Layers, in the order listed"),
    ("D", "Light or dark"),
    ("Page Down, Page Up", "Through a lesson"),
    ("Arrows, +, −", "Turn and zoom, when the scene has focus"),
    (", and .", "Select a point, when the scene has focus"),
    ("?", "This list"),
)


def opener(text: str, dialog: str, **more: Any) -> html.Button:
    return html.Button(text, **{"data-opens": dialog, **more})


def all_dialogs() -> list[html.Dialog]:
    return [
        _dialog("lessons-dialog", "Lessons", _lessons()),
        _dialog("class-dialog", "Class", [html.Div(id="class-panel")]),
        _dialog("share-dialog", "Share", _share()),
        _dialog("keys-dialog", "Keys and help", _keys()),
    ]


def _dialog(id: str, title: str, body: list[Any]) -> html.Dialog:
    closes: dict[str, Any] = {"aria-label": "Close", "data-closes": id}
    named: dict[str, Any] = {"aria-label": title}
    top = html.Div([html.H2(title), html.Button("×", **closes)], className="dialog-top")
    return html.Dialog([top, *body], id=id, **named)


def _lessons() -> list[Any]:
    def choice(name: str) -> html.Button:
        lesson = read_lesson(lessons.shipped(name))
        starts: dict[str, Any] = {"data-lesson": name}
        return html.Button([lesson.title, html.Small(f"{len(lesson.steps)} steps")], **starts)

    own = [
        html.Button("Add this screen as a step", id="add-step"),
        html.Button(id="undo-step"),
        html.Button("Start", id="start-own"),
        html.Button("Save as a file", id="save-lesson"),
        html.Button("Open a file", id="open-lesson"),
    ]
    quoting = "In the text, {b1}, {se1}, {r2} and {n} become the live slope, its error, R² and n."
    return [
        html.Div([choice(name) for name in lessons.NAMES], className="lesson-list"),
        html.H3("Your own"),
        html.Div(id="lesson-editor"),
        html.P(id="lesson-fault", className="problem", role="alert"),
        html.Div(own, className="buttons"),
        html.P(quoting, className="hint"),
    ]


def _share() -> list[Any]:
    link = [
        html.H3("Link"),
        html.P(id="share-link", tabIndex="0"),
        html.P(id="share-warning", className="notice"),
        html.Div(html.Button("Copy the link", id="copy-link"), className="buttons"),
        html.H3("Download"),
        html.Div(
            [
                html.Button("Data (CSV)", id="download-csv"),
                html.Button("Picture (PNG)", id="download-png"),
                html.Button("Figure that turns (HTML)", id="download-html"),
            ],
            className="buttons",
        ),
        html.P(
            "The CSV and the code give the fit to the rows as shown, with any moved point marked. "
            "They do not give a plane fitted by hand or by ridge.",
            className="hint",
        ),
        html.P(id="share-fault", className="problem", role="alert"),
    ]
    code = [
        html.Div(
            [
                html.H3(language),
                html.Button("Copy", **{"data-copies": id, "aria-label": f"Copy the {language}"}),  # type: ignore[arg-type]
                html.Pre(id=id, tabIndex="0"),
            ],
            className="script",
        )
        for language, id in (("R", "r-code"), ("Python", "python-code"))
    ]
    return [
        html.Div([html.Div(link), html.Div(id="share-qr")], className="share-top"),
        html.Details([html.Summary("Show the code"), *code], id="code"),
    ]


def _keys() -> list[Any]:
    rows = [html.Tr([html.Th(key), html.Td(action)]) for key, action in KEYS]
    return [
        html.P(
            "Drag the scene to turn it, and scroll or pinch to zoom. Click a point to select it. "
            "Drop a file anywhere, or paste cells, to fit your own table."
        ),
        html.Table(html.Tbody(rows), className="keys"),
    ]
