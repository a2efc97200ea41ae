"""The regplane command under another system's limits: python -m tests.serving.systems NAME ..."""

import contextlib
import importlib
import re
import resource
import select
import subprocess
import sys
import tempfile

from regplane.components.hosts.cli import main
from tests.referee import ROOT


def _open_files(soft, hard=None):
    hard = hard or resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def _windows():
    """There is no poll and no resource module, and select takes 512 sockets."""
    unlimited = select.select

    def limited(*lists_and_timeout):
        if max(map(len, lists_and_timeout[:3])) > 512:
            raise ValueError("too many file descriptors in select()")
        return unlimited(*lists_and_timeout)

    select.select = limited
    del select.poll
    importlib.import_module("psutil")  # It needs the module here, though not on Windows.
    sys.modules["resource"] = None


def _no_room_in_files():
    """No file may grow, as on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


SYSTEMS = {
    "this": lambda: None,
    "Linux": lambda: _open_files(1024),
    "macOS": lambda: _open_files(256),
    "macOS-with-a-hard-limit": lambda: _open_files(256, 256),
    "Windows": _windows,
    "full-disk": _no_room_in_files,
}


@contextlib.contextmanager
def regplane_on(system):
    """Yields the server's process and its port."""
    with tempfile.TemporaryDirectory() as data:
        options = ["--no-browser", "--port", "0", "--data-dir", data]
        command = [sys.executable, "-m", __name__, system, *options]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process, int(re.search(r":(\d+)/", process.stdout.readline())[1])
            finally:
                process.terminate()


if __name__ == "__main__":
    SYSTEMS[sys.argv[1]]()
    sys.exit(main(sys.argv[2:]))
