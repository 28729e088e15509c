"""QR codes in a picture of which nothing is known."""

from collections.abc import Iterator

import cv2
import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.calibration.sampling import Pixels, Singles, sample
from tableumpire.vision.qr.decode import QrCode, by_zbar, by_zxing, text_in
from tableumpire.vision.qr.pattern import CORNERS, FINDER, correlation

# Enlarging a picture beyond this costs much and finds nothing new.
_WIDEST_ENLARGED = 4000
# Modules across, from version 1 to version 40.
_SIZES = range(21, 178, 4)
# A creased code is flattened at this many samples to a module, with this many modules round it.
_FINE, _RIM = 5, 3


def search(grey: Pixels) -> list[QrCode]:
    """The corners run clockwise from each code's own top left."""
    for scale, version in _versions(grey):
        seen = by_zxing(version)
        # Each reads codes that the other misses. zxing-cpp is first for its finer corners.
        codes = [code for code in seen if code.text]
        codes += [QrCode(text, _from_top_left(version, corners)) for text, corners in by_zbar(version)]
        for _, corners in seen:
            if not _is_among(corners, codes) and (text := _creased_text(version, corners)):
                codes.append(QrCode(text, corners))
        if codes:
            firsts = [code for n, code in enumerate(codes) if not _is_among(code.corners_px, codes[:n])]
            return [QrCode(text, (corners + 0.5) / scale - 0.5) for text, corners in firsts]
    return []


def _versions(grey: Pixels) -> Iterator[tuple[float, Pixels]]:
    """The picture, then others in which small, blurred or grainy codes are easier to read."""
    yield 1, grey
    for scale in (2, 0.5):
        if min(grey.shape) * scale >= _SIZES[0] and (
            scale < 1 or max(grey.shape) * scale <= _WIDEST_ENLARGED
        ):
            method = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA
            resized = np.asarray(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=method), np.uint8)
            yield scale, resized
            soft = cv2.GaussianBlur(resized, (0, 0), 2 * scale)
            yield scale, np.asarray(cv2.addWeighted(resized, 2.5, soft, -1.5, 0), np.uint8)


def _is_among(corners: Floats, codes: list[QrCode]) -> bool:
    middle = corners.mean(0).tolist()
    return any(cv2.pointPolygonTest(code.corners_px.astype(np.float32), middle, False) >= 0 for code in codes)


def _look(grey: Pixels, corners: Floats, places: Floats) -> Singles:
    """The picture at (n, m, 2) places, which run from 0 to 1 across the code."""
    pixel_from_code = cv2.getPerspectiveTransform(CORNERS, corners.astype(np.float32))
    return sample(grey, np.asarray(cv2.perspectiveTransform(places, pixel_from_code), float)).astype(
        np.float32
    )


def _finder_likeness(grey: Pixels, corners: Floats, across: int) -> Singles:
    """(4,): how like a finder pattern each corner is, if the code has that many modules across."""
    modules = np.indices((7, 7)).reshape(2, -1).T + 0.5
    seen = _look(grey, corners, np.abs(CORNERS[:, None] - modules / across))
    return correlation(seen, FINDER[1:-1, 1:-1].ravel())


def _likely_sizes(grey: Pixels, corners: Floats) -> list[int]:
    return sorted(_SIZES, key=lambda across: -np.sort(_finder_likeness(grey, corners, across))[1:].sum())


def _from_top_left(grey: Pixels, corners: Floats) -> Floats:
    """The bottom right corner is the one with no finder pattern."""
    if cv2.contourArea(corners.astype(np.float32), oriented=True) < 0:
        corners = corners[::-1]
    likeness = _finder_likeness(grey, corners, _likely_sizes(grey, corners)[0])
    return np.roll(corners, 2 - int(likeness.argmin()), axis=0)


def _creased_text(grey: Pixels, corners: Floats) -> str | None:
    """The decoders expect a flat code. On bent paper the grid of modules is followed by its edges."""
    for across in _likely_sizes(grey, corners)[:3]:
        steps = (np.arange((across + 2 * _RIM) * _FINE) + 0.5) / _FINE - _RIM
        flat = _look(grey, corners, np.stack(np.meshgrid(steps, steps), -1) / across)
        middles = slice(_FINE * (_RIM - 1) + _FINE // 2, -_FINE * (_RIM - 1), _FINE)
        places = np.stack(np.meshgrid(steps[middles], steps[middles]), -1)
        for reach in (2.0, 1.3, 3.0):
            drifts = np.stack([_drift(flat, steps, reach), _drift(flat.T, steps, reach).T], -1)
            if text := text_in(_look(grey, corners, (places + drifts[middles, middles]) / across)):
                return text
    return None


def _drift(flat: Singles, steps: Floats, reach: float) -> Floats:
    """How far the upright edges lie from whole numbers of modules, averaged over `reach` modules."""
    edges = np.gradient(flat, axis=1) ** 2
    cos, sin = (
        cv2.GaussianBlur(edges * wave(2 * np.pi * steps), (0, 0), reach * _FINE) for wave in (np.cos, np.sin)
    )
    drift = np.arctan2(sin, cos) / (2 * np.pi)
    # Whole modules of drift are counted outwards from the top left finder pattern, where there is none.
    start = (_RIM + 3) * _FINE
    down = np.unwrap(drift[:, start], period=1)
    drift = np.unwrap(drift, period=1)
    return np.asarray(drift + (down - np.round(down[start]) - drift[:, start])[:, None], float)
