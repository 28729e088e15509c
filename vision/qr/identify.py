"""What a located code says."""

from collections.abc import Collection

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.sampling import Pixels, Singles
from vision.qr.decode import first_text
from vision.qr.locate import Square
from vision.qr.pattern import correlation, fixed_modules, modules_of

# Error correction makes even texts one letter apart differ widely: such codes correlate by 0.65 at most.
_LEAST_LIKENESS = 0.75
_CLEAR_LEAD = 0.15


def text_of(image: Pixels, camera: Camera, square: Square, roster: Collection[str]) -> str | None:
    seen = square.look(image, camera, rim=1, fine=1)
    for sharpening in (0.5, 1.5):
        if text := first_text(_redrawn(_levelled(seen, sharpening))):
            return text
    return _likest(_levelled(seen, 1.0), roster)


def _levelled(seen: Singles, sharpening: float) -> Singles:
    """Above 0 for white, whatever shadow lies across it."""
    sharp = seen + sharpening * (seen - cv2.GaussianBlur(seen, (0, 0), 0.8))
    around = np.ones((5, 5), np.uint8)
    white, black = (cv2.blur(extreme(seen, around), (5, 5)) for extreme in (cv2.dilate, cv2.erode))
    return np.asarray((2 * sharp - white - black) / (white - black + 1e-3), np.float32)


def _redrawn(modules: Singles) -> Pixels:
    """Crisp and whole: the decoders give up on a covered finder pattern, but can mend covered data."""
    fixed = fixed_modules(len(modules) - 2)
    white = np.pad(np.where(fixed == 0, modules, fixed) > 0, 3, constant_values=True)
    return np.asarray(255 * white.repeat(3, 0).repeat(3, 1), np.uint8)


def _likest(modules: Singles, roster: Collection[str]) -> str | None:
    """For a code too blurred to decode: the roster's text whose code it plainly is."""
    across = len(modules) - 2
    texts = [text for text in roster if len(modules_of(text)) == across]
    if not texts:
        return None
    free = fixed_modules(across)[1:-1, 1:-1] == 0
    likeness = correlation(
        np.stack([modules_of(text)[free] for text in texts]), modules[1:-1, 1:-1][free].clip(-1, 1)
    )
    second, best = np.sort([0, *likeness])[-2:]
    return texts[int(likeness.argmax())] if best > max(_LEAST_LIKENESS, second + _CLEAR_LEAD) else None
