"""Colours and shine for the solids. Colours are linear light, blue first."""

import colorsys
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from tools.dice_training.solids import Array, Solid

# Ranges of hue in degrees, saturation and value, as they would look in a well-exposed photo.
_PAINTS = {
    "red": ((-11, 7), (0.68, 0.97), (0.5, 0.92)),
    "wine": ((-18, 2), (0.6, 0.9), (0.36, 0.55)),
    "green": ((112, 160), (0.55, 0.98), (0.4, 0.78)),
    "teal": ((140, 172), (0.45, 0.9), (0.28, 0.55)),
    "drab": ((110, 185), (0.15, 0.45), (0.25, 0.5)),
    "white": ((20, 60), (0, 0.14), (0.82, 0.97)),
    "bone": ((30, 52), (0.12, 0.35), (0.62, 0.9)),
    "gold": ((34, 54), (0.45, 0.85), (0.58, 0.92)),
    "yellow": ((42, 64), (0.6, 0.95), (0.7, 0.95)),
    "amber": ((24, 42), (0.55, 0.92), (0.35, 0.9)),
    "orange": ((22, 34), (0.75, 0.98), (0.8, 0.98)),
    "pink": ((305, 330), (0.3, 0.7), (0.7, 0.95)),
    "cyan": ((186, 205), (0.4, 0.9), (0.55, 0.9)),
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
    sky: float  # how much of that comes from above only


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
    sky = 1 - light.sky * (1 - solid.normals[2])
    lamp = np.maximum(light.towards @ solid.normals, 0) / light.towards[2]
    shaded = paint * (light.ambient * sky + (1 - light.ambient) * lamp)[:, None]
    for _ in range(rng.integers(0, 3)):
        tilt, turn = rng.uniform(0 if curved else 0.3, 1.0), rng.uniform(0, 2 * np.pi)
        mirror = np.array([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)])
        glint = np.exp((mirror.astype(np.float32) @ solid.normals - 1) * rng.uniform(15, 120))
        shaded += rng.uniform(0, 0.8) ** 2 * glint[:, None]
    return shaded


def glare(solid: Solid, rng: Generator, chance: float = 0.5) -> Array:
    """(n, 1): a lamp mirrored in the top, which can wash a red die out to pale pink."""
    strength = 0.55 * rng.random() ** 1.2 if rng.random() < chance else rng.uniform(0, 0.02)
    # A tilted top may mirror a lamp as well, so shine must not give away that a die is level.
    level = np.exp((solid.level_normals[2] - 1) * 10 * 25 ** rng.random())
    across = (rng.normal(0, 0.2 * rng.random(), 2) @ solid.points[:2]).astype(np.float32)
    return (strength * level * np.maximum(1 + across, 0))[:, None]


def paint_prop(solid: Solid, light: Lighting, rng: Generator) -> Array:
    """A crate, barrel or token."""
    paint = colour(pick(rng, red=7, green=2, wine=1, white=1, black=1, any=3), rng)
    paint = paint * np.exp(rng.uniform(0, 0.7) ** 2 * mottle(solid, rng.uniform(8, 40), rng))
    return lit(solid, paint, light, rng) + glare(solid, rng)


def paint_figure(solid: Solid, light: Lighting, rng: Generator) -> Array:
    armour = colour(
        pick(rng, red=9, wine=1, green=1, teal=2, drab=2, grass=1, blue=2, white=1, black=1, any=5), rng
    )
    paints = np.tile(armour, (solid.parts.max(initial=5) + 1, 1))
    paints[0] = colour(pick(rng, earth=3, black=1, grass=1), rng) * rng.uniform(0.15, 0.9)
    paints[2] = colour("grey", rng) * 0.4
    if rng.random() < 0.5:
        paints[1] = colour(pick(rng, white=2, skin=1, gold=0.5, black=0.5), rng) * rng.uniform(0.6, 1)
    if rng.random() < 0.5:
        paints[3] = colour("grey", rng)
    if rng.random() < 0.4:  # shoulder pads
        paints[5::3] = colour(pick(rng, white=2, gold=2, any=1), rng)
    if rng.random() < 0.4:  # a base textured like the ground, with a dark rim
        paints[0] = colour(pick(rng, earth=1, grey=1, grass=1), rng)
    rim = (solid.parts == 0) & (
        np.hypot(*solid.points[:2]) > 0.88 * np.abs(solid.points[0, solid.parts == 0]).max(initial=0)
    )
    low = np.clip(0.55 + solid.points[2] / solid.height, 0, 1)[:, None] * (1 - 0.85 * rim[:, None])
    shine = rng.uniform(0.1, 0.7) * glare(solid, rng) * (solid.parts > 0)[:, None]
    return lit(solid, paints[solid.parts] * low, light, rng, curved=True) + shine


def paint_bush(solid: Solid, leaves: Array, light: Lighting, rng: Generator) -> Array:
    paint = leaves * np.exp(rng.uniform(0, 0.7) ** 2 * mottle(solid, 25, rng))
    sheen = rng.uniform(0, 0.3) ** 2 * np.exp((solid.normals[2] - 1) * rng.uniform(10, 80))
    return 0.9 * lit(solid, paint, light, rng) + sheen[:, None]
