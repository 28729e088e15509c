"""Whether the camera's height was typed rightly. Flat cards cannot show it, but raised tags do."""

import math
from collections.abc import Sequence

import numpy as np

from tableumpire.board.ground import Board, Floats
from tableumpire.board.pieces import Piece
from tableumpire.board.wording import say
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.rig_check import Finding
from tableumpire.vision.readings import Reading

# Inches. A lower tag is hardly magnified, and a quarter inch wrongly guessed would mislead.
_RAISED = 0.9
# A height that is out by less than this ratio is within what guessed terrain can explain.
_WRONG = 1.35
# Across the picture's long side. No webcam's view is so narrow, and a phone's only when it is zoomed.
_NARROW_DEGREES = 40
_CURE = (
    "Measure it again from the table's top to the lens, and check whether you typed centimetres or inches."
)


def doubt_height(
    camera: Camera, board: Board, pieces: Sequence[Piece], readings: Sequence[Reading]
) -> Finding | None:
    """For a camera that was found from a typed height, with no lens file."""
    typed = float(camera.position[2])
    traced, measured, deviations = _raised_tags(board, pieces, readings).T
    if len(traced):
        # A tag's size gives its height as a share of the camera's, whatever that is.
        ratio = float(np.median(measured / traced))
        if 1 / _WRONG < ratio < _WRONG:
            return None
        if ratio > 0.2 and np.median(np.abs(measured - traced) / deviations) > 3:
            form = "Raised tags look as if the camera were about {length} above the table, not {length}."
            return Finding(
                "height", "fault", say("height-by-tags", form, round(typed / ratio), round(typed)), _CURE
            )
    if 2 * math.degrees(math.atan(max(camera.size) / 2 / camera.lens.matrix[0, 0])) < _NARROW_DEGREES:
        form = "Is the camera really {length} above the table? Few would show it so large from there."
        cure = f"{_CURE} If it is right, stand a tagged figure on a traced hill or roof to prove it."
        return Finding("height", "fault", say("height-unlikely", form, round(typed)), cure)
    return None


def _raised_tags(board: Board, pieces: Sequence[Piece], readings: Sequence[Reading]) -> Floats:
    """(n, 3): each one's height by the scenario, its height by its size, and the deviation of that."""
    lifts = {piece.name: piece.tag_lift for piece in pieces}
    rows = []
    for reading in readings:
        if seen := reading.sighting:
            base = seen.foot - seen.lean * seen.height
            z, _, exposed = board.surfaces_at(base.real, base.imag)
            lift = lifts[reading.name]
            # Where there are several floors, any size has its explanation.
            if np.ptp(z[exposed]) < 0.1 and (traced := z[exposed][0] + lift) >= _RAISED:
                rows.append((traced, seen.height + lift, seen.deviation))
    return np.reshape(rows, (-1, 3))
