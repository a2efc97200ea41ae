"""Reads binary formats in a process of their own.

Their readers are native code, which answers a damaged file by aborting or by asking for all
the memory there is. Neither can be caught as an exception.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from regression.errors import InputError
from regression.reading import limits
from regression.reading.body import Body

Found = tuple[Body, str, tuple[str, ...]]


def read_in_isolation(data: bytes, kind: str, sheet: str | None) -> Found:
    """The table, its sheet's name and the names of all sheets."""
    search_path = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", f"import {__name__} as reader; reader.serve()"],
            input=pickle.dumps((data, kind, sheet)),
            capture_output=True,
            timeout=limits.MAX_READER_SECONDS,
            # Each thread of the linear algebra library would reserve memory under the cap.
            env=os.environ
            | {"PYTHONPATH": os.pathsep.join(search_path), "OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(f"The {kind} file takes too long to read. Save it as CSV.") from error
    if child.returncode:
        raise InputError(
            f"The {kind} file is damaged, or too large to unpack. Save it again, or as CSV."
        ) from ChildProcessError(child.stderr[-2000:].decode(errors="replace"))
    answer = pickle.loads(child.stdout)
    if isinstance(answer, InputError):
        raise answer
    return answer


def serve() -> None:
    _cap_memory()
    answer: Found | InputError
    try:
        answer = read_here(*pickle.load(sys.stdin.buffer))
    except InputError as error:
        answer = error
    pickle.dump(answer, sys.stdout.buffer)


def read_here(data: bytes, kind: str, sheet: str | None) -> Found:
    if kind == "workbook":
        from regression.reading.workbooks import read_workbook

        return read_workbook(data, sheet)
    from regression.reading.statistical import read_statistical

    return read_statistical(data, kind), "", ()


def _cap_memory() -> None:
    if sys.platform == "linux":
        import resource

        inherited = [n for n in resource.getrlimit(resource.RLIMIT_AS) if n > 0]
        cap = min([limits.MAX_READER_MEMORY, *inherited])
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
