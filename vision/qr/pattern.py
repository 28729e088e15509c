"""What QR codes look like. A module is one of the small squares: 1 for white and -1 for black."""

from functools import cache, lru_cache

import numpy as np
import segno

from tableumpire.calibration.sampling import Singles

CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)  # from the top left, clockwise
_RINGS = np.abs(np.mgrid[-4:5, -4:5]).max(0)
# The square eye in three corners, with the white line round it.
FINDER = np.where((_RINGS == 2) | (_RINGS == 4), 1, -1).astype(np.float32)


@lru_cache(maxsize=2048)
def modules_of(text: str) -> Singles:
    """(n, n), as the kit prints it."""
    return 1 - 2 * np.array(segno.make_qr(text, encoding="utf-8").matrix, np.float32)


@cache
def fixed_modules(across: int) -> Singles:
    """(n + 2, n + 2): what all codes of that size share, with a module of margin; 0 where they differ."""
    fixed = np.pad(np.zeros((across, across), np.float32), 1, constant_values=1)
    fixed[7, 1:-1] = fixed[1:-1, 7] = np.where(np.arange(across) % 2, 1, -1)
    fixed[:9, :9] = fixed[:9, -9:] = fixed[-9:, :9] = FINDER
    return fixed


def correlation(rows: Singles, pattern: Singles) -> Singles:
    """Of each of (n, m) rows with an (m,) pattern; 0 where either is flat."""
    rows, pattern = rows - rows.mean(-1, keepdims=True), pattern - pattern.mean()
    return np.asarray(rows @ pattern / (np.linalg.norm(rows, axis=-1) * np.linalg.norm(pattern) + 1e-9))
