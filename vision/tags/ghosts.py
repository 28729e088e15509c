"""Telling tags from things that look like them. Codes of sixteen bits are too short to do that alone."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats, Ints
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.table import ANCHOR_TAG_MM, Table
from tableumpire.calibration.anchors import ANCHOR_IDS
from tableumpire.calibration.aruco import tag_cells
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.card_layout import card_corners
from tableumpire.calibration.sampling import Pixels, Singles, grey, sample
from tableumpire.vision.spots import CENTRE, Spots, distortions, lies_on, pixels_in, points_in
from tableumpire.vision.tags.patches import Patches
from tableumpire.vision.tags.squares import SIDE_PX

Mask = NDArray[np.bool_]

# The middles of eight by eight cells, in tag sides: the margin is the outer ring, and the border the next.
_CELLS = np.stack(np.meshgrid(np.arange(-3.5, 4), np.arange(-3.5, 4)), -1).reshape(-1, 2) / 6
_RING = np.abs(_CELLS).max(1) * 6
_MARGIN, _BORDER, _INSIDE = _RING > 3, (_RING > 2) & (_RING < 3), _RING < 2
_BORDER_BY_MARGIN = np.pad(np.arange(64).reshape(8, 8)[1:-1, 1:-1], 1, "edge").ravel()[_MARGIN]
_CELLS_AND_BEYOND = np.vstack([_CELLS, _CELLS[_MARGIN] * 1.45])
# The share of the border and margin that must look right: with 60% of a tag in view, and with all of it.
_LEAST_RIM, _WHOLE_RIM = 0.56, 0.92
# Blur evens out a small tag's border and margin, but this share of the margin is still the lighter.
_LEAST_STEPS = 0.8
# A margin this much dimmer than the code is trimmed, if these shares of the border and its outline show.
_TRIMMED, _TRIMMED_BORDER, _TRIMMED_STEPS = 0.84, 0.85, 0.8
# Paper is lighter than most mats. On snow it is about as bright as the cards, or far lighter than its ink.
_LIGHTER_THAN_MAT, _AS_BRIGHT_AS_CARDS, _LIGHTER_THAN_INK = 1.12, 0.75, 3.2
# Unrelated patterns of 64 cells correlate by about 0.2.
_LIKE_THE_CARD = 0.65
# In the sample scenes, searched at five sizes, no grille, die or base is as clear as a plain tag, and no tag
# that is 60% in view falls below the other two figures.
_PLAIN, _LEAST_CLARITY, _LEAST_MATCH = 1.45, 0.75, 0.55
_CLEAR_ALONE = 1.2
# Ink with more colour than this, as a share of the paper's brightness, may be a die on a pale mat.
_COLOURED = 0.15
# No grille matches a code this well.
_UNMARRED = 0.85
# Real tags there stay within half again the usual blur, and within 0.5 of the usual spread.
_BLURRIER, _OTHER_SPREAD = 0.6, 0.5
_USUAL_BLUR_PX = 0.9


class Picture(NamedTuple):
    camera: Camera
    colour: Pixels
    quick: Pixels  # grey, where enough of it is read to repay converting it
    paper: float  # the grey level of the anchor cards' margins


def picture_of(image: Pixels, camera: Camera, table: Table, whole: bool) -> Picture:
    margins = card_corners(np.array(list(table.anchor_centres().values())), print_scale=7 / 6)
    levels = np.sort(grey(sample(image, camera.pixel_from_table(margins))), axis=None)
    return Picture(camera, image, grey(image) if whole else image, float(levels[len(levels) * 2 // 3]))


def worth_fitting(view: Pixels, spots: Spots, paper: float) -> tuple[Ints, Mask]:
    """A quick look, in the view's pixels: the spots that may be tags, and which have lost their margin."""
    rings = _Rings(sample(view, pixels_in(spots, _CELLS_AND_BEYOND)))
    cells, black, white = rings.cells, rings.black[:, None], rings.white[:, None]
    # Most of the margin is one white, most of the border one black, and some cell is white.
    near = 0.4 * np.maximum(white - black, 1)
    rim = np.hstack(
        [np.abs(cells[:, _MARGIN] - white) < near, np.abs(cells[:, _BORDER] - black) < near]
    ).mean(1)
    # Half of it may lie in shadow.
    shaded = np.maximum(0.4 * (_ranked(cells[:, _MARGIN], 0.35)[:, None] - black), near / 2)
    steps = (cells[:, _MARGIN] - cells[:, _BORDER_BY_MARGIN] > shaded / 2).mean(1)
    whites = (cells[:, _INSIDE] > black + shaded).sum(1)
    whole = (rim >= _WHOLE_RIM) & (whites >= 1)
    marred = ((rim >= _LEAST_RIM) | (steps >= _LEAST_STEPS)) & (whites >= 2) & rings.are_paper(paper)
    # With no margin, only the code shows how white the paper is.
    contrast = cells[:, _INSIDE].max(1, keepdims=True) - black
    border = (np.abs(cells[:, _BORDER] - black) < 0.25 * contrast).mean(1)
    trimmed = (
        (_ranked(cells[:, _MARGIN], 0.72)[:, None] - black < _TRIMMED * contrast)[:, 0]
        & (border >= _TRIMMED_BORDER)
        & (steps >= _TRIMMED_STEPS)
    )
    trimmed &= (contrast + black)[:, 0] > 0.5 * paper

    distortion = distortions(spots)
    merit = np.where(trimmed, (border + steps) / 2 - 0.1, rim * (whole | marred))
    merit = np.where(
        whole | trimmed | (np.maximum(rim, steps - 0.2) >= _LEAST_RIM + distortion) | (distortion < 0.02),
        merit,
        0,
    )
    best = np.argsort(distortion / 2 - merit, kind="stable")
    best = best[merit[best] > 0]
    rows, columns = np.nonzero(lies_on(spots[best], spots[best]))
    worse, better = best[rows[rows > columns]], best[columns[rows > columns]]
    alike = np.abs(spots[worse] - spots[better]).max(1) < np.where(whole[better], 0.2, 0.08) * SIDE_PX
    # What is plainly a level tag has no other inside it.
    merit[worse[alike | (whole & (distortion < 0.05))[better]]] = 0
    best = best[merit[best] > 0]
    # A margin in shadow looks much like one that is cut off, so such a tag is tried both ways.
    either = best[
        (trimmed & (whole | marred) & ((white - black)[:, 0] > _TRIMMED / 2 * contrast[:, 0]))[best]
    ]
    return np.concatenate([best, either]), np.concatenate([trimmed[best], np.zeros(len(either), bool)])


