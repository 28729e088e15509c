"""Reading a picture between its pixels."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Singles = NDArray[np.float32]

# A lens blurs the light itself (a power of 2.2), and a camera then scales and compresses its own numbers (a
# power of 1). Edges are most nearly symmetrical in between.
_LIGHT = ((np.arange(256) / 255) ** 1.6).astype(np.float32)


def sample(image: Pixels, pixels: NDArray[np.floating[Any]], interpolation: int = cv2.INTER_LINEAR) -> Pixels:
    """The picture at (n, ..., 2) pixels, as (n, the rest, channels). Beyond its edge it is black."""
    places = np.ascontiguousarray(pixels, np.float32).reshape(len(pixels), -1, 2)
    return np.asarray(cv2.remap(image, places, None, interpolation), np.uint8)


def grey(image: Pixels) -> Pixels:
    return image if image.ndim == 2 else np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), np.uint8)


def light(image: Pixels) -> Singles:
    """Brightness from 0 to 1, on a scale where blur favours neither black nor white."""
    return np.asarray(cv2.LUT(grey(image), _LIGHT), np.float32)
