"""What a code on the table says."""

from collections.abc import Collection, Sequence

import numpy as np

from tableumpire.calibration.sampling import Singles
from tableumpire.vision.qr.decode import levelled, text_in
from tableumpire.vision.qr.pattern import correlation, fixed_modules, modules_of

# Error correction keeps codes far apart: none of TS-0 to TS-299 correlates with another by more than 0.57.
_LEAST_LIKENESS = 0.75
_CLEAR_LEAD = 0.15


def identify(seen: Singles, roster: Collection[str]) -> str | None:
    """`seen` is the light on each module, and on one more all round."""
    return text_in(seen) or _likest(seen, list(roster))


def likenesses(seen: Singles, texts: Sequence[str]) -> Singles:
    """The correlation with each text's code, where codes differ. It is 0 for a code of another size."""
    across = len(seen) - 2
    free = fixed_modules(across)[1:-1, 1:-1] == 0
    printed = np.stack(
        [
            each[free] if len(each) == across else np.zeros(free.sum(), np.float32)
            for each in map(modules_of, texts)
        ]
    )
    return correlation(printed, levelled(seen, 1.0)[1:-1, 1:-1][free].clip(-1, 1))


def _likest(seen: Singles, texts: Sequence[str]) -> str | None:
    """For a code too blurred to decode: the roster's text whose code it plainly is."""
    likeness = likenesses(seen, texts)
    second, best = np.sort([0, *likeness])[-2:]
    return texts[int(likeness.argmax())] if best > max(_LEAST_LIKENESS, second + _CLEAR_LEAD) else None
