"""Pieces that carry QR codes, on a table."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from tableumpire.board.ground import Board, Bools, Floats
from tableumpire.board.pieces import Piece
from tableumpire.calibration.camera import Camera
from tableumpire.vision.qr.identify import identify, likenesses
from tableumpire.vision.qr.locate import Fit, Kind, Square, busy_spots, fits_near, fitted
from tableumpire.vision.qr.pattern import modules_of
from tableumpire.vision.readings import Image
from tableumpire.vision.spots import FULL_MARGIN, Codes, Fitted, Spots, apart, joined, magnified
from tableumpire.vision.window import Region, Window, window_on

# Sides within this ratio of each other are found by one search.
_SAME_SIDE = 1.08
# Codes are the busiest spots. After this many in a row that are none, only level ones are sought.
_PATIENCE = 4


class QrSearch:
    """It costs nothing if there are no pieces."""

    def __init__(self, board: Board, pieces: Sequence[Piece]) -> None:
        self._board, self._roster = board, {piece.qr: piece for piece in pieces if piece.qr is not None}
        # Another generator may have used a finer code than the kit does.
        self._across: dict[str, int] = {}

    def find(self, image: Image, camera: Camera, regions: Sequence[Region] | None) -> Fitted:
        found = [(text, fit) for text, fit in self._fits(image, camera, regions) if text]
        self._across |= {text: fit.square.across for text, fit in found}
        tags = joined([_as_fitted(*each) for each in found])
        # Regions may overlap.
        return tags.only(apart(tags.spots))

    def confirm(
        self, image: Image, camera: Camera, codes: Codes, spots: Spots, _margins: Floats
    ) -> tuple[Bools, Fitted]:
        """Whether each code is still at its spot."""
        seen, tags = [], []
        for text, (centre, right, up) in zip(codes, spots.tolist(), strict=True):
            square = Square(centre, right, up, self._across.get(text) or len(modules_of(text)))
            fit = fitted(image, camera, square)
            seen.append(fit is not None and _text_of(image, camera, fit, self._roster) == text)
            tags.append(_as_fitted(text, fit or Fit(square, 0, np.zeros((6, 6)))))
        return np.array(seen), joined(tags)

    def likest(self, image: Image, camera: Camera, wanted: Codes) -> tuple[Codes, Spots, Bools]:
        """All that is something like a code, the clearest first: its likest text, and whether it is paper."""
        fits = sorted((fit for _, fit in self._fits(image, camera, None)), key=lambda fit: -fit.likeness)
        looks = (fit.square.look(image, camera, rim=1, fine=1) for fit in fits)
        texts = [wanted[likenesses(look, wanted.tolist()).argmax()] for look in looks]
        spots = np.array([fit.square.spot for fit in fits], complex).reshape(-1, 3)
        return np.array(texts, object), spots, np.ones(len(fits), bool)

    def _fits(
        self, image: Image, camera: Camera, regions: Sequence[Region] | None
    ) -> Iterator[tuple[str | None, Fit]]:
        for region in ([None] if regions is None else regions) if self._roster else []:
            largest = max(piece.tag_size for piece in self._roster.values())
            beyond = max(piece.tag_behind + piece.tag_lift for piece in self._roster.values())
            if window := window_on(image, camera, self._board, region, beyond=beyond, rim=largest):
                yield from _codes(image, camera, self._board, window, self._roster)


def _as_fitted(text: str, fit: Fit) -> Fitted:
    row = fit.square.spot, fit.covariance, FULL_MARGIN, fit.likeness
    return Fitted(np.array([text], object), *(np.array([each]) for each in row))


def _text_of(image: Image, camera: Camera, fit: Fit, roster: dict[str, Piece]) -> str | None:
    return identify(fit.square.look(image, camera, rim=1, fine=1), roster)


def _codes(
    image: Image, camera: Camera, board: Board, window: Window, roster: dict[str, Piece]
) -> Iterator[tuple[str | None, Fit]]:
    """A code that could not be read has no text."""
    kinds = _kinds(camera, board, list(roster.values()))
    if not kinds:
        return
    found: list[Square] = []
    # Another generator, or a stranger, may use a finer or coarser code than the kit does.
    others = sorted({(side, across + more) for side, across in kinds for more in (-4, 4, 8)} - set(kinds))
    others = [(side, across) for side, across in others if across >= 21]
    ways = (kinds, False), (kinds, True), (others, False)
    spots = busy_spots(window, min(side for side, _ in kinds), most=2 * len(roster) + 30)
    in_vain = 0
    for place in (camera.table_from_pixel(spots) @ [1, 1j, 0]).tolist():
        if any(abs(place - square.centre) < 0.7 * abs(square.right) for square in found):
            continue
        tries = ways if in_vain < _PATIENCE else ways[:1]
        in_vain += 1
        for fit in (fit for some, bent in tries for fit in fits_near(image, camera, place, some, bent=bent)):
            text, centre = _text_of(image, camera, fit, roster), fit.square.centre
            if window.holds(camera.pixel_from_table([centre.real, centre.imag, 0])):
                yield text, fit
            if text:
                found.append(fit.square)
                in_vain = 0
                break


def _kinds(camera: Camera, board: Board, pieces: list[Piece]) -> list[Kind]:
    """Each side that a code may seem to have on the table's plane, with its modules across."""
    every = {
        (len(modules_of(piece.qr)), piece.tag_size * camera.print_scale * magnified(camera, z))
        for piece in pieces
        for level in board.levels()
        if piece.qr and (z := level + piece.tag_lift) < 0.8 * camera.position[2]
    }
    kinds: list[Kind] = []
    for across, side in sorted(every):
        if not kinds or across != kinds[-1][1] or side > kinds[-1][0] * math.sqrt(_SAME_SIDE):
            kinds.append((side * _SAME_SIDE**0.25, across))
    return kinds
