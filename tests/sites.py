"""A built site, as a folder on a static server and as one file."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from regplane.components.hosts.cli import main

MARKS = "hours,sleep,mark\n2,7,61\n3,6,70\n1,8,58\n6,7,88\n4,5,71\n5,9,85\n"
LESSON = {
    "format": 1,
    "title": "Week three",
    "steps": [
        {"link": "data=marks&y=mark&x=hours", "text": "The slope is {b1}."},
        {"link": "data=marks&y=mark&x=hours&x=sleep", "text": "Now it is {b1}."},
    ],
}
TITLE = "Stats </title><b>101"


@dataclass
class Site:
    root: Path
    address: str = ""
    # Each request's path and status.
    served: list[tuple[str, int]] = field(default_factory=list)

    @property
    def folder(self):
        return f"{self.address}/some/path/"

    @property
    def file(self):
        return (self.root / "course.html").as_uri()


def course_files(folder):
    (folder / "marks.csv").write_text(MARKS)
    (folder / "week3.json").write_text(json.dumps(LESSON))
    return [folder / "marks.csv", folder / "week3.json"]


@contextlib.contextmanager
def built_site(root):
    site, files = Site(root), list(map(str, course_files(root)))
    assert main(["site", str(root / "some/path"), *files, "--open", "", "--title", TITLE]) == 0
    for given in ([], files):  # The second build replaces the first.
        assert main(["site", str(root / "course.html"), *given]) == 0

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, code="-", size="-"):
            site.served.append((self.path, int(code)))

        def log_error(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        site.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
