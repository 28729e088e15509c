"""What clubs and publishers put on a die in place of the six or the one."""

import cv2
import numpy as np
from numpy.random import Generator

from tools.dice_training.paint import pick
from tools.dice_training.solids import Array

_PX = 64  # to a side
_MIDDLE = _PX // 2


def emblem(rng: Generator) -> Array:
    """Over a whole face: how far each place lies outside the ink, in sides."""
    ink, reach = np.zeros((_PX, _PX), np.uint8), _PX * rng.uniform(0.28, 0.44)
    shapes = {"star": _star, "skull": _skull, "letters": _letters, "crest": _crest}
    shapes[pick(rng, star=2, skull=2, letters=1, crest=5)](ink, reach, rng)
    if rng.random() < 0.25:
        disc = cv2.circle(np.zeros_like(ink), (_MIDDLE, _MIDDLE), int(reach), 1, int(rng.choice([-1, 2, 4])))
        ink ^= disc
    outside, inside = (cv2.distanceTransform(each, cv2.DIST_L2, 3) for each in (1 - ink, ink))
    return (outside - inside) / _PX


def _fill(ink: Array, places: Array, shade: int) -> None:
    """`places` are complex, from the middle."""
    corners = np.column_stack([places.real, places.imag]) + _MIDDLE
    cv2.fillPoly(ink, [corners.round().astype(np.int32)], shade)


def _star(ink: Array, reach: float, rng: Generator) -> None:
    """Or a cross, a cog or a sun."""
    arms, blunt = rng.integers(3, 11), rng.integers(1, 3)
    radii = np.tile(np.repeat([reach, reach * rng.uniform(0.2, 0.65)], blunt), arms)
    _fill(ink, radii * 1j ** np.linspace(0, 4, len(radii), endpoint=False), 1)
    if rng.random() < 0.4:
        cv2.circle(ink, (_MIDDLE, _MIDDLE), int(reach * rng.uniform(0.15, 0.4)), 0, -1)


def _skull(ink: Array, reach: float, rng: Generator) -> None:
    circle = 1j ** np.linspace(0, 4, 14)
    if rng.random() < 0.4:
        for turn in (1 + 1j, 1 - 1j):
            _fill(ink, reach * turn * np.array([-0.9 - 0.08j, 0.9 - 0.08j, 0.9 + 0.08j, -0.9 + 0.08j]), 1)
        reach *= 0.8
    _fill(ink, reach * (rng.uniform(0.65, 0.85) * circle - 0.2j), 1)
    _fill(ink, reach * np.array([-0.5, 0.5, 0.4 + 0.95j, -0.4 + 0.95j]), 1)
    eye = rng.uniform(0.14, 0.26)
    for place, radius in ((-0.33, eye), (0.33, eye), (0.38j, 0.1)):
        _fill(ink, reach * (place + radius * circle), 0)


def _letters(ink: Array, reach: float, rng: Generator) -> None:
    text = "".join(rng.choice(list("ABEGHKMNRSTUVWXYZ&#?"), rng.integers(1, 4)))
    font, thickness = cv2.FONT_HERSHEY_DUPLEX, int(rng.integers(2, 6))
    scale = 1.8 * reach / max(cv2.getTextSize(text, font, 1, 1)[0])
    width, height = cv2.getTextSize(text, font, scale, 1)[0]
    written = np.zeros_like(ink)
    cv2.putText(written, text, (_MIDDLE - width // 2, _MIDDLE + height // 2), font, scale, 255, thickness)
    ink[written > 100] = 1


def _crest(ink: Array, reach: float, rng: Generator) -> None:
    """Blots and strokes, which mirrored pass for wings, helmets and beasts."""

    def places(count: int) -> Array:
        return reach * rng.uniform(0.1, 1, count) ** 0.4 * 1j ** rng.uniform(0, 4, count)

    for _ in range(rng.integers(2, 5)):
        _fill(ink, places(rng.integers(4, 9)), 1)
    if mirrored := rng.random() < 0.7:
        ink |= ink[:, ::-1]
    for _ in range(rng.integers(0, 7)):
        start, end = ((int(place.real) + _MIDDLE, int(place.imag) + _MIDDLE) for place in places(2))
        cv2.line(ink, start, end, int(rng.random() < 0.4), int(rng.integers(1, 4)))
    if mirrored:
        ink[:, _MIDDLE:] = ink[:, _MIDDLE - 1 :: -1]
