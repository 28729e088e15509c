"""Reading a picture between its pixels."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Singles = NDArray[np.float32]

# A lens blurs light, not the numbers that a camera makes of it. On those, white seems to spread into black.
_LIGHT = ((np.arange(256) / 255) ** 2.2).astype(np.float32)


def sample(image: Pixels, pixels: NDArray[np.floating[Any]], interpolation: int = cv2.INTER_LINEAR) -> Pixels:
    """The picture at (n, ..., 2) pixels, as (n, the rest, channels). Beyond its edge it is black."""
    places = np.ascontiguousarray(pixels, np.float32).reshape(len(pixels), -1, 2)
    return np.asarray(cv2.remap(image, places, None, interpolation), np.uint8)  # type: ignore[call-overload]


def grey(image: Pixels) -> Pixels:
    return image if image.ndim == 2 else np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), np.uint8)


def light(image: Pixels) -> Singles:
    """Brightness in proportion to the light, from 0 to 1."""
    return np.asarray(cv2.LUT(grey(image), _LIGHT), np.float32)
