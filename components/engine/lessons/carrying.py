"""Putting the tables that a lesson uses into its file."""

from base64 import b64encode
from dataclasses import replace

from regplane.components.engine.frames.registry import SETTINGS
from regplane.components.engine.lessons.reader import MAX_TABLE_BYTES, CarriedTable, Lesson
from regplane.components.engine.settings.link import read_link
from regplane.components.engine.settings.shared import DATA
from regplane.components.engine.sources import BUILT_IN, FindSource
from regplane.regression.errors import InputError


def with_tables(lesson: Lesson, find: FindSource) -> Lesson:
    """Each is the file as it was opened, since a step's link says how to read that file."""
    keys = dict.fromkeys(read_link(step.link, SETTINGS)[0][DATA] for step in lesson.steps)
    tables, size = [], 0
    for key in [key for key in keys if key not in BUILT_IN]:
        source = find(key)
        if not source.file:
            raise InputError(
                f"“{source.title}” is not a file, so a lesson cannot carry it. "
                "Download its data as CSV, and make the step from that."
            )
        content = source.file.read()
        if (size := size + len(content)) > MAX_TABLE_BYTES:
            raise InputError(f"A lesson can carry at most {MAX_TABLE_BYTES // 10**6} MB of tables.")
        tables.append(CarriedTable(key, source.file.name, b64encode(content).decode()))
    return replace(lesson, format=3, tables=tables) if tables else lesson
