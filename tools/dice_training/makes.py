"""Makes of dice: their plastic, pips and shine."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from tableumpire.vision.dice.faces import EMBLEM
from tools.dice_training.emblems import emblem
from tools.dice_training.paint import Lighting, colour, glare, lit, mottle, pick
from tools.dice_training.solids import PX_PER_SIDE, Array, Solid

_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_PIPS = {
    1: [(0, 0)],
    2: _CORNERS[:2],
    3: [*_CORNERS[:2], (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}
_MARKER_INKS = {"white": 12, "gold": 7, "yellow": 0.5, "black": 0.8}
_PALE_INKS = {"black": 10, "red": 1, "blue": 0.6}
_DARK_INKS = {"white": 6, "gold": 3, "red": 3.5, "yellow": 0.5, "cyan": 0.3, "green": 0.3}
# Each body's share of all dice, and its inks.
_BODIES = {
    "red": (25, _MARKER_INKS),
    "wine": (4, {"white": 3, "gold": 1}),
    "green": (11, _MARKER_INKS),
    "teal": (3, {"white": 3, "gold": 1, "yellow": 3}),
    "white": (10, _PALE_INKS),
    "bone": (4, _PALE_INKS),
    "yellow": (4, _PALE_INKS | {"white": 1}),
    "amber": (5, {"black": 3, "white": 1}),
    "orange": (2, {"black": 1, "white": 1}),
    "pink": (1.5, {"black": 1, "white": 2}),
    "cyan": (1.5, {"black": 1, "white": 2}),
    "grey": (2, {"black": 2, "white": 2, "red": 0.5}),
    "blue": (10, _DARK_INKS),
    "purple": (5, {"white": 2, "gold": 1}),
    "black": (12, _DARK_INKS),
}
_MEANINGS = {"red": 1, "wine": 1, "green": 2, "teal": 2}


@dataclass(frozen=True)
class Make:
    meaning: int  # 1 for red, 2 for green, 3 for any other colour
    plastic: Array
    swirl: Array  # the second colour of marbled or speckled plastic
    finish: str
    ink: Array
    metallic: bool
    spread: float  # in sides, from the middle to a corner pip along each axis
    radius: float


def some_make(rng: Generator) -> Make:
    body = pick(rng, **{name: share for name, (share, _) in _BODIES.items()})
    ink, plastic = pick(rng, **_BODIES[body][1]), colour(body, rng)
    finish = pick(rng, plain=11, marbled=4, pearl=2.5, translucent=5, speckled=0.7)
    swirl = plastic * rng.uniform(0.2, 0.7) if rng.random() < 0.5 else 0.85 * plastic**0.65
    if body not in _MEANINGS and rng.random() < 0.45:
        swirl = colour(pick(rng, blue=2, purple=1, amber=1, grey=1, **{_foil(ink): 3}), rng)
    spread = rng.uniform(0.235, 0.285) if rng.random() < 0.6 else rng.uniform(0.175, 0.3)
    radius = min(rng.uniform(0.065, 0.128), 0.5 * spread)
    filling = colour(ink, rng) * (
        rng.uniform(0.4, 1) if rng.random() < (0.6 if ink == "red" else 0.15) else 1
    )
    return Make(_MEANINGS.get(body, 3), plastic, swirl, finish, filling, ink == "gold", spread, radius)


def _foil(ink: str) -> str:
    """A colour that pips of that ink show against."""
    return "orange" if ink == "black" else "black"


def paint_die(solid: Solid, make: Make, value: int, light: Lighting, rng: Generator) -> Array:
    outside = _markings(solid, make, value, rng)[:, None]
    pip = np.clip(0.5 - outside * PX_PER_SIDE, 0, 1)
    # A drilled pip has a shaded rim, and paint wears.
    rim = 1 - rng.uniform(0, 0.6) * (rng.random() < 0.4) * np.exp(-((outside / 0.025) ** 2))
    filling = make.ink * np.exp(rng.uniform(0, 0.2) * mottle(solid, 12, rng))
    if make.metallic and rng.random() < 0.4:  # dull, but for a glint at the bottom of the hollow
        filling *= 0.75 + rng.uniform(0, 1.5) * np.exp(-(((outside + make.radius) / 0.04) ** 2))
    # Paint is less glossy than plastic, so under glare gold pips may be paler than the face, or darker.
    mirrors = rng.random() < 0.4
    chance = 0.05 if mirrors else 0.55 if make.finish == "plain" else 0.2
    shine = glare(solid, rng, chance)
    if make.ink[1] < 0.1 and make.plastic.max() < 0.3:  # full glare would leave no trace of such pips
        shine *= 0.25
    shine *= 1 - rng.uniform(0, 1 if make.metallic else 0.7) * pip
    if mirrors:
        shine += _mirrored_lamp(solid, outside[:, 0], make.radius, rng) * (1 - rng.uniform(0.8, 1) * pip)
    if rng.random() < 0.3:  # a glint at the bottom of each hollow
        shine += rng.uniform(0.05, 0.9) ** 2 * np.exp(-(((outside + make.radius) / 0.035) ** 2))
    if rng.random() < 0.2:  # a lamp drawn out along the edges
        edges = np.exp(-(((solid.level_normals[2] - rng.uniform(0.7, 0.92)) / 0.07) ** 2))[:, None]
        shine += rng.uniform(0.1, 0.6) * edges * np.maximum(mottle(solid, 3, rng) + 0.3, 0)
    paint = (_plastic(solid, make, value, rng) * (1 - pip) + filling * pip) * rim
    return lit(solid, paint, light, rng) + shine


def _plastic(solid: Solid, make: Make, value: int, rng: Generator) -> Array:
    if make.finish == "marbled":
        veins = mottle(solid, rng.uniform(2, 7), rng) + rng.uniform(0, 0.5) * mottle(solid, 12, rng)
        share = np.clip(0.4 + rng.uniform(0.3, 2) * veins, 0, 1)
        return make.plastic + share * (make.swirl - make.plastic)
    if make.finish == "pearl":  # flakes that lie along the flow, and so shine in bands
        flow = (rng.normal(0, 7, 3) @ solid.points).astype(np.float32)[:, None]
        bands = np.sin(flow + 2 * mottle(solid, 4, rng)) + mottle(solid, rng.uniform(3, 14), rng)
        return np.minimum(make.plastic * np.exp(rng.uniform(0.15, 0.6) * bands), 1)
    if make.finish == "speckled":
        return np.where(mottle(solid, 45, rng) > 0.5, make.swirl, make.plastic)
    if make.finish == "plain":
        return make.plastic
    # Darker or brighter towards the edges, with inner reflections, and the other faces' pips showing through.
    place = solid.points[:2] / solid.size
    edge = np.abs(place).max(0)[:, None] > rng.uniform(0.3, 0.46)
    glow = np.exp(rng.uniform(-1.1, 0.1) + rng.uniform(-0.8, 0.8) * edge + 0.3 * mottle(solid, 5, rng))
    beneath = np.array(_PIPS[max(1, 7 - value)]) * make.spread * rng.uniform(0.8, 1) + rng.normal(0, 0.1, 2)
    gaps = np.hypot(*(place[:, None] - beneath.T[..., None].astype(np.float32))).min(0)
    for across, along in (place, place[::-1]):  # the sides' pips, seen nearly edge on
        wall, squash = rng.choice([-1, 1]) * rng.uniform(0.3, 0.46), rng.uniform(1, 2.5)
        for pip in rng.permutation([-make.spread, 0, make.spread])[: rng.integers(4)]:
            gaps = np.minimum(gaps, np.hypot((across - float(wall)) * squash, along - float(pip)))
    ghosts = rng.uniform(0, 0.8) * np.clip(0.5 + (make.radius - gaps[:, None]) / 0.06, 0, 1)
    tint = make.plastic / make.plastic.max()
    through = make.ink * (tint + rng.uniform(0, 0.1)) * min(0.8, 1.5 * make.plastic.max())
    return (
        make.plastic * glow * (1 - ghosts) + through * ghosts + 0.03 * np.maximum(mottle(solid, 10, rng), 0)
    )


def _mirrored_lamp(solid: Solid, outside: Array, radius: float, rng: Generator) -> Array:
    """(n, 1): plastic sinks in the middle and round each pip, and bends a lamp into rings and smears."""
    pixels = solid.rows - solid.rows.min(), solid.columns - solid.columns.min()
    drilled = np.zeros((pixels[0].max() + 1, pixels[1].max() + 1), np.float32)
    drilled[pixels] = outside < 0
    reach = rng.uniform(0.8, 1.8) * radius * PX_PER_SIDE
    down, across = np.gradient(cv2.GaussianBlur(drilled, (0, 0), reach, borderType=cv2.BORDER_CONSTANT))
    # Slopes are complex numbers, of which the steepest on the face is about 1.
    slopes = (across + 1j * down)[pixels] * reach * rng.uniform(2, 8)
    slopes += (solid.columns + 1j * solid.rows) / PX_PER_SIDE * rng.normal(0, 1.1)
    normals = solid.level_normals
    slopes += 8 * (normals[0] + 1j * normals[1]) + 0.12 * mottle(solid, 5, rng)[:, 0]
    off = (slopes - complex(*rng.normal(0, 0.17, 2))) * 1j ** rng.uniform(0, 4)
    length, width = rng.uniform(0.3, 1.2), np.exp(rng.uniform(-2.8, -1.5))
    shape, gap = pick(rng, tube=5, tubes=2, ring=3), rng.uniform(1.5, 4) * width
    across = {"tube": off.imag, "tubes": np.abs(off.imag) - gap, "ring": np.abs(off) - gap}[shape]
    lamp = np.exp(-((off.real / length) ** 4) - (across / width) ** 2)
    return (rng.uniform(0.3, 1) ** 2 * lamp * (normals[2] > 0.8)).astype(np.float32)[:, None]


def _markings(solid: Solid, make: Make, value: int, rng: Generator) -> Array:
    """(n,): how far each pixel lies outside the nearest pip or emblem, in sides."""
    x, y, z = solid.points / solid.size
    z = z - 0.5
    face = np.argmax([z, x, y, -x, -y], 0)
    top = min(value, 6)
    first, second = rng.permutation([pips for pips in (1, 2, 3) if pips not in (top, 7 - top)])
    first, second = (pips if rng.random() < 0.5 else 7 - pips for pips in (first, second))
    outside = np.ones(len(x), np.float32)
    for index, pips in enumerate([value, first, second, 7 - first, 7 - second]):
        on = np.flatnonzero(face == index)
        if not len(on):
            continue
        u, v = (x[on], y[on]) if index == 0 else ((y if index % 2 else x)[on], z[on])
        if rng.random() < 0.5:
            u, v = v, -u
        if pips == EMBLEM or (index and pips == 6 and rng.random() < 0.1):
            drawn = emblem(rng)
            outside[on] = drawn[
                tuple(np.clip((np.stack([v, u]) + 0.5) * len(drawn), 0, len(drawn) - 1).astype(int))
            ]
            continue
        centres = np.array(_PIPS[pips], np.float32) * make.spread
        if pips == 6:
            centres *= rng.uniform([0.85, 0.98], [1.02, 1.1])
        large_one = pips == 1 and rng.random() < 0.12
        gaps = np.hypot(u - centres[:, :1], v - centres[:, 1:]).min(0)
        outside[on] = gaps - make.radius * (rng.uniform(1.1, 1.6) if large_one else 1)
    return outside
