"""Where the browser's files are."""

from importlib.resources import files
from pathlib import Path

ASSETS = Path(__file__).resolve().parents[1] / "assets"
STYLESHEETS = (
    *(f"css/{name}.css" for name in ("theme", "controls", "layout", "scene", "panel", "dialogs")),
    *("css/data.css", "css/phone.css", "css/present.css", "classroom/lecturer.css"),
)


def plotly_js() -> Path:
    """The copy that the plotly package ships."""
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def modules() -> list[str]:
    """Listed in the page, so that they load at once and not import by import."""
    found = [*(ASSETS / "js").rglob("*.js"), *(ASSETS / "classroom").glob("*.js")]
    return sorted(p.relative_to(ASSETS).as_posix() for p in found if p.name != "offline.js")
