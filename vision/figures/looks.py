"""How a figure is painted, whichever way it faces."""

import numpy as np

from tableumpire.calibration.sampling import Singles

# The middles of the bins of each tone. Brightness is coarse, as it changes with every turn and shadow.
_BINS = np.arange(30, 230, 28), np.arange(78, 220, 10), np.arange(70, 220, 12)


def look_of(tones: Singles, weights: Singles) -> Singles:
    """The root of a smooth histogram of (n, 3) tones, so that a dot product says how alike two are."""
    bright, red, green = (
        np.exp(-(((tones[:, n, None] - bins) / (bins[1] - bins[0])) ** 2)) for n, bins in enumerate(_BINS)
    )
    counts = (bright.T * weights) @ (red[:, :, None] * green[:, None]).reshape(
        len(tones), red.shape[1] * green.shape[1]
    )
    return np.asarray(np.sqrt(counts.ravel() / max(counts.sum(), 1e-9)), np.float32)