def parts_of_cards(picture: Picture, table: Table, spots: Spots) -> Mask:
    """Told by the card's own pattern and not by place, because pieces may stand on the cards."""
    camera, points = picture.camera, points_in(spots, _CELLS)
    seen = grey(sample(picture.quick, camera.pixel_from_table(points))).astype(float)
    centres = np.array(list(table.anchor_centres().values()))
    nearest = np.abs(spots[:, CENTRE, None] - centres @ [1, 1j]).argmin(1)
    cards = _card_patterns(table.dictionary)
    across = cards.shape[1]
    cell = ANCHOR_TAG_MM / MM_PER_INCH * camera.print_scale / (across - 2)
    local = (points[..., :2] - centres[nearest, None]) / (cell, -cell) + across / 2
    columns, rows = np.moveaxis(local.clip(0, across - 1).astype(int), -1, 0)
    card = cards[nearest[:, None], rows, columns]
    card, seen = card - card.mean(1, keepdims=True), seen - seen.mean(1, keepdims=True)
    return np.asarray((card * seen).sum(1) > _LIKE_THE_CARD * np.sqrt((card**2).sum(1) * (seen**2).sum(1)))


class Judge:
    """Learns from the plain tags how this camera blurs them, and holds the doubtful ones to that."""

    def __init__(self) -> None:
        self._blur_px, self._spread = np.inf, 0.0
        self._some_are_trimmed = False

    @property
    def blur_px(self) -> float:
        """Where a fit should start."""
        return max(self._blur_px, 0.7) if np.isfinite(self._blur_px) else _USUAL_BLUR_PX

    def are_tags(self, picture: Picture, patches: Patches, clarity: Floats, simple: Mask) -> Mask:
        """A `simple` code is nearly all black."""
        # A shape that is free to skew fits more things by chance.
        distortion = distortions(patches.spots)
        plain = clarity >= _PLAIN + distortion
        self._some_are_trimmed |= bool((plain & patches.trimmed & ~simple).any())
        if plain.sum() >= 3:
            self._blur_px, self._spread = np.median([patches.blur_px[plain], patches.spread[plain]], axis=1)
        # With no plain tags to go by, the roster's size may be wrong, and this a corner of a larger tag.
        least = _LEAST_CLARITY if np.isfinite(self._blur_px) else _CLEAR_ALONE
        doubtful = ~plain & (clarity >= least + 2 * distortion) & (patches.match >= _LEAST_MATCH)
        # What covers part of a tag passes for blur and spread, so a clearer tag is allowed more of both.
        leeway = np.maximum(clarity, 1) ** 2
        doubtful &= patches.blur_px < (1 + _BLURRIER * leeway) * self._blur_px
        doubtful &= np.abs(patches.spread - self._spread) < _OTHER_SPREAD * leeway
        # With no margin, a simple code is any pale speck on something dark.
        tags = (plain | doubtful) & (self._some_are_trimmed | ~(simple & patches.trimmed))
        marred = tags & ~(plain & (patches.trimmed | (patches.match > _UNMARRED)))
        if marred.any():
            paper, coloured = on_paper(picture, patches.spots[marred])
            tags[marred] = paper & (~coloured | (clarity[marred] > _CLEAR_ALONE))
        return tags


