"""Feeds the reader odd and damaged files. test_fuzz.py runs it in a process of its own."""

import contextlib
import csv
import io
import sys

import numpy as np
import openpyxl
import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from regression.errors import InputError
from regression.reading import READINGS, read_sheet, suggest_model

MEMORY_CAP = 1536 * 2**20
EFFORT = int(sys.argv[1]) if len(sys.argv) > 1 else 1
WORDS = (
    'x y Total # NA ? --- 0 1 2 3 99 -9999 1,5 1.234 1,234 1e308 -1e308 1e-320 inf $5 (3) 7% " 2kg '
    "2024-01-31 01/02/24 13/01/2024 0000-00-00 20240131 12:30 é ٣ ² sep=; cm"
)
cells = st.sampled_from([*WORDS.split(), "", "", " ", "\0", "a b"]) | st.text(max_size=3)
rows = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(cells, min_size=width - 1, max_size=width), max_size=8)
)


def examples(count):
    return settings(
        max_examples=count * EFFORT,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def check(data):
    try:
        sheet = read_sheet(data, "fuzz")
    except InputError as error:
        # Any other cause is a bug that the last-resort handler caught.
        if not isinstance(error.__cause__, csv.Error | ChildProcessError | None):
            raise
        return
    table = sheet.table()
    assert len(table)
    assert len(table.row_names) in (0, len(table))
    for name, column in table.columns.items():
        assert name == " ".join(name.split()) != ""
        assert len(column.values) == len(table)
        assert not np.isinf(column.values).any()
        for reading in READINGS:
            with contextlib.suppress(InputError):
                assert not np.isinf(sheet.table({name: reading}, [name])[name].values).any()
    with contextlib.suppress(InputError):
        suggest_model(table)


@examples(400)
@given(rows, st.sampled_from(",;\t |"))
def odd_tables(table, separator):
    check("\n".join(map(separator.join, table)).encode())


@examples(100)
@given(st.binary(max_size=60))
def any_bytes(data):
    check(data)


def binary_files():
    frame = pd.DataFrame({"x": [1.5, 2.5], "g": ["a", "b"]})
    frame.to_stata(stata := io.BytesIO(), time_stamp=pd.Timestamp(2024, 1, 1))
    workbook = openpyxl.Workbook()
    workbook.active.append(["x", 1])
    workbook.save(excel := io.BytesIO())
    return [stata.getvalue(), excel.getvalue()]


@examples(4)
@given(st.sampled_from(binary_files()), st.integers(4, 400), st.binary(min_size=1, max_size=4))
def damaged_files(data, place, patch):
    check(data[:place] + patch + data[place + len(patch) :])


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    odd_tables()
    any_bytes()
    damaged_files()
