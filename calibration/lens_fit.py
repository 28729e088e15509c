"""A lens from several views of a flat sheet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.lens import Lens, Size
from tableumpire.calibration.sheet import SheetCorners

LEAST_VIEWS = 3
ENOUGH_VIEWS = 10
ENOUGH_COVERAGE = 0.7
# The solver's time grows with the cube of the views, and more than this add nothing.
MOST_VIEWS = 40
# The picture is split into this many patches across and down, to show where the sheet has been.
PATCHES = (6, 4)
# Seen square on, a sheet cannot tell a long lens from a near one.
_LEAST_TILT_DEGREES = 10
# Without views all over the picture, the terms that are small in a webcam run wild.
_FEWER_UNKNOWNS = cv2.CALIB_FIX_K3 | cv2.CALIB_FIX_ASPECT_RATIO | cv2.CALIB_ZERO_TANGENT_DIST


@dataclass(frozen=True)
class LensFit:
    lens: Lens
    views: int
    rms_px: float
    coverage: float  # the share of the picture's patches that held a corner
    warnings: tuple[str, ...]


class _Solution(NamedTuple):
    lens: Lens
    rms_px: float
    view_errors_px: Floats
    focal_doubt: float  # one standard deviation, as a share of the focal length
    tilt_degrees: float  # the widest angle between two views of the sheet


def covered(views: Sequence[SheetCorners], size: Size) -> NDArray[np.bool_]:
    """(down, across): the patches in which a corner has been seen."""
    patches = np.zeros(PATCHES[::-1], bool)
    for view in views:
        across, down = np.clip(view.corners_px / size * PATCHES, 0, np.subtract(PATCHES, 1)).astype(int).T
        patches[down, across] = True
    return patches


def shift_between(view: SheetCorners, other: SheetCorners) -> float:
    """How far the corners that both saw have moved, in pixels; infinite if they share none."""
    mine, theirs = np.nonzero(np.all(view.on_sheet[:, None] == other.on_sheet, axis=2))
    shifts = np.linalg.norm(view.corners_px[mine] - other.corners_px[theirs], axis=1)
    return float(shifts.mean()) if len(shifts) else math.inf


def fit_lens(views: Sequence[SheetCorners], size: Size, name: str) -> LensFit:
    """`name` is what messages call the lens."""
    views = _distinct(views)
    if len(views) < LEAST_VIEWS:
        raise BadInput(
            f"The sheet was seen in {len(views)} different positions, and at least {LEAST_VIEWS} are needed. "
            f"Show it about {ENOUGH_VIEWS} times, tilted and in every corner of the picture."
        )
    solution = _solve(views, size, name)
    # A blurred or bent view drags the rest with it.
    sound = solution.view_errors_px <= max(3 * np.median(solution.view_errors_px), 0.5)
    if LEAST_VIEWS <= sound.sum() < len(views):
        views = [view for view, keep in zip(views, sound, strict=True) if keep]
        solution = _solve(views, size, name)
    coverage = float(covered(views, size).mean())
    warnings = (*_doubts(solution, len(views), coverage, size), *solution.lens.warnings())
    return LensFit(solution.lens, len(views), solution.rms_px, coverage, warnings)


def _distinct(views: Sequence[SheetCorners]) -> list[SheetCorners]:
    """Without repeats, and evenly thinned to the most that are worth solving."""
    kept: list[SheetCorners] = []
    for index in np.linspace(0, len(views) - 1, min(len(views), MOST_VIEWS)).round().astype(int):
        if all(shift_between(views[index], other) > 2 for other in kept):
            kept.append(views[index])
    return kept


def _solve(views: Sequence[SheetCorners], size: Size, name: str) -> _Solution:
    on_sheet = [np.pad(view.on_sheet, ((0, 0), (0, 1))).astype(np.float32) for view in views]
    seen = [view.corners_px.astype(np.float32) for view in views]
    thorough = len(views) >= ENOUGH_VIEWS and covered(views, size).mean() >= ENOUGH_COVERAGE
    failed = BadInput("No lens fits these views. Keep the sheet flat, and tilt it more between them.")
    try:
        rms, matrix, distortion, turns, _, doubts, _, errors = cv2.calibrateCameraExtended(
            on_sheet, seen, size, np.eye(3), np.zeros(5), flags=0 if thorough else _FEWER_UNKNOWNS
        )
    except cv2.error:
        raise failed from None
    lens = Lens(np.asarray(matrix, float), np.asarray(distortion, float).ravel(), size, name)
    (fx, _, cx), (_, fy, cy), _ = lens.matrix
    if not (
        np.isfinite(lens.distortion).all() and min(fx, fy) > 10 and 0 < cx < size[0] and 0 < cy < size[1]
    ):
        raise failed
    normals = np.array([cv2.Rodrigues(turn)[0][:, 2] for turn in turns])
    tilt = math.degrees(math.acos(min(1, np.abs(normals @ normals.T).min())))
    return _Solution(lens, rms, np.asarray(errors, float).ravel(), float(np.ravel(doubts)[1] / fy), tilt)


def _doubts(solution: _Solution, views: int, coverage: float, size: Size) -> list[str]:
    doubts = []
    if views < ENOUGH_VIEWS:
        doubts.append(f"{views} views are too few to trust. Take {ENOUGH_VIEWS} or more.")
    if coverage < ENOUGH_COVERAGE:
        doubts.append(f"The sheet reached only {coverage:.0%} of the picture. Show it in the corners too.")
    if solution.tilt_degrees < _LEAST_TILT_DEGREES or not solution.focal_doubt < 0.01:
        doubts.append("The focal length is uncertain. Hold the sheet nearer, and tilt it by about 30°.")
    if solution.rms_px > max(1, max(size) / 1920):
        doubts.append(
            f"The corners fit only to {solution.rms_px:.1f} pixels. Stick the sheet to something flat, "
            "hold it still and turn autofocus off."
        )
    return doubts
