"""Telling tags from things that look like them. Codes of sixteen bits are too short to do that alone."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from board.fields import MM_PER_INCH
from board.ground import Floats
from board.table import ANCHOR_TAG_MM, Table
from calibration.anchors import ANCHOR_IDS
from calibration.aruco import tag_cells
from calibration.camera import Camera
from calibration.sampling import Pixels, Singles, grey, sample
from vision.tags.patches import Patches
from vision.tags.spots import points_in
from vision.tags.squares import SIDE_PX

Mask = NDArray[np.bool_]

# The middles of eight by eight cells, in tag sides: the margin is the outer ring, and the border the next.
_CELLS = np.stack(np.meshgrid(np.arange(-3.5, 4), np.arange(-3.5, 4)), -1).reshape(-1, 2) / 6
_RING = np.abs(_CELLS).max(1) * 6
_MARGIN, _BORDER, _INSIDE = _RING > 3, (_RING > 2) & (_RING < 3), _RING < 2
_BEYOND = _CELLS[_MARGIN] * 1.45
# The share of the border and margin that must look right. A tag that is 60% in view has about that.
_LEAST_RIM, _WHOLE_RIM = 0.56, 0.92
# Unrelated patterns of 64 cells correlate by about 0.2.
_LIKE_THE_CARD = 0.65
# In the sample scenes, searched for at five sizes, no grille, die, base or wrongly sized tag has a clarity
# over 1.3, and no tag that is 60% in view has one under 0.85.
_PLAIN, _LEAST_CLARITY = 1.45, 0.8
_LEAST_MATCH = 0.6
# Real tags stay within 1.5 times the usual blur and 0.45 of the usual spread.
_BLURRIER, _OTHER_SPREAD = 0.6, 0.5
# Paper is lighter than nearly any mat. On snow, or on a card, it is at least bright.
_LIGHTER, _BRIGHT = 1.12, 150


def worth_fitting(view: Pixels, squares: Floats) -> Mask:
    """A quick look: most of the margin is one white, most of the border one black, and some cell white."""
    centres = (squares[:, :2] @ [[1], [1j]]).astype(np.complex64)
    turns = np.exp(1j * squares[:, 2:]).astype(np.complex64)
    places = centres + turns * (np.vstack([_CELLS, _BEYOND]) @ [SIDE_PX, SIDE_PX * 1j]).astype(np.complex64)
    values, beyond = np.hsplit(sample(view, places.view(np.float32)).astype(np.float32), [len(_CELLS)])
    margin, border = np.sort(values[:, _MARGIN]), np.sort(values[:, _BORDER])
    black, white = border[:, 8:9], margin[:, 17:18]
    near = 0.4 * np.maximum(white - black, 1)
    rim = np.hstack([np.abs(margin - white) < near, np.abs(border - black) < near]).mean(1)
    whites = (values[:, _INSIDE] > black + near).sum(1)
    whole = (rim >= _WHOLE_RIM) & (whites >= 1)
    marred = (rim >= _LEAST_RIM) & (whites >= 2) & _is_paper(margin, beyond) & ~whole
    marred[marred] = ~(np.abs(centres[marred] - centres[whole].T) < 0.6 * SIDE_PX).any(1)
    return np.asarray(whole | marred)


class Judge:
    """Learns from the plain tags how this camera blurs them, and holds the doubtful ones to that."""

    def __init__(self) -> None:
        self._usual: tuple[float, float] | None = None

    def are_tags(self, image: Pixels, camera: Camera, patches: Patches, clarity: Floats) -> Mask:
        plain = clarity >= _PLAIN
        if plain.sum() >= 3:
            self._usual = float(np.median(patches.blur_px[plain])), float(np.median(patches.spread[plain]))
        blur_px, spread = self._usual or (np.inf, 0.0)
        doubtful = ~plain & (clarity >= _LEAST_CLARITY) & (patches.match >= _LEAST_MATCH)
        # A shadow across a tag passes for blur and spread, so a clearer tag is allowed more of both.
        leeway = np.maximum(clarity, 1) ** 3
        doubtful &= patches.blur_px < (1 + _BLURRIER * leeway) * blur_px
        doubtful &= np.abs(patches.spread - spread) < _OTHER_SPREAD * leeway
        if doubtful.any():
            doubtful[doubtful] = _on_paper(image, camera, patches.spots[doubtful])
        return plain | doubtful


def _on_paper(image: Pixels, camera: Camera, spots: Floats) -> Mask:
    points = points_in(spots, np.vstack([_CELLS[_MARGIN], _BEYOND]))
    return _is_paper(*np.hsplit(grey(sample(image, camera.pixel_from_table(points))).astype(np.float32), 2))


def _is_paper(margin: Singles, beyond: Singles) -> Mask:
    """A grille printed on the mat has a dark square too, but its margin is only more mat."""
    white, mat = np.sort(margin)[:, 17], np.sort(beyond)[:, 18]
    return np.asarray((white > _LIGHTER * mat) | (white > _BRIGHT))


def parts_of_cards(image: Pixels, camera: Camera, table: Table, spots: Floats) -> Mask:
    """Told by the card's own pattern and not by place, because pieces may stand on the cards."""
    points = points_in(spots, _CELLS)
    values = grey(sample(image, camera.pixel_from_table(points))).astype(np.float32)
    points = points[..., :2]
    centres = np.array(list(table.anchor_centres().values()))
    nearest = np.abs(points.mean(1)[:, None] - centres).max(-1).argmin(1)
    cards = _card_patterns(table.dictionary)
    across = cards.shape[1]
    local = (points - centres[nearest, None]) * (1, -1) / (ANCHOR_TAG_MM / MM_PER_INCH * camera.print_scale)
    columns, rows = np.moveaxis((local * (across - 2) + across / 2).clip(0, across - 1).astype(int), -1, 0)
    card = cards[nearest[:, None], rows, columns]
    card, seen = card - card.mean(1, keepdims=True), values - values.mean(1, keepdims=True)
    return np.asarray(
        (card * seen).sum(1) > _LIKE_THE_CARD * np.sqrt((card**2).sum(1) * (seen**2).sum(1)) + 1e-6
    )


@cache
def _card_patterns(dictionary: str) -> Floats:
    return np.array(
        [np.pad(tag_cells(dictionary, code), 1, constant_values=True) for code in ANCHOR_IDS], float
    )