def on_paper(picture: Picture, spots: Spots) -> tuple[Mask, Mask]:
    """Whether each spot's margin is paper, and whether its ink is coloured."""
    colours = sample(picture.colour, picture.camera.pixel_from_table(points_in(spots, _CELLS_AND_BEYOND)))
    rings = _Rings(grey(colours))
    ink = np.median(colours[:, : len(_CELLS)][:, _BORDER], axis=1)
    return rings.are_paper(picture.paper), np.ptp(ink, axis=1) > _COLOURED * rings.white


class _Rings:
    """From the grey levels at `_CELLS_AND_BEYOND`: those of the border, the margin and the mat round it."""

    def __init__(self, levels: Pixels) -> None:
        self.cells, beyond = np.hsplit(levels.astype(np.float32), [len(_CELLS)])
        self.black = _ranked(self.cells[:, _BORDER], 0.4)
        self.white = _ranked(self.cells[:, _MARGIN], 0.62)
        self._mat = _ranked(beyond, 0.66)

    def are_paper(self, paper: float) -> Mask:
        """A grille printed on the mat has a dark square too, but its margin is only more mat."""
        stark = (self.white > _LIGHTER_THAN_INK * self.black) & (
            self.white > 0.75 * _AS_BRIGHT_AS_CARDS * paper
        )
        return np.asarray(
            stark | (self.white > np.minimum(_LIGHTER_THAN_MAT * self._mat, _AS_BRIGHT_AS_CARDS * paper))
        )


def _ranked(values: Singles, share: float) -> Singles:
    return np.sort(values)[:, int(share * values.shape[1])]


@cache
def _card_patterns(dictionary: str) -> Floats:
    cards = [np.pad(tag_cells(dictionary, code), 1, constant_values=True) for code in ANCHOR_IDS]
    return np.array(cards, float)
