"""Pyodide and the compiled packages for it: fetched once, checked by their hashes, and cached."""

import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from regplane.regression.errors import InputError

PYODIDE_VERSION = "314.0.8"
# SHA-256 by file name.
PYODIDE = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
NUMPY = f"numpy-2.6.0-cp314-cp314-{PLATFORM}.whl"
CALAMINE = f"python_calamine-0.12.0-cp314-cp314-{PLATFORM}.whl"
WHEELS = {
    NUMPY: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    CALAMINE: "5ecb19e9637f41008c670023bf54615478f03dc78a356f096ed91fca21ddb603",
}
PATIENCE_SECONDS = 900


def cache_folder() -> Path:
    chosen = os.environ.get("REGPLANE_CACHE_DIR")
    folder = Path(chosen or platformdirs.user_cache_dir("regplane", appauthor=False))
    return folder.resolve() / f"pyodide-{PYODIDE_VERSION}"


def require_tools() -> None:
    if not (find_spec("deno") and find_spec("pip")):
        raise InputError(
            "Building a site needs the extra regplane[site]. "
            'Install regplane again with it: in a clone, pip install ".[site]"'
        )


def fetched() -> Path:
    """The folder that holds every pinned file. One that is damaged there is fetched again."""
    folder = cache_folder()
    folder.mkdir(parents=True, exist_ok=True)
    _provide(folder, PYODIDE, _fetch_pyodide)
    _provide(folder, WHEELS, _fetch_wheels)
    return folder


def run_deno(task: str, folder: Path, *arguments: str) -> None:
    from deno import find_deno_bin

    own = {"DENO_DIR": str(folder / "deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    _run(task, [find_deno_bin(), *arguments], folder, own)


def _provide(folder: Path, pins: Mapping[str, str], fetch: Callable[[Path], Path]) -> None:
    if all(_matches(folder / name, digest) for name, digest in pins.items()):
        return
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        arrived = fetch(Path(scratch))
        for name, digest in pins.items():
            if not _matches(arrived / name, digest):
                raise InputError(f"The download of {name} does not have its pinned hash.")
        for name in pins:
            (arrived / name).replace(folder / name)


def _matches(path: Path, digest: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == digest


def _fetch_pyodide(scratch: Path) -> Path:
    print(f"Fetching Pyodide {PYODIDE_VERSION}. This is done once.", file=sys.stderr)
    options = ("--no-config", "--no-lock", "--node-modules-dir=auto")
    run_deno("Fetching Pyodide", scratch, "cache", *options, f"npm:pyodide@{PYODIDE_VERSION}")
    return scratch / "node_modules" / "pyodide"


def _fetch_wheels(scratch: Path) -> Path:
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    command += ["--python-version", PYTHON, "--platform", PLATFORM, "--dest", str(scratch)]
    command += ["==".join(wheel.split("-")[:2]) for wheel in WHEELS]
    _run("Fetching numpy for the browser", command, scratch, {})
    return scratch


def _run(task: str, command: list[str], folder: Path, variables: Mapping[str, str]) -> None:
    try:
        subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **variables},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(f"{task} took too long, and was stopped.") from error
    except subprocess.CalledProcessError as error:
        raise InputError(f"{task} failed:\n{error.stderr.strip()[-1500:]}") from error
