"""What figures, dice, cards, trees and hands look like."""

from functools import lru_cache

import cv2
import numpy as np
import segno

from tableumpire.board.ground import Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.pieces import Die, Piece, Stance
from tableumpire.board.table import ANCHOR_CARD_MM
from tableumpire.simulation.optics import Viewpoint, spin
from tableumpire.simulation.sprites import Colour, Easel, Sprite, circle, rectangle, shade
from tableumpire.simulation.wear import Wear
from tableumpire.vision.readings import Image

_PAPER, _INK = 226, 30
_BASE: Colour = (44, 58, 66)
_STEEL: Colour = (46, 44, 42)
_SKIN: Colour = (128, 156, 208)
_SLEEVE: Colour = (112, 74, 48)
_LEAVES: Colour = (40, 92, 52)
_DICE: dict[str, Colour] = {"red": (44, 38, 196), "green": (72, 150, 38)}
_PIPS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}


@lru_cache(maxsize=256)
def _printed(code: int | str, dictionary: str, margin: float = 1.0) -> tuple[Image, float]:
    """A tag, and its side in black squares. A whole margin is a sixth of the black square all round."""
    if isinstance(code, str):
        white = np.array(segno.make_qr(code).matrix) == 0
    else:
        codes = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, dictionary))
        white = codes.generateImageMarker(code, codes.markerSize + 2) > 0
    cell = 6 * max(1, 24 // len(white))
    square = np.where(white, _PAPER, _INK).astype(np.uint8).repeat(cell, 0).repeat(cell, 1)
    print_ = np.pad(square, round(margin * len(square) / 6), constant_values=_PAPER)
    return print_, len(print_) / len(square)


def _easel(view: Viewpoint, at: Stance, reach: float, height: float, turn: Floats | None = None) -> Easel:
    bounds = np.concatenate([rectangle(2 * reach, 2 * reach, z) for z in (0, height)])
    return Easel(view, (at.x, at.y, at.z), spin(at.facing) if turn is None else turn, bounds)


def _tag(view: Viewpoint, at: Stance, turn: Floats, print_: Image, corners: Floats) -> Sprite:
    easel = Easel(view, (at.x, at.y, at.z), turn, corners)
    easel.paper(print_, corners)
    return easel.sprite(max(0.0, float((corners @ turn[2]).max())))


def _tag_corners(piece: Piece, wear: Wear, squares: float) -> Floats:
    side = squares * piece.tag_size * wear.scale
    if piece.mount == "top":
        return rectangle(side, side, piece.tag_lift)
    hinge = piece.base[1] / 2
    flat = rectangle(side, side, 0, (hinge - piece.tag_behind) * wear.scale)
    return np.asarray(flat @ (spin(wear.bend, 1) @ spin(wear.twist, 0)).T - (hinge, 0, 0))


def anchor_card(view: Viewpoint, at: Stance, number: int, dictionary: str) -> Sprite:
    side = ANCHOR_CARD_MM / MM_PER_INCH
    return _tag(view, at, spin(at.facing), _printed(number, dictionary)[0], rectangle(side, side, 0))


def figure(
    view: Viewpoint, at: Stance, turn: Floats, piece: Piece, paint: Colour, wear: Wear, dictionary: str
) -> list[Sprite]:
    width, length = piece.base
    top = piece.height + piece.elevation
    easel = _easel(view, at, max(width, length) / 2 + 0.4, top, turn)
    foot = circle(width / 2, 0) if piece.is_round else rectangle(length, width, 0)
    easel.shadow(foot * 1.1, 0.2)
    easel.hull(shade(_BASE, 0.5), foot, foot + np.array([0, 0, 0.12]))
    easel.hull(_BASE, foot * 0.92 + (0, 0, 0.12))
    if piece.mount == "top" or not piece.is_round:
        hull = rectangle(length * 0.72, width * 0.72, top)
        easel.hull(shade(paint, 0.6), hull, hull * (1, 1, 0) + (0, 0, piece.elevation + 0.12))
        easel.hull(paint, hull)
    else:
        _trooper(easel, paint, min(width, piece.height), top)
    sprites = [easel.sprite(top - 0.01)]
    if piece.code is not None:
        print_, squares = _printed(piece.code, dictionary, wear.margin)
        sprites.append(_tag(view, at, turn, print_, _tag_corners(piece, wear, squares)))
    return sprites


def _trooper(easel: Easel, paint: Colour, size: float, top: float) -> None:
    chest = top * 0.7
    easel.hull(shade(paint, 0.55), circle(size * 0.2, 0.12), circle(size * 0.22, chest))
    easel.hull(_STEEL, rectangle(size * 0.6, size * 0.08, chest, size * 0.32) - (0, size * 0.14, 0))
    easel.hull(shade(paint, 0.75), rectangle(size * 0.18, size * 0.34, chest, -size * 0.2))
    for side in (-1, 1):
        easel.ball(paint, (0, side * size * 0.22, chest), size * 0.14)
    easel.ball(shade(paint, 1.15), (size * 0.03, 0, top - size * 0.14), size * 0.14)


def die(view: Viewpoint, shown: Die, turn: float, tilt: float, side: float) -> Sprite:
    tipped = spin(tilt, 0)
    height = side * float(np.abs(tipped[2]).sum())
    middle = np.array([0, 0, height / 2])
    easel = _easel(view, Stance(shown.x, shown.y, shown.z, turn), height / 2 + 0.2, height)
    colour, value = _DICE[shown.colour], shown.value or 1
    easel.shadow(rectangle(side * 1.1, side * 1.1, 0), 0.15)
    easel.hull(
        shade(colour, 0.62), *(middle + rectangle(side, side, z) @ tipped.T for z in (-side / 2, side / 2))
    )
    one, other = (number for number in (1, 2, 3) if number not in (value, 7 - value))
    faces = [(spin(90 * n) @ spin(90, 1), pips) for n, pips in enumerate((one, other, 7 - one, 7 - other))]
    for face, pips in [*faces, (np.eye(3), value)]:
        turned = tipped @ face
        light = 0.7 + 0.3 * turned[2, 2]
        if not easel.faces_camera(middle + turned[:, 2] * side / 2, turned[:, 2]):
            continue
        easel.hull(shade(colour, light), middle + rectangle(side * 0.92, side * 0.92, side / 2) @ turned.T)
        for x, y in _PIPS[pips]:
            pip = circle(side * 0.09, side / 2, x * side * 0.26, y * side * 0.26)
            easel.hull(shade((232, 232, 236), light), middle + pip @ turned.T)
    return easel.sprite(height)


def tree(view: Viewpoint, at: Stance, radius: float, height: float, seed: int) -> Sprite:
    random = np.random.default_rng(seed)
    easel = _easel(view, at, radius + 0.5, height)
    easel.shadow(circle(radius, 0), 0.5)
    easel.hull((34, 48, 66), circle(0.12, 0), circle(0.08, height * 0.6))
    for rise in np.linspace(0, 1, 46):
        x, y = circle(radius * 0.75 * np.sqrt(1 - rise), 0)[random.integers(24), :2]
        leaves = shade(_LEAVES, 0.7 + 0.5 * rise + random.uniform(-0.1, 0.1))
        easel.ball(leaves, (x, y, height * (0.55 + 0.35 * rise)), radius * random.uniform(0.18, 0.3))
    return easel.sprite(height * 0.7)


def book(view: Viewpoint, at: Stance, side: float) -> Sprite:
    """A rule book, left lying on whatever was there."""
    easel = _easel(view, at, side / 2, 0.1)
    easel.hull((96, 62, 50), rectangle(side, side, 0.1))
    easel.hull((150, 186, 200), rectangle(side * 0.12, side * 0.7, 0.1, side * 0.25))
    return easel.sprite(0.1)


def playing_card(view: Viewpoint, at: Stance) -> Sprite:
    """The five of spades, more or less, face up."""
    easel = _easel(view, at, 2.0, 0)
    easel.hull((_PAPER, _PAPER, _PAPER), rectangle(3.5, 2.5, 0))
    for x, y in _PIPS[5]:
        easel.hull((_INK, _INK, _INK), circle(0.22, 0, 1.05 * x, 0.6 * y))
    return easel.sprite(0.01)


def hand(view: Viewpoint, at: Stance, arm: float) -> Sprite:
    """Fingertips at the stance, pointing along its facing, on an arm `arm` inches long."""

    def limb(colour: Colour, *joints: tuple[float, float, float, float]) -> None:
        for part, light in ((1.0, 0.8), (0.86, 0.92), (0.6, 1.0)):
            rings: list[Floats] = [circle(radius * part, z, x, y) for x, y, z, radius in joints]
            easel.hull(shade(colour, light), *rings)

    bounds = np.concatenate([rectangle(arm + 6, 7, z, -arm / 2) for z in (-1.5, 5)])
    easel = Easel(view, (at.x, at.y, at.z), spin(at.facing), bounds, fine=0.25)
    easel.shadow(rectangle(arm, 3, -1.5, -arm / 2) + np.array([0, 0.6, 0]), 1.2)
    limb(_SKIN, (-0.5, 0.75, 0, 0.34), (-3.6, 1.45, 1, 0.52))
    for y, short in ((-1.2, 1.0), (-0.55, 0.3), (0.1, 0.0), (0.72, 0.25)):
        limb(_SKIN, (0.3 - short, y * 0.65 - 0.15, 0.3, 0.3), (-2.6, y, 1.4, 0.38))
    limb(_SKIN, (-3.2, -0.1, 1.5, 1.5), (-5.4, 0, 1.8, 1.1))
    limb(_SKIN, (-5, 0, 1.8, 1.05), (-9, 0, 2.4, 1.25))
    limb(_SLEEVE, (-9, 0, 2.4, 1.55), (-arm, 0, 4, 2.0))
    return easel.sprite(2)
