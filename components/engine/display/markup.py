"""HTML in which every plain string is escaped. Frames are built too often for Dash components."""

import re
from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape

NOTHING = Markup()
LONG_NAME = 20
_VOID = ("input", "br")
_needs_escaping = re.compile("""[&<>'"]""").search


def safe(child: object) -> str:
    if type(child) is Markup:
        return child
    # Most text is numbers and short names, with nothing to escape.
    return child if type(child) is str and not _needs_escaping(child) else escape(child)


def join(children: Iterable[object]) -> Markup:
    return str.__new__(Markup, "".join(map(safe, children)))


def tag(element: str, /, *children: object, **attributes: object) -> Markup:
    """`data_x` becomes `data-x` and `class_` becomes `class`. False and None are left out."""
    opening = element
    for name, value in attributes.items():
        if value is not False and value is not None:
            text = "" if value is True else safe(value)
            opening += f' {name.rstrip("_").replace("_", "-")}="{text}"'
    closing = "" if element in _VOID else f"</{element}>"
    return str.__new__(Markup, f"<{opening}>{''.join(map(safe, children))}{closing}")


def table(header: Sequence[object], rows: Sequence[Sequence[object]], kind: str = "") -> Markup:
    """The first cell of each row names it. If any name is long, each gets a line of its own."""
    room = LONG_NAME if len(header) < 5 else len("Intercept")
    is_stacked = len(header) > 2 and any(type(r[0]) is str and len(r[0]) > room for r in rows)
    kind += " stacked" if is_stacked else ""

    def line(name: object, *cells: object) -> str:
        numbers = f"<td>{'<td>'.join(map(safe, cells))}"
        if is_stacked:
            return f'<tr><th colspan="{len(header)}">{safe(name)}<tr class="under"><td>{numbers}'
        return f"<tr><th>{safe(name)}{numbers}"

    head = "".join([f"<th>{safe(cell)}</th>" for cell in header])
    body = "".join([line(*row) for row in rows])
    return str.__new__(
        Markup,
        f'<div class="table {kind}" tabindex="0"><table><thead><tr>{head}</thead>'
        f"<tbody>{body}</tbody></table></div>",
    )


def say(*children: object) -> Markup:
    return tag("p", *children)


def detail(*children: object) -> Markup:
    """A sentence that a projector leaves out."""
    return tag("p", *children, class_="detail")


def hint(*children: object) -> Markup:
    return tag("p", *children, class_="hint detail")


def tinted(text: object, meaning: str = "plane") -> Markup:
    """In the colour that the thing has in the scene."""
    return str.__new__(Markup, f'<b class="{meaning}">{safe(text)}</b>')
