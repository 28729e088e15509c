"""Real Chromium, with touch. An error in the console of any page fails the test."""

import os
import re
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tableumpire.dashboard import Dashboard
from tests.browser.camera import Camera
from tests.browser.chromium import TABLET, launch
from tests.browser.screen import Screen

# Only a failing test waits this long; a busy machine needs the room.
PATIENCE_MS = 30_000


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def browser(playwright):
    try:
        chromium = launch(playwright, shell=True)
    except Error as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Chromium would not start. Install it, or run `python -m playwright install chromium`, or "
            f"set TABLEUMPIRE_CHROMIUM to its path. ({error.message.splitlines()[0]})"
        )
    expect.set_options(timeout=PATIENCE_MS)
    yield chromium
    chromium.close()


@pytest.fixture
def expected_errors():
    """Patterns of console errors that a test causes on purpose, such as "status of 400"."""
    return []


@pytest.fixture
def open_page(browser, expected_errors):
    """Opens an address on a new device, with cookies of its own."""
    devices, errors = [], []

    def opened(address, size=TABLET, theme="dark", script=None):
        viewport = {"width": size[0], "height": size[1]}
        device = browser.new_context(
            viewport=viewport, has_touch=True, color_scheme=theme, reduced_motion="reduce"
        )
        devices.append(device)
        device.set_default_timeout(PATIENCE_MS)
        if script:
            device.add_init_script(script)
        page = device.new_page()
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.goto(address)
        return page

    yield opened
    for device in devices:
        device.close()
    assert [error for error in errors if not any(re.search(p, error) for p in expected_errors)] == []


@pytest.fixture
def dashboard(tmp_path, monkeypatch):
    monkeypatch.setattr("tableumpire.play.live.SystemRandom", lambda: Random(1))
    with Dashboard(tmp_path) as dashboard:
        dashboard.serve()
        yield dashboard


@pytest.fixture
def play(dashboard, open_page):
    """Opens the play screen on a new device, after starting the scenario if one is given."""

    def opened(scenario=None, role="umpire", **device):
        if scenario:
            dashboard.umpire.start(scenario)
        return Screen(open_page(dashboard.link(role), **device))

    return opened


@pytest.fixture
def camera(dashboard):
    return Camera(dashboard.umpire)
