"""Colours, pips and shine for the solids. Colours are linear light, blue first."""

import colorsys
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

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
# Ranges of hue in degrees, saturation and value, as they would look in a well-exposed photo.
_PAINTS = {
    "red": ((-11, 7), (0.68, 0.97), (0.5, 0.92)),
    "wine": ((-18, 2), (0.6, 0.9), (0.36, 0.55)),
    "green": ((112, 160), (0.55, 0.98), (0.4, 0.78)),
    "teal": ((140, 172), (0.45, 0.9), (0.28, 0.55)),
    "drab": ((110, 185), (0.15, 0.45), (0.25, 0.5)),
    "white": ((20, 60), (0, 0.14), (0.82, 0.97)),
    "gold": ((32, 56), (0.5, 0.9), (0.55, 0.92)),
    "yellow": ((42, 64), (0.6, 0.95), (0.7, 0.95)),
    "amber": ((24, 42), (0.55, 0.92), (0.35, 0.9)),
    "blue": ((198, 245), (0.5, 0.95), (0.3, 0.85)),
    "purple": ((255, 300), (0.4, 0.85), (0.2, 0.65)),
    "black": ((-180, 180), (0, 0.25), (0.06, 0.27)),
    "grey": ((0, 360), (0, 0.15), (0.25, 0.7)),
    "skin": ((10, 30), (0.2, 0.55), (0.4, 0.92)),
    "earth": ((22, 55), (0.15, 0.55), (0.2, 0.75)),
    "grass": ((65, 135), (0.35, 0.75), (0.2, 0.58)),
    "leaf": ((95, 140), (0.55, 0.85), (0.25, 0.55)),
    "rust": ((3, 24), (0.5, 0.78), (0.4, 0.75)),
    "snow": ((0, 360), (0, 0.1), (0.68, 0.95)),
    "any": ((0, 360), (0, 0.9), (0.15, 0.9)),
}


@dataclass(frozen=True)
class Lighting:
    towards: Array  # the main lamp, a unit vector
    ambient: float  # the share of the light that comes from all round


def pick(rng: Generator, **weights: float) -> str:
    running = np.cumsum(list(weights.values()))
    return list(weights)[np.searchsorted(running, rng.random() * running[-1])]


def colour(name: str, rng: Generator) -> Array:
    hue, saturation, value = (rng.uniform(*limits) for limits in _PAINTS[name])
    return np.array(colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value)[::-1], np.float32) ** 2.2


def mottle(solid: Solid, fineness: float, rng: Generator) -> Array:
    """(n, 1), mostly between -1 and 1."""
    waves = fineness * rng.standard_normal((6, 3), np.float32) @ solid.points
    return 0.4 * np.sin(waves + 7 * rng.random((6, 1), np.float32)).sum(0)[:, None]


def lit(solid: Solid, paint: Array, light: Lighting, rng: Generator, *, curved: bool = False) -> Array:
    """Matt shading, with glints where the surface curves."""
    sky = 0.6 + 0.4 * solid.normals[2]
    lamp = np.maximum(light.towards @ solid.normals, 0) / light.towards[2]
    shaded = paint * (light.ambient * sky + (1 - light.ambient) * lamp)[:, None]
    for _ in range(rng.integers(0, 3)):
        tilt, turn = rng.uniform(0 if curved else 0.3, 1.0), rng.uniform(0, 2 * np.pi)
        mirror = np.array([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)])
        glint = np.exp((mirror.astype(np.float32) @ solid.normals - 1) * rng.uniform(15, 120))
        shaded += rng.uniform(0, 0.8) ** 2 * glint[:, None]
    return shaded


def glare(solid: Solid, rng: Generator) -> Array:
    """(n, 1): a lamp mirrored in the top, which can wash a red die out to pale pink."""
    strength = rng.uniform(0, 0.03) if rng.random() < 0.42 else 0.7 * rng.random() ** 1.1
    level = np.exp((solid.normals[2] - 1) * rng.uniform(10, 80))
    across = (rng.normal(0, 0.2, 2) @ solid.points[:2]).astype(np.float32)
    return (strength * level * np.maximum(1 + across, 0))[:, None]


def _streaks(solid: Solid, rng: Generator) -> Array:
    """(n, 1): a moulded face is never quite flat, and draws a lamp out into bent smears."""
    streaks = np.zeros(len(solid.rows), np.float32)
    for _ in range(rng.integers(1, 3)):
        place = (
            solid.points[0] + 1j * solid.points[1] - complex(*rng.normal(0, 0.15, 2))
        ) * 1j ** rng.uniform(0, 4)
        across = place.imag - rng.normal(0, 1) * place.real**2
        length, width = rng.uniform(0.2, 0.5), rng.uniform(0.025, 0.09)
        streaks += rng.uniform(0.1, 0.7) * np.exp(-((place.real / length) ** 2) - (across / width) ** 2)
    return (streaks * (solid.normals[2] > 0.9))[:, None]


