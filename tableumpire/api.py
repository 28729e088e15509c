"""`scan` and `report` as functions. Each returns what its command prints with --json.

Imports are put off until a call, because the command line must set up OpenCV and numpy before they load.
"""

import math
import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tableumpire.board.inputs.errors import BadInput

if TYPE_CHECKING:
    from tableumpire.rules.scenarios.scenario import Scenario
    from tableumpire.vision.readings import Scan

File = str | PathLike[str]


def scan(
    photo: File | Sequence[File],
    scenario: File,
    *,
    lens: File | None = None,
    camera_height: float | None = None,
) -> dict[str, Any]:
    """What stands where in a photo, or in several of one moment: `pieces`, `dice` and `unknown_tags`."""
    from tableumpire.rules.scenarios.scenario_file import load_scenario
    from tableumpire.vision.scan import scan_data

    return scan_data(_scanned(photo, load_scenario(Path(scenario)), lens, camera_height))


def report(
    scenario: File, *, photo: File | None = None, lens: File | None = None, camera_height: float | None = None
) -> dict[str, Any]:
    """Ranges, sight and spottings as `pairs`, and `sentry_moves`."""
    from tableumpire.rules.engine.report import as_photographed, report_of
    from tableumpire.rules.engine.state import new_game
    from tableumpire.rules.scenarios.scenario_file import load_scenario

    loaded = load_scenario(Path(scenario))
    if photo is None:
        return report_of(new_game(loaded))
    found = _scanned(photo, loaded, lens, camera_height)
    return report_of(as_photographed(loaded, {each.name: each.stance for each in found.pieces}, found.dice))


def _scanned(
    photo: File | Sequence[File], scenario: "Scenario", lens_file: File | None, height: float | None
) -> "Scan":
    from tableumpire.calibration.lens_file import load_lens
    from tableumpire.vision.scan import scan_photos

    if height is not None and not (math.isfinite(height) and height > 0):
        raise BadInput(f"camera_height: should be a number of inches above the table, not {height}.")
    lens = load_lens(Path(lens_file)) if lens_file else None
    paths = [Path(photo)] if isinstance(photo, str | PathLike) else [Path(each) for each in photo]
    if not paths:
        raise BadInput("photo: the list is empty. Give at least one picture of the table.")
    for warning in lens.warnings() if lens else ():
        warnings.warn(warning, stacklevel=3)
    _, found = scan_photos(paths, scenario.board, scenario.pieces, lens, height)
    for notice in found.notices:
        warnings.warn(str(notice), stacklevel=3)
    return found
