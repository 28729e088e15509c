"""Telling a camera that has frozen from one that looks at a still table."""

import numpy as np

from tableumpire.vision.readings import Image

# In multiples of the time after which silence counts as a stall. A sensor's noise makes every true frame
# differ nearly everywhere, so from a noisy camera a repeat is a fault at once. One that denoises or
# compresses hard repeats itself whenever nothing moves, though not to the last bit for ever.
_NOISY, _UNTRIED, _DENOISED = 0.5, 2.0, 30.0
_NOISY_SHARE, _NOISY_FRAMES = 0.25, 5


class Repeats:
    """It outlives a connection, so a camera that comes back with the same picture is still frozen."""

    def __init__(self, stall_seconds: float) -> None:
        self._stall_seconds, self._patience = stall_seconds, _UNTRIED
        self._last: Image | None = None
        self._changed_at = 0.0
        self._noisy_run = 0
        self.is_repeat = False

    def is_frozen(self, image: Image, seconds: float) -> bool:
        last, self._last, was_repeat = self._last, image, self.is_repeat
        if last is None or last.shape != image.shape:
            self._changed_at, self.is_repeat = seconds, False
            return False
        share = float((last[::16, ::16] != image[::16, ::16]).mean())
        self.is_repeat = not share and np.array_equal(last, image)
        if not self.is_repeat:
            self._noisy_run = self._noisy_run + 1 if share > _NOISY_SHARE and not was_repeat else 0
            self._changed_at = seconds
            self._patience = _NOISY if self._noisy_run >= _NOISY_FRAMES else _DENOISED
        return seconds - self._changed_at > self._patience * self._stall_seconds