def _pips(solid: Solid, value: int, spread: float, radius: float, rng: Generator) -> Array:
    """(n,): how far each pixel lies outside the nearest pip, in sides."""
    x, y, z = solid.points / solid.size
    z = z - 0.5
    face = np.argmax([z, x, y, -x, -y], 0)
    first, second = rng.permutation([pips for pips in (1, 2, 3) if pips not in (value, 7 - value)])
    first, second = (pips if rng.random() < 0.5 else 7 - pips for pips in (first, second))
    outside = np.ones(len(x), np.float32)
    for index, pips in enumerate([value, first, second, 7 - first, 7 - second]):
        on = np.flatnonzero(face == index)
        if not len(on):
            continue
        u, v = (x[on], y[on]) if index == 0 else ((y if index % 2 else x)[on], z[on])
        if rng.random() < 0.5:
            u, v = v, -u
        centres = np.array(_PIPS[pips], np.float32) * spread
        if pips == 6:
            centres *= rng.uniform([0.85, 0.98], [1.02, 1.1])
        large_one = pips == 1 and rng.random() < 0.12
        gaps = np.hypot(u - centres[:, :1], v - centres[:, 1:]).min(0)
        outside[on] = gaps - radius * (rng.uniform(1.1, 1.6) if large_one else 1)
    return outside


def paint_die(solid: Solid, body: str, value: int, light: Lighting, rng: Generator) -> Array:
    if body in ("white", "yellow", "amber"):
        ink = pick(rng, black=8, red=0.5, white=1)
    elif body in ("black", "blue"):
        ink = pick(rng, white=4, red=4, gold=1)
    else:
        dark = body in ("wine", "teal")
        ink = pick(rng, white=15, gold=4, yellow=12 if body == "teal" else 0.5, black=0 if dark else 0.8)
    plastic = colour(body, rng) * np.ones((len(solid.rows), 1), np.float32)
    spread = rng.uniform(0.235, 0.285) if rng.random() < 0.6 else rng.uniform(0.19, 0.3)
    radius = min(rng.uniform(0.07, 0.118), 0.47 * spread)
    if rng.random() < (0.6 if body == "teal" else 0.15):  # marbled
        plastic *= np.exp(rng.uniform(0.1, 0.6) * mottle(solid, 6, rng))
    if rng.random() < 0.2:  # translucent: darker or brighter towards the edges, with inner reflections
        edge = np.abs(solid.points[:2]).max(0)[:, None] / solid.size
        plastic *= np.exp(rng.uniform(-0.8, 0.6) * (edge > rng.uniform(0.33, 0.46)))
        plastic += 0.04 * np.maximum(mottle(solid, 10, rng), 0)
    outside = _pips(solid, value, spread, radius, rng)[:, None]
    pip = np.clip(0.5 - outside * PX_PER_SIDE, 0, 1)
    # A drilled pip has a shaded rim, and paint wears.
    rim = 1 - rng.uniform(0, 0.6) * (rng.random() < 0.4) * np.exp(-((outside / 0.025) ** 2))
    worn = rng.random() < 0.15
    filling = colour(ink, rng) * (rng.uniform(0.5, 1) if worn else 1)
    filling = filling * np.exp(rng.uniform(0, 0.2) * mottle(solid, 12, rng))
    if ink == "gold":  # metal paint is dull, but for a glint at the bottom of the hollow
        filling = filling * (0.75 + rng.uniform(0, 1.5) * np.exp(-(((outside + radius) / 0.04) ** 2)))
    # Full glare would leave no trace of duller pips, and teach that a blank crate is a die.
    shine = glare(solid, rng) * (1 if ink == "white" and not worn else 0.15)
    shine *= 1 - rng.uniform(0, 0.7) * pip
    if rng.random() < 0.14:
        shine += _streaks(solid, rng)
    if rng.random() < 0.15:  # a lamp drawn out along the edges
        edges = np.exp(-(((solid.normals[2] - rng.uniform(0.7, 0.92)) / 0.07) ** 2))[:, None]
        shine += rng.uniform(0.1, 0.6) * edges * np.maximum(mottle(solid, 3, rng) + 0.3, 0)
    return lit(solid, (plastic * (1 - pip) + filling * pip) * rim, light, rng) + shine


def paint_prop(solid: Solid, light: Lighting, rng: Generator) -> Array:
    """A crate, barrel or token."""
    paint = colour(pick(rng, red=7, green=2, wine=1, any=1), rng)
    paint = paint * np.exp(rng.uniform(0, 0.7) ** 2 * mottle(solid, rng.uniform(8, 40), rng))
    return lit(solid, paint, light, rng) + glare(solid, rng)


def paint_figure(solid: Solid, light: Lighting, rng: Generator) -> Array:
    armour = colour(pick(rng, red=12, wine=1, green=1, teal=2, drab=3, grass=1, any=1), rng)
    paints = np.tile(armour, (solid.parts.max(initial=3) + 1, 1))
    paints[0] = colour(pick(rng, earth=3, black=1, grass=1), rng) * rng.uniform(0.15, 0.9)
    paints[2] = colour("grey", rng) * 0.4
    if rng.random() < 0.5:
        paints[1] = colour(pick(rng, white=2, skin=1, gold=0.3), rng) * rng.uniform(0.6, 1)
    if rng.random() < 0.5:
        paints[3] = colour("grey", rng)
    low = np.clip(0.55 + solid.points[2] / solid.height, 0, 1)[:, None]
    shine = rng.uniform(0.1, 0.7) * glare(solid, rng) * (solid.parts > 0)[:, None]
    return lit(solid, paints[solid.parts] * low, light, rng, curved=True) + shine


def paint_bush(solid: Solid, leaves: Array, light: Lighting, rng: Generator) -> Array:
    paint = leaves * np.exp(rng.uniform(0, 0.7) ** 2 * mottle(solid, 25, rng))
    sheen = rng.uniform(0, 0.3) ** 2 * np.exp((solid.normals[2] - 1) * rng.uniform(10, 80))
    return 0.9 * lit(solid, paint, light, rng) + sheen[:, None]
