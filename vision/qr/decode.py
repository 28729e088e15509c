"""Text from QR codes, by ZBar and, where that is missing or finds nothing, by zxing-cpp."""

from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import NamedTuple

import cv2
import numpy as np
import zxingcpp

from board.ground import Floats
from calibration.sampling import Pixels
from vision.qr.pattern import finder_likeness

# Enlarging a picture wider than this costs much and finds nothing new.
_WIDEST_ENLARGED = 2000


class QrCode(NamedTuple):
    text: str
    corners_px: Floats  # (4, 2): the code's own top left corner, then clockwise


def first_text(grey: Pixels) -> str | None:
    codes = _by_zbar(grey)
    # ZBar guesses at the character set of anything but ASCII, and can take UTF-8 for Shift JIS.
    if not codes or not codes[0].text.isascii():
        codes = _by_zxing(grey) or codes
    return codes[0].text if codes else None


def search(grey: Pixels) -> list[QrCode]:
    """Every code in a picture of which nothing is known."""
    for scale, version in _versions(grey):
        # Each reads codes that the other misses. zxing-cpp is first for its finer corners.
        turned = [QrCode(text, _from_top_left(version, corners)) for text, corners in _by_zbar(version)]
        if codes := _one_for_each_place(_by_zxing(version) + turned):
            return [QrCode(code.text, (code.corners_px + 0.5) / scale - 0.5) for code in codes]
    return []


def _versions(grey: Pixels) -> Iterator[tuple[float, Pixels]]:
    """The picture, then others in which small, blurred or grainy codes are easier to read."""
    yield 1, grey
    for scale in (2, 3, 1.5, 0.75, 0.5):
        if min(grey.shape) * scale >= 21 and max(grey.shape) * scale <= max(_WIDEST_ENLARGED, *grey.shape):
            method = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA
            resized = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=method)
            yield scale, np.asarray(resized, np.uint8)
            soft = cv2.GaussianBlur(resized, (0, 0), 2 * scale)
            yield scale, np.asarray(cv2.addWeighted(resized, 2.5, soft, -1.5, 0), np.uint8)


def _one_for_each_place(codes: list[QrCode]) -> list[QrCode]:
    kept: list[QrCode] = []
    for code in codes:
        middle = code.corners_px.mean(0).tolist()
        if all(
            cv2.pointPolygonTest(other.corners_px.astype(np.float32), middle, False) < 0 for other in kept
        ):
            kept.append(code)
    return kept


@cache
def _zbar() -> ModuleType | None:
    try:
        from pyzbar import pyzbar
    except (ImportError, OSError):  # the system has no libzbar
        return None
    module: ModuleType = pyzbar
    return module


def _by_zbar(grey: Pixels) -> list[QrCode]:
    zbar = _zbar()
    if zbar is None:
        return []
    try:
        found = zbar.decode(grey, symbols=[zbar.ZBarSymbol.QRCODE])
    except (zbar.PyZbarError, ValueError):
        return []
    return [
        QrCode(each.data.decode(errors="replace"), np.array(each.polygon, float))
        for each in found
        if len(each.polygon) == 4
    ]


def _from_top_left(grey: Pixels, corners: Floats) -> Floats:
    """ZBar's corners do not turn with the code. Its bottom right is the one with no finder pattern."""
    if cv2.contourArea(corners.astype(np.float32), oriented=True) < 0:
        corners = corners[::-1]
    return np.roll(corners, 2 - int(finder_likeness(grey, corners).argmin()), axis=0)


def _by_zxing(grey: Pixels) -> list[QrCode]:
    codes = []
    for each in zxingcpp.read_barcodes(
        grey, zxingcpp.BarcodeFormat.QRCode, text_mode=zxingcpp.TextMode.Plain
    ):
        at = each.position
        corners = [
            (point.x, point.y) for point in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
        ]
        codes.append(QrCode(each.text, np.array(corners, float)))
    return codes
