#!/usr/bin/env python3
"""Sets Table Umpire up in .venv, if need be, and runs it.

python run.py demo       any command of `tableumpire`, with its arguments
python run.py test       every test; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed-from"
OLDEST = (3, 11)


def succeeds(*command: object) -> bool:
    """Output goes to standard error, so that a first run with --json still prints only JSON."""
    try:
        return subprocess.call([str(part) for part in command], stdout=sys.stderr) == 0
    except OSError:
        return False


def install(extras: str) -> None:
    """Does nothing if this project file was already installed from this folder."""
    recipe = hashlib.sha256(os.fsencode(HERE) + (HERE / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() in (recipe + extras, recipe + "[dev]"):
        return
    print("Setting up Table Umpire in .venv. This takes a minute or two, once.", file=sys.stderr)
    if not succeeds(PYTHON, "-c", "import pip") and not succeeds(sys.executable, "-m", "venv", VENV):
        sys.exit("Could not make .venv. On Debian, Ubuntu or a Raspberry Pi: sudo apt install python3-venv")
    # The newest OpenCV may have no wheel for an older macOS, and pip would then try to compile it.
    options = ["--quiet", "--prefer-binary", "--editable"]
    if not succeeds(PYTHON, "-m", "pip", "install", *options, f"{HERE}{extras}"):
        sys.exit(
            "Could not install what Table Umpire needs. The lines above say why; it may be the connection."
        )
    STAMP.write_text(recipe + extras)


def main(arguments: "list[str]") -> int:
    testing = arguments[:1] == ["test"]
    install("[dev]" if testing else "")
    if testing:
        os.chdir(HERE)
    module = ["pytest", *arguments[1:]] if testing else ["tableumpire", *arguments]
    # -P keeps the player's own folder off the import path, where a `random.py` would hide Python's.
    command = [str(PYTHON), "-P", "-m", *module]
    if os.name != "nt":
        os.execv(PYTHON, command)
    child = subprocess.Popen(command)
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            # The child has had the same Ctrl-C, and is closing.
            continue


if __name__ == "__main__":
    if sys.version_info < OLDEST:
        sys.exit(f"Table Umpire needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    sys.exit(main(sys.argv[1:]))
