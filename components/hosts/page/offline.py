"""One HTML file that turns with no server: Plotly, the scene's own modules, and one frame."""

import json
import re
from base64 import b64encode
from typing import Any

from markupsafe import Markup

from regplane.components.hosts.page.files import ASSETS, plotly_js

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>regplane figure</title>
<style>{css}</style>
<body class="offline"><main>
<h1 id="equation" class="whole">{equation}</h1>
<div id="scene" tabindex="0" role="application" aria-label="The scene. Drag to turn it."></div>
<div id="notes">{notes}</div>
</main>
<script type="application/json" id="answer">{answer}</script>
<script type="importmap">{modules}</script>
<script>{plotly}</script>
<script type="module">import "offline.js";</script>
"""


def offline_page(answer: dict[str, Any], credit: str) -> str:
    frame = answer["frames"][0]
    camera = re.search(r"(?:^|&)camera=([^&]+)", answer["link"])
    content = {"scene": frame["scene"], "arrays": answer["arrays"], "camera": camera and camera[1]}
    sheets = [ASSETS / "css" / name for name in ("theme.css", "scene.css")]
    return PAGE.format(
        css="".join(sheet.read_text("utf-8") for sheet in sheets),
        equation=frame["html"]["equation"],
        notes=frame["html"]["caption"] + Markup("<p>{}</p>").format(credit),
        answer=json.dumps(content).replace("<", "\\u003c"),
        modules=json.dumps({"imports": _modules()}),
        plotly=plotly_js().read_text("utf-8"),
    )


def _modules() -> dict[str, str]:
    """A data address has no folder, so imports go through the map by bare name."""
    modules = {}
    for path in sorted((ASSETS / "js" / "scene").glob("*.js")):
        source = path.read_bytes().replace(b'from "./', b'from "')
        modules[path.name] = (
            f"data:text/javascript;charset=utf-8;base64,{b64encode(source).decode()}"
        )
    return modules
