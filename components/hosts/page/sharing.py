"""What the Share dialog shows."""

from collections.abc import Iterable

import segno

from regplane.components.engine.engine import Engine

MAX_QR_LETTERS = 1200


def sharing(engine: Engine, query: str, url: str, warnings: Iterable[str] = ()) -> dict[str, str]:
    """`url` opens the link in this host."""
    qr = ""
    if len(url) <= MAX_QR_LETTERS:
        qr = segno.make(url, error="l", micro=False).svg_data_uri(light="#fff", omitsize=True)
    return {"url": url, "warning": " ".join(warnings), "qr": qr, **engine.scripts(query)}
