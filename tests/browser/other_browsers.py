"""The system's WebKit and Firefox, worked by a mouse and keys. `.ci/run` installs them."""

import os
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager

import pytest

from tests.browser.chromium import TABLET


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed.")


class Window:
    """`send` takes one input source's actions as WebDriver defines them, which both browsers follow."""

    def __init__(self, visit, run, send):
        self.visit, self.run, self._send = visit, run, send

    def until(self, script, *arguments):
        end = time.monotonic() + 60
        while not (found := self.run(script, *arguments)):
            assert time.monotonic() < end, (arguments or script, self.run("return document.body.innerText"))
            time.sleep(0.1)
        return found

    def stroke(self, *pixels):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in pixels)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        actions = [first, down, *rest, up]
        self._send(
            {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": actions}
        )

    def type(self, text):
        actions = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self._send({"type": "key", "id": "keys", "actions": actions})


@contextmanager
def firefox(folder):
    """By Marionette, its own protocol, since Debian has no geckodriver."""
    binary = program("firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    # With no names to look up, it can reach the server under test and nothing else.
    settings = {"headless": True, "prefs": {"network.dns.disabled": True}}
    browser = Marionette(bin=binary, port=0, workspace=str(folder), gecko_log=str(folder), **settings)
    try:
        browser.start_session()
        browser.set_window_rect(width=TABLET[0], height=TABLET[1] + 100)
        yield Window(
            browser.navigate,
            lambda script, *arguments: browser.execute_script(script, arguments, sandbox=None),
            lambda source: browser.actions.perform([source]),
        )
    finally:
        browser.cleanup()
        browser.instance.profile.cleanup()


@contextmanager
def webkit(folder):
    driver, xvfb = program("WebKitWebDriver"), program("Xvfb")
    from selenium import webdriver
    from selenium.webdriver.remote.command import Command

    with ExitStack() as stack:
        display = stack.enter_context(subprocess.Popen([xvfb, "-displayfd", "1"], stdout=subprocess.PIPE))
        stack.callback(display.terminate)
        settings = {"DISPLAY": f":{int(display.stdout.readline())}", "HOME": str(folder)}
        service = webdriver.WebKitGTKService(driver, env={**os.environ, **settings})
        browser = stack.enter_context(webdriver.WebKitGTK(service=service))
        browser.set_window_size(TABLET[0], TABLET[1] + 40)
        yield Window(
            browser.get,
            browser.execute_script,
            lambda source: browser.execute(Command.W3C_ACTIONS, {"actions": [source]}),
        )
