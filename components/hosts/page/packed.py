"""The page's modules and styles, for a document that cannot fetch them."""

import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterable

from markupsafe import Markup

from regplane.components.hosts.page.files import ASSETS, STYLESHEETS, modules


def packed_styles(names: Iterable[str] = STYLESHEETS) -> Markup:
    css = "".join((ASSETS / name).read_text("utf-8") for name in names)
    return Markup("<style>{}</style>").format(Markup(css))


def packed_modules(entry: str) -> Markup:
    """Scripts that run `entry`, such as "js/hosts/framed.js", with all that it imports."""
    imports = {name: _address(name) for name in modules(entry)}
    scripts = Markup('<script type="importmap">{}</script><script type="module">import {}</script>')
    return scripts.format(Markup(json.dumps({"imports": imports})), Markup(json.dumps(entry)))


def _address(name: str) -> str:
    """A data address has no folder, so imports go through the map by their path under assets."""
    source = re.sub(
        r'(?<=from ")\.[^"]+',
        lambda path: posixpath.normpath(f"{name}/../{path[0]}"),
        (ASSETS / name).read_text("utf-8"),
    )
    return f"data:text/javascript;charset=utf-8;base64,{b64encode(source.encode()).decode()}"
