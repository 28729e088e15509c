"""What a code on the table says."""

from collections.abc import Collection

import numpy as np

from tableumpire.calibration.sampling import Singles
from tableumpire.vision.qr.decode import levelled, text_in
from tableumpire.vision.qr.pattern import correlation, fixed_modules, modules_of

# Error correction keeps codes far apart: none of TS-0 to TS-299 correlates with another by more than 0.57.
_LEAST_LIKENESS = 0.75
_CLEAR_LEAD = 0.15


def identify(seen: Singles, roster: Collection[str]) -> str | None:
    """`seen` is the light on each module, and on one more all round."""
    return text_in(seen) or _likest(levelled(seen, 1.0), roster)


def _likest(modules: Singles, roster: Collection[str]) -> str | None:
    """For a code too blurred to decode: the roster's text whose code it plainly is."""
    across = len(modules) - 2
    texts = [text for text in roster if len(modules_of(text)) == across]
    if not texts:
        return None
    free = fixed_modules(across)[1:-1, 1:-1] == 0
    printed = np.stack([modules_of(text)[free] for text in texts])
    likeness = correlation(printed, modules[1:-1, 1:-1][free].clip(-1, 1))
    second, best = np.sort([0, *likeness])[-2:]
    return texts[int(likeness.argmax())] if best > max(_LEAST_LIKENESS, second + _CLEAR_LEAD) else None
