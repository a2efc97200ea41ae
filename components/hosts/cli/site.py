"""`regplane site OUT [FILE ...]`: write the explorer as a folder, or as one file."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from regplane.components.engine.course import Course, read_course
from regplane.components.engine.engine import Engine
from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.engine.settings.link import read_link
from regplane.components.engine.settings.shared import DATA, LESSON
from regplane.components.engine.strict import require_columns
from regplane.components.hosts.site import fetching
from regplane.components.hosts.site.build import site_files
from regplane.components.hosts.site.writing import is_one_file, require_free, write_site
from regplane.regression.errors import InputError
from regplane.regression.reading.formats import file_kind

READ_IN_A_BROWSER = ("text", "workbook")


def run_site(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        "regplane site", description="Write the whole explorer as a site that needs no server."
    )
    parser.add_argument("out", type=Path, metavar="OUT", help="a folder, or one .html file")
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="tables and lessons")
    parser.add_argument("--title", default="", metavar="T", help="the page's heading")
    parser.add_argument("--open", metavar="LINK", help="what it opens on; else the first FILE")
    options = parser.parse_intermixed_args(arguments)

    fetching.require_tools()
    out, one_file = options.out, is_one_file(options.out)
    try:
        require_free(out)
        course = read_course(options.files)
        _require_publishable(course)
        opening = course.opening if options.open is None else _opening(options.open, course)
        files = site_files(course, fetching.fetched(), options.title, opening, one_file)
        write_site(out, files)
    except OSError as error:
        raise InputError(f"The site was not written. {error}") from error
    print(f"Wrote {out} ({sum(map(len, files.values())) / 1e6:.1f} MB).")
    if course.tables:
        print("Anyone who can open it can see and download its tables.")
    for link in course.links():
        print(f"  ?{link}")


def _require_publishable(course: Course) -> None:
    if course.faults:
        raise InputError(course.faults[0])
    for file in course.files().values():
        if (kind := file_kind(file.read())) not in READ_IN_A_BROWSER:
            raise InputError(
                f"“{file.name}” is in {kind} format, which a browser cannot read. "
                "Save it as CSV or xlsx."
            )
    course.require_tables(Engine().caches)


def _opening(link: str, course: Course) -> str:
    """It may be a whole address, as Share gives it."""
    address = urlsplit(link)
    query = (address.query or address.fragment) if address.scheme else link.lstrip("?#")
    values, problems = read_link(query := course.renamed(query), SETTINGS)
    if problems:
        raise InputError(f"In --open, {problems[0].worded('is wrong')}")
    try:
        source = course.find(values[DATA])
    except InputError as error:
        own = f" Your own tables are {', '.join(course.tables)}." if course.tables else ""
        raise InputError(f"{error}{own}") from error
    require_columns(values, source, Engine().caches)
    if LESSON in values:
        Engine(course.find, course.lessons).find_lesson(values[LESSON])
    return query
