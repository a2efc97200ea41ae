"""A JupyterLab of our own on loopback, for tests and benchmarks."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

import nbformat

from tests.referee import ROOT

OPTIONS = [
    *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
    *("--LabApp.extension_manager=readonly", "--LabApp.news_url=None", "--log-level=CRITICAL"),
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LanguageServerManager.autodetect=False",
]
# An expression that is true once the notebook can run cells.
READY = """globalThis.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel
  ?.status === "idle" """
# Adds a cell, runs it, and gives what it printed or raised.
RUN = """async (source) => {
  const { content, model } = jupyterapp.shell.currentWidget;
  model.sharedModel.addCell({ cell_type: "code", source, metadata: { trusted: true } });
  content.activeCellIndex = model.cells.length - 1;
  await jupyterapp.commands.execute("notebook:run-cell");
  const { outputs } = content.activeCell.model.toJSON();
  return outputs.map(({ text, ename, evalue }) => text ?? (ename ? `${ename}: ${evalue}` : ""))
    .join("").trim();
}"""


class Lab:
    def __init__(self, folder, port, token):
        self.folder, self._port, self._token = folder, port, token

    def new_notebook(self, name):
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(
            nbformat.v4.new_notebook(metadata={"kernelspec": kernel}), self.folder / name
        )
        return self.url(name)

    def url(self, name):
        return f"http://127.0.0.1:{self._port}/lab/tree/{name}?reset&token={self._token}"


def environment(folder: Path):
    """Keeps Jupyter's files in the folder, and makes its kernels import this checkout."""
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    return {**dict.fromkeys(places, str(folder / ".jupyter")), "PYTHONPATH": str(ROOT)}


@contextlib.contextmanager
def jupyterlab(folder: Path):
    token = secrets.token_hex()
    settings = folder / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    process = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *OPTIONS],
        cwd=folder,
        env=os.environ | environment(folder) | {"JUPYTER_TOKEN": token},
    )
    try:
        record, deadline = folder / f".jupyter/jpserver-{process.pid}.json", time.monotonic() + 120
        while not (record.exists() and record.read_text().endswith("}")):
            assert process.poll() is None, "JupyterLab stopped."
            assert time.monotonic() < deadline, "JupyterLab did not start."
            time.sleep(0.1)
        yield Lab(folder, json.loads(record.read_text())["port"], token)
    finally:
        process.terminate()
        process.wait()
