"""Finding the rim of a base: a circle of edges that point at its centre.

Edges are held as complex numbers at twice their angle, so a dark rim, a light one and a plain disc all
count alike, and the grain of a mat cancels itself out.
"""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.calibration.sampling import Singles

Complexes = NDArray[np.complex64]

# Tone steps for each pixel at which an edge counts for half. Beyond it, length matters and not contrast.
_HALF_EDGE = 3.5
_RIM_WIDTH_PX = 0.9
# How much less the far side of a rim counts, and the near side more, under a body that leans right over it.
_HIDDEN = 0.6


class Edges(NamedTuple):
    directions: Complexes  # no longer than 1
    energy: Singles


def edges_of(tones: Singles) -> Edges:
    across, down = (cv2.Sobel(tones, cv2.CV_32F, *axis, scale=1 / 8) for axis in ((1, 0), (0, 1)))
    ones = np.ones((1, 3), np.float32)
    xx, yy, xy = (cv2.transform(a * b, ones) for a, b in ((across, across), (down, down), (across, down)))
    energy = np.asarray(xx + yy, np.float32)
    return Edges(np.asarray((xx - yy + 2j * xy) / (energy + _HALF_EDGE**2), np.complex64), energy)


def rim_scores(directions: Complexes, radii_px: tuple[float, ...], lean: complex) -> Singles:
    """(radii, rows, columns): about the share of each circle along which there is an edge.

    `lean` is the way that the body hides the rim, of length 1 if it reaches it. The other side counts more.
    """
    rows, columns = directions.shape
    shape = cv2.getOptimalDFTSize(rows), cv2.getOptimalDFTSize(columns)
    padded = np.zeros(shape, np.complex64)
    padded[:rows, :columns] = directions
    spectrum = cv2.dft(_pairs(padded))
    products = (cv2.mulSpectrums(spectrum, _ring_spectrum(shape, radius, lean), 0) for radius in radii_px)
    return np.array([cv2.idft(each)[:rows, :columns, 0] for each in products], np.float32)


def squareness(directions: Complexes, side_px: int) -> Singles:
    """The share of the edges in the square round each pixel that lie along two axes, as a tag's do."""
    twice = directions * directions
    along = cv2.magnitude(*cv2.split(cv2.blur(_pairs(twice), (side_px, side_px))))
    return np.asarray(along / (cv2.blur(np.abs(twice), (side_px, side_px)) + 0.01), np.float32)


@lru_cache(maxsize=12)
def _ring_spectrum(shape: tuple[int, int], radius: float, lean: complex) -> cv2.typing.MatLike:
    steps, outward, ring = _ring(radius)
    kernel = np.zeros(shape, np.complex64)
    # A convolution turns its kernel round, so `outward` points from the rim to the middle.
    shows = 1 + _HIDDEN * (outward * lean.conjugate()).real
    kernel[steps[:, None] % shape[0], steps % shape[1]] = ring * shows / kernel.size
    return cv2.dft(_pairs(kernel))


@lru_cache(maxsize=64)
def _ring(radius: float) -> tuple[NDArray[np.intp], Complexes, Complexes]:
    reach = round(radius + 3 * _RIM_WIDTH_PX)
    steps = np.arange(-reach, reach + 1)
    places = steps + 1j * steps[:, None]
    ring = np.exp(-0.5 * ((np.abs(places) - radius) / _RIM_WIDTH_PX) ** 2)
    outward = np.exp(1j * np.angle(places)).astype(np.complex64)
    return steps, outward, (ring / ring.sum() / outward**2).astype(np.complex64)


def _pairs(numbers: Complexes) -> Singles:
    return numbers[..., None].view(np.float32)
