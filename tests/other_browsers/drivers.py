"""Firefox and WebKitGTK on a virtual screen, behind one small interface.

Debian has no geckodriver, so Firefox is driven through Marionette, which geckodriver itself uses.
"""

import contextlib
import os
import shutil
import socket
import subprocess

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException

SIZE = {"width": 1280, "height": 800}


def _program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return pytest.skip(f"{names[0]} is not installed. ./check installs it where apt can.")


@contextlib.contextmanager
def virtual_screen():
    """Yields the value for DISPLAY."""
    command = [_program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    command += ["-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


class Firefox:
    def __init__(self, folder):
        # It is installed only on Linux.
        marionette = pytest.importorskip("marionette_driver.marionette")
        self.redrawn = marionette.errors.StaleElementException
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.driver = marionette.Marionette(
            bin=_program("firefox-esr", "firefox"),
            port=port,
            workspace=str(folder),
            gecko_log=str(folder / "gecko.log"),
            prefs={"webgl.force-enabled": True},
        )
        self.driver.start_session({"strictFileInteractability": False})
        self.driver.set_window_rect(**SIZE)
        self.go = self.driver.navigate

    def js(self, script, *arguments):
        return self.driver.execute_script(script, arguments, sandbox=None, new_sandbox=False)

    def drag(self, element, across):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=element).pointer_down()
        mouse.pointer_move(across, 0, duration=200, origin="pointer").pointer_up().perform()

    def close(self):
        self.driver.quit(in_app=False)
        self.driver.cleanup()


class WebKit:
    redrawn = StaleElementReferenceException

    def __init__(self, folder):
        home = {f"XDG_{kind}_HOME": str(folder) for kind in ("CACHE", "CONFIG", "DATA")}
        service = webdriver.WebKitGTKService(_program("WebKitWebDriver"), env=os.environ | home)
        self.driver = webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)
        self.driver.set_window_size(**SIZE)
        self.go, self.js, self.close = self.driver.get, self.driver.execute_script, self.driver.quit

    def drag(self, element, across):
        mouse = webdriver.ActionChains(self.driver, duration=200)
        mouse.click_and_hold(element).move_by_offset(across, 0).release().perform()
