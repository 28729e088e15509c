"""Colours in which change is easy to judge, whatever the lamps and the exposure do.

A tone is the logarithm of brightness, how much redder than green it is, and how much greener than blue.
The last two hardly change in a shadow, and tell a hand from a sandy mat.
"""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.readings import Image

Mask = NDArray[np.uint8]  # 0 or 255
Probes = NDArray[np.intp]  # a few hundred cells that stand for the whole picture

# 80 steps to a factor of e, flattened in the noisy dark.
_STEPS, _DARK = 80.0, 16.0
_MIX = np.array([[0.2, 0.5, 0.3, 0], [0, -1, 1, 128], [-1, 1, 0, 128]], np.float32)
_UNMIX = np.linalg.inv(_MIX[:, :3]).T
_VALUES = np.arange(256, dtype=np.float32)[None, :, None] / np.float32(_DARK)
LEAST_CHANGE = np.array([12.0, 6.0, 9.0])


def gains_to_match(colours: Image, like: Image, probes: Probes) -> Singles:
    """Of blue, green and red, that bring the light of these colours to that of the tones `like`."""
    then = _DARK * np.expm1((_probed(like, probes) - _MIX[:, 3]) @ _UNMIX / _STEPS)
    return _middle(np.maximum(then + 1, 1) / (_probed(colours, probes) + np.float32(1)))


def tones_of(colours: Image, gains: Singles) -> Image:
    logs = np.minimum(_STEPS * np.log1p(_VALUES * gains) + 0.5, 255).astype(np.uint8)
    return np.asarray(cv2.transform(cv2.LUT(colours, logs), _MIX), np.uint8)


def tolerance_for(step: cv2.typing.MatLike, probes: Probes) -> Floats:
    """What counts as a change, given the difference between two frames, most of which is noise."""
    return np.asarray(np.maximum(LEAST_CHANGE, 4.0 * _middle(_probed(step, probes))))


def beyond(difference: cv2.typing.MatLike, tolerance: Floats) -> Mask:
    within = cv2.inRange(difference, np.zeros(3), tolerance)
    # One cell alone is noise, or an edge that shimmers.
    return np.asarray(cv2.bitwise_not(cv2.dilate(within, square(2))), np.uint8)


def has_left(now: Image, then: Image, outline: tuple[NDArray[np.int32], NDArray[np.int32]]) -> bool:
    """Whether a patch that differs is where something was: most of its edge is in the old picture."""
    edge_now, edge_then = (
        (cv2.morphologyEx(tones, cv2.MORPH_GRADIENT, square(5))[outline] / LEAST_CHANGE).sum(1)
        for tones in (now, then)
    )
    return bool((edge_then > edge_now + 0.5).sum() > 3 * (edge_now > edge_then + 0.5).sum())


def shows_through(now: Image, then: Image, patch: Mask) -> bool:
    """Whether a patch that differs is only lit differently: the same grain is there."""
    within = cv2.erode(patch, square(5)) > 0
    # Clipped, or one anchor card in an arm's shadow would outweigh the arm.
    one, other = (
        cv2.Laplacian(tones[..., 0], cv2.CV_32F, ksize=3)[within].clip(-20, 20) for tones in (now, then)
    )
    return bool(one @ other > 0.7 * np.linalg.norm(one) * np.linalg.norm(other))


@cache
def square(side: int) -> Mask:
    return np.ones((side, side), np.uint8)


def _probed(picture: cv2.typing.MatLike, probes: Probes) -> Singles:
    return picture.reshape(-1, 3).take(probes, 0).astype(np.float32)


def _middle(rows: Singles) -> Singles:
    """The median of each column, at a fraction of numpy's cost."""
    return np.asarray(np.sort(rows, axis=0)[len(rows) // 2]) if len(rows) else np.ones(3, np.float32)
