"""What the dice lie on, and the flat things there that get mistaken for them."""

import cv2
import numpy as np
from numpy.random import Generator

from tools.dice_training.paint import colour, pick
from tools.dice_training.solids import PX_PER_SIDE, Array

SIDES = 6.5
CANVAS = int(SIDES * PX_PER_SIDE)
_GROUNDS = {"earth": 3, "grass": 3, "grey": 3, "rust": 1.5, "snow": 3, "red": 0.4, "leaf": 0.5, "any": 1}
_TRAYS = {
    "black": 3,
    "snow": 2,
    "green": 1,
    "wine": 1,
    "red": 0.7,
    "blue": 1,
    "amber": 1.5,
    "grey": 1,
    "any": 1,
}


def clouds(cells: int, rng: Generator) -> Array:
    coarse = rng.standard_normal((cells, cells), np.float32)
    return cv2.resize(coarse, (CANVAS, CANVAS), interpolation=cv2.INTER_CUBIC)


def mat(rng: Generator, wooded: bool) -> Array:
    """Ground with terrain edges, grit, printed gratings, and tags on tabs and on vehicles."""
    canvas = _ground(pick(rng, **_GROUNDS), rng)
    if wooded or rng.random() < 0.3:
        patch = clouds(3, rng) > (-0.8 if wooded else 0.3)
        other = _ground("leaf", rng) * rng.uniform(0.25, 1) if wooded else _ground(pick(rng, **_GROUNDS), rng)
        np.copyto(canvas, other, where=patch[..., None])
    for _ in range(rng.integers(0, 25) * (rng.random() < 0.6)):
        x, y = rng.integers(0, CANVAS, 2).tolist()
        cv2.circle(
            canvas, (x, y), int(rng.integers(1, 5)), (canvas[y, x] * rng.uniform(0.3, 2.5)).tolist(), -1
        )
    for _ in range(rng.integers(0, 2 if wooded else 5)):
        (_tag if rng.random() < 0.75 else _grating)(canvas, rng.uniform(0, CANVAS, 2), rng.uniform(0, 7), rng)
    return canvas


def tray(rng: Generator) -> Array:
    """Felt, wood or a box's lid, with walls, studs and print."""
    canvas = _ground(pick(rng, **_TRAYS), rng)
    for _ in range(rng.integers(0, 3)):
        centre, turn, width = (
            rng.uniform(0, CANVAS, 2),
            rng.uniform(0, 7),
            rng.uniform(0.1, 0.8) * PX_PER_SIDE,
        )
        wall = np.zeros((CANVAS, CANVAS), np.uint8)
        _fill(wall, _square(centre, np.array([rng.uniform(0.3, 2) * CANVAS, width]), turn), np.ones(1))
        printed = np.exp(rng.uniform(0, 1) ** 2 * clouds(30, rng))[..., None]
        np.copyto(canvas, colour(pick(rng, **_TRAYS), rng) * printed, where=wall[..., None] > 0)
    for _ in range(rng.integers(0, 3)):
        place, ink = rng.integers(0, CANVAS, 2).tolist(), colour(pick(rng, black=1, white=1, any=1), rng)
        drawn = np.zeros((CANVAS, CANVAS), np.uint8)
        if rng.random() < 0.5:
            cv2.circle(drawn, place, int(rng.integers(3, 24)), 255, int(rng.choice([-1, -1, 3, 9])))
        else:
            text = "".join(rng.choice(list("ABDOQRaegio08.:%"), 5))
            cv2.putText(drawn, text, place, cv2.FONT_HERSHEY_DUPLEX, rng.uniform(0.4, 1.6), 255, 2)
        canvas[drawn > 100] = ink
    return canvas


def _ground(name: str, rng: Generator) -> Array:
    base = colour(name, rng)
    rough = rng.uniform(0, 0.25) * (rng.random() < 0.85)
    shade = np.exp(sum(rough * rng.random() * clouds(cells, rng) for cells in (5, 22, 70)))
    return cv2.merge([shade * float(channel) for channel in base])


def _tag(canvas: Array, centre: Array, turn: float, rng: Generator) -> None:
    half = PX_PER_SIDE * (rng.uniform(0.45, 0.9) if rng.random() < 0.75 else rng.uniform(0.9, 2.5))
    if rng.random() < 0.25:
        hull = colour(pick(rng, red=4, teal=1, grey=1, rust=1, any=2), rng) + rng.uniform(0, 0.5) ** 2
        _fill(canvas, _square(centre, half * rng.uniform(1.1, 1.7, 2), turn), hull)
    paper, ink = colour("white", rng), colour(pick(rng, black=6, red=2, wine=1, green=1, blue=1), rng)
    _fill(canvas, _square(centre, half * rng.choice([1, 1, 0.87, 0.76]), turn), paper)
    _fill(canvas, _square(centre, 0.75 * half, turn), ink)
    for cell in rng.integers(0, 4, (rng.integers(6, 16), 2)):
        middle = _square(centre, (cell - 1.5) * half / 4, turn)[2]
        _fill(canvas, _square(middle, half / 8, turn), paper)


def _grating(canvas: Array, centre: Array, turn: float, rng: Generator) -> None:
    half, bars = PX_PER_SIDE * rng.uniform(0.35, 0.9), rng.integers(2, 7)
    _fill(canvas, _square(centre, half, turn), colour(pick(rng, black=4, any=1), rng))
    shade = colour("grey", rng)
    for bar in np.linspace(-half, half, bars + 2)[1:-1]:
        middle = _square(centre, np.array([0, bar]), turn)[2]
        _fill(canvas, _square(middle, half * np.array([0.75, 0.25 / bars]), turn), shade)


def _square(centre: Array, half: Array, turn: float) -> Array:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half
    return centre + corners @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])


def _fill(canvas: Array, corners: Array, shade: Array) -> None:
    cv2.fillConvexPoly(canvas, corners.round().astype(np.int32), shade.tolist())
