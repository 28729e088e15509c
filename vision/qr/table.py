"""Pieces that carry QR codes, on a table."""

import cmath
import math
from collections.abc import Iterator, Sequence

import numpy as np

from tableumpire.board.ground import Board
from tableumpire.board.pieces import Piece, Stance
from tableumpire.calibration.camera import Camera, radius_95
from tableumpire.vision.qr.identify import identify
from tableumpire.vision.qr.locate import Fit, Kind, Square, busy_spots, fits_near
from tableumpire.vision.qr.pattern import modules_of
from tableumpire.vision.readings import Image, Reading, Stranger
from tableumpire.vision.window import Region, Window, window_on

# Sides within this ratio of each other are found by one search.
_SAME_SIDE = 1.08
# A code whose size is further than this from its piece's is some other print of it.
_WRONG_SIZE = math.log(1.2)
# Standing in the air, or inside a hill, counts against a height as much as this misfit in size.
_UNSUPPORTED = math.log(1.06)
# Inches, as a standard deviation: what the fit cannot see of itself, such as uneven blur and curled paper.
_LEAST_DOUBT = 0.003


def find_qr_pieces(
    image: Image, camera: Camera, board: Board, pieces: Sequence[Piece], region: Region | None = None
) -> tuple[list[Reading], list[Stranger]]:
    """With `region`, only codes whose middles are in that box of pixels. Free if no piece has a code."""
    roster = {piece.qr: piece for piece in pieces if piece.qr is not None}
    if not roster:
        return [], []
    largest = max(piece.tag_size for piece in roster.values())
    beyond = max(piece.tag_behind + piece.tag_lift for piece in roster.values())
    window = window_on(image, camera, board, region, beyond=beyond, rim=largest)
    if window is None:
        return [], []
    readings: dict[str, Reading] = {}
    strangers = []
    # Of two copies of a code, the plainer one stands.
    for text, fit in sorted(_codes(image, camera, board, window, roster), key=lambda each: each[1].likeness):
        if piece := roster.get(text):
            if stance := _stance(piece, fit, camera, board):
                readings[text] = Reading(piece.name, stance)
        elif stranger := _stranger(text, fit.square, camera, board):
            strangers.append(stranger)
    return [readings[text] for text in roster if text in readings], strangers


def _codes(
    image: Image, camera: Camera, board: Board, window: Window, roster: dict[str, Piece]
) -> Iterator[tuple[str, Fit]]:
    kinds = _kinds(camera, board, list(roster.values()))
    if not kinds:
        return
    found: list[Square] = []
    # Another generator, or a stranger, may use a finer or coarser code than the kit does.
    others = sorted({(side, across + more) for side, across in kinds for more in (-4, 4, 8)} - set(kinds))
    others = [(side, across) for side, across in others if across >= 21]
    spots = busy_spots(window, min(side for side, _ in kinds), most=2 * len(roster) + 30)
    for rank, place in enumerate((camera.table_from_pixel(spots) @ [1, 1j, 0]).tolist()):
        if any(abs(place - square.centre) < 0.7 * abs(square.right) for square in found):
            continue
        tries = (kinds, others) if rank <= len(roster) else (kinds,)
        for fit in (fit for some in tries for fit in fits_near(image, camera, place, some)):
            if text := identify(fit.square.look(image, camera, rim=1, fine=1), roster):
                centre = fit.square.centre
                if window.holds(camera.pixel_from_table([centre.real, centre.imag, 0])):
                    yield text, fit
                found.append(fit.square)
                break


def _kinds(camera: Camera, board: Board, pieces: list[Piece]) -> list[Kind]:
    """Each side that a code may seem to have on the table's plane, with its modules across."""
    every = {
        (len(modules_of(piece.qr)), piece.tag_size * camera.print_scale * _magnified(camera, z))
        for piece in pieces
        for level in board.levels()
        if piece.qr and (z := level + piece.tag_lift) < 0.8 * camera.position[2]
    }
    kinds: list[Kind] = []
    for across, side in sorted(every):
        if not kinds or across != kinds[-1][1] or side > kinds[-1][0] * math.sqrt(_SAME_SIDE):
            kinds.append((side * _SAME_SIDE**0.25, across))
    return kinds


def _magnified(camera: Camera, z: float) -> float:
    return float(camera.position[2] / (camera.position[2] - z))


def _lifted(square: Square, camera: Camera, z: float) -> complex:
    """Where its middle is, if it lies at that height."""
    below = complex(*camera.position[:2])
    return below + (square.centre - below) / _magnified(camera, z)


def _stance(piece: Piece, fit: Fit, camera: Camera, board: Board) -> Stance | None:
    square, choices = fit.square, []
    for level in board.levels():
        if (z := level + piece.tag_lift) < camera.position[2]:
            base = _lifted(square, camera, z) + piece.tag_behind * square.facing
            misfit = abs(
                math.log(abs(square.right) / _magnified(camera, z) / piece.tag_size / camera.print_scale)
            )
            misfit += _UNSUPPORTED * (board.ground_height(base.real, base.imag) != level)
            choices.append((misfit, level, base.real, base.imag))
    misfit, level, x, y = min(choices, default=(math.inf, 0, 0, 0))
    if misfit > _WRONG_SIZE or not board.table.holds(x, y):
        return None
    # An error in the code's angle swings the base through more than the code's own corners.
    own = math.hypot(fit.doubt * (1 + piece.tag_behind / piece.tag_size), _LEAST_DOUBT)
    doubt = camera.doubt(np.array([[x, y, level + piece.tag_lift]]))[0] + own**2 * np.eye(2)
    return Stance(x, y, level, math.degrees(cmath.phase(square.facing)) % 360, float(radius_95(doubt)))


def _stranger(text: str, square: Square, camera: Camera, board: Board) -> Stranger | None:
    places = [
        (_lifted(square, camera, level), level) for level in board.levels() if level < camera.position[2]
    ]
    borne = (
        place for place, level in reversed(places) if board.ground_height(place.real, place.imag) == level
    )
    place = next(borne, square.centre)
    return Stranger(text, place.real, place.imag) if board.table.holds(place.real, place.imag) else None
