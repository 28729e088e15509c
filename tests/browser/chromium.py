"""Finds and starts Chromium, for the browser tests and the latency benchmark."""

import os
import shutil

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# The browser talks to the server under test and to nothing else.
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]

TABLET, UPRIGHT_TABLET, PHONE = (1024, 768), (820, 1180), (390, 844)


def launch(playwright, *flags, shell=False):
    """The one named by TABLEUMPIRE_CHROMIUM, or one on the PATH, or Playwright's own.

    The headless `shell` opens a page at half the cost, but has no camera.
    """
    names = ("chromium-headless-shell", *_NAMES) if shell else _NAMES
    path = os.environ.get("TABLEUMPIRE_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=path, args=[*_FLAGS, *flags])
