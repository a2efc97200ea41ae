"""A site's files, from a course and the runtime."""

import hashlib
from base64 import b64encode
from pathlib import Path

from markupsafe import Markup

from regplane.components.engine.course import Course
from regplane.components.engine.engine import Engine
from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.hosts.page.files import ASSETS
from regplane.components.hosts.page.first import first_answers
from regplane.components.hosts.page.packed import TITLE, json_script, packed_page
from regplane.components.hosts.page.skeleton import skeleton
from regplane.components.hosts.site.notices import notices
from regplane.components.hosts.site.runtime import Files, compressed, runtime_parts

ENTRY = "js/hosts/site.js"
INDEX, PARTS, LICENCES = "index.html", "regplane", "LICENCES.txt"
# A rebuild knows its own work by this.
MARK = Markup('<meta name="generator" content="regplane site">')
# The page carries the first frame of each table and lesson, until it has grown by this much.
MAX_FIRST_BYTES = 1_000_000


def site_files(course: Course, fetched: Path, title: str, opening: str, one_file: bool) -> Files:
    """By path. A site in one file has only its INDEX."""
    tables = {key: compressed(file.read()) for key, file in course.files().items()}
    files, listed, inline = {}, {}, []
    for name, content in (runtime_parts(fetched) | tables).items():
        # A part keeps its address for as long as it is the same, so browsers can keep it too.
        id, text = f"part-{hashlib.sha256(content).hexdigest()[:16]}", b64encode(content).decode()
        listed[name] = {"id": id, "bytes": len(content)}
        if one_file:
            inline.append(f'<script type="text/plain" id="{id}">{text}</script>')
        else:
            listed[name]["file"] = path = f"{PARTS}/{id}.js"
            files[path] = f'regplaneParts["{id}"] = "{text}";\n'.encode()
    site = {
        "parts": listed,
        "oneFile": one_file,
        "keys": list(SETTINGS),
        "opening": opening,
        "worker": (ASSETS / "js/hosts/site/worker.js").read_text("utf-8"),
        "course": {
            "tables": course.titles(),
            "lessons": {name: lesson.as_saved() for name, lesson in course.lessons.items()},
        },
    }
    licences = notices(fetched)
    body = skeleton(uploads=True, title=title, lessons=course.lessons, licences=licences)
    body += json_script("site", site) + _first_answers(course, opening)
    page = packed_page(ENTRY, body, "\n".join(inline), title or TITLE)
    files[INDEX] = str(page).replace("<title>", f"{MARK}\n<title>", 1).encode()
    return files if one_file else files | {LICENCES: licences.encode()}


def _first_answers(course: Course, opening: str) -> Markup:
    queries = [opening, *course.links()]
    engine = Engine(course.find, course.lessons)
    return first_answers(engine, dict.fromkeys(queries), course.titles(), MAX_FIRST_BYTES)
