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
# Sizes are rounded up to this, so that few spectra are needed.
_BLOCK = 16


class Edges(NamedTuple):
    directions: Complexes  # no longer than 1
    energy: Singles


def edges_of(tones: Singles) -> Edges:
    across, down = (cv2.Sobel(tones, cv2.CV_32F, *axis, scale=1 / 8) for axis in ((1, 0), (0, 1)))
    ones = np.ones((1, 3), np.float32)
    xx, yy, xy = (cv2.transform(a * b, ones) for a, b in ((across, across), (down, down), (across, down)))
    energy = np.asarray(xx + yy, np.float32)
    return Edges(np.asarray((xx - yy + 2j * xy) / (energy + _HALF_EDGE**2), np.complex64), energy)


def rim_scores(directions: Complexes, radii_px: tuple[float, ...]) -> Singles:
    """(radii, rows, columns): about the share of each circle along which there is an edge."""
    rows, columns = directions.shape
    shape = -(-rows // _BLOCK) * _BLOCK, -(-columns // _BLOCK) * _BLOCK
    padded = np.zeros(shape, np.complex64)
    padded[:rows, :columns] = directions
    spectrum = cv2.dft(_pairs(padded))
    products = (cv2.mulSpectrums(spectrum, _ring_spectrum(shape, radius), 0) for radius in radii_px)
    return np.array([cv2.idft(each)[:rows, :columns, 0] for each in products], np.float32)


@lru_cache(maxsize=128)
def _ring_spectrum(shape: tuple[int, int], radius: float) -> cv2.typing.MatLike:
    down, across = (np.fft.fftfreq(side, 1 / side) for side in shape)
    places = across + 1j * down[:, None]
    ring = np.exp(-0.5 * ((np.abs(places) - radius) / _RIM_WIDTH_PX) ** 2)
    kernel = ring / (ring.sum() * ring.size) * np.exp(-2j * np.angle(places))
    return cv2.dft(_pairs(kernel.astype(np.complex64)))


def _pairs(numbers: Complexes) -> Singles:
    return numbers[..., None].view(np.float32)
