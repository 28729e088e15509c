"""Text from QR codes, by ZBar and, where that is missing or finds nothing, by zxing-cpp."""

from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

import cv2
import numpy as np
import zxingcpp

from tableumpire.board.ground import Floats
from tableumpire.calibration.sampling import Pixels, Singles
from tableumpire.vision.qr.pattern import fixed_modules


class QrCode(NamedTuple):
    text: str
    corners_px: Floats  # (4, 2)


def text_in(seen: Singles) -> str | None:
    """What a code says, from the brightness of each of its modules and of one more all round."""
    for sharpening in (0.5, 1.5):
        drawing = _redrawn(levelled(seen, sharpening))
        texts = [code.text for code in by_zbar(drawing)]
        # ZBar guesses at the character set of anything but ASCII, and can take UTF-8 for Shift JIS.
        if not texts or not texts[0].isascii():
            texts = [code.text for code in by_zxing(drawing) if code.text] + texts
        if texts:
            return texts[0]
    return None


def levelled(seen: Singles, sharpening: float) -> Singles:
    """About 1 for white and -1 for black, whatever shadow lies across it."""
    sharp = seen + sharpening * (seen - cv2.GaussianBlur(seen, (0, 0), 0.8))
    around = np.ones((5, 5), np.uint8)
    white, black = (cv2.blur(each, (5, 5)) for each in (cv2.dilate(seen, around), cv2.erode(seen, around)))
    return np.asarray((2 * sharp - white - black) / (white - black + 1e-3), np.float32)


def _redrawn(modules: Singles) -> Pixels:
    """Crisp and whole: the decoders give up on a covered finder pattern, but can mend covered data."""
    fixed = fixed_modules(len(modules) - 2)
    white = np.pad(np.where(fixed == 0, modules, fixed) > 0, 3, constant_values=True)
    return np.asarray(255 * white.repeat(3, 0).repeat(3, 1), np.uint8)


@cache
def _zbar() -> ModuleType | None:
    try:
        from pyzbar import pyzbar
    except (ImportError, OSError):  # the system has no libzbar
        return None
    module: ModuleType = pyzbar
    return module


def by_zbar(grey: Pixels) -> list[QrCode]:
    """Its corners do not turn with the code."""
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
        if each.data and len(each.polygon) == 4
    ]


def by_zxing(grey: Pixels) -> list[QrCode]:
    """Corners run clockwise from the code's own top left. A code that is seen but not read has no text."""
    codes = []
    # Its type hints ask for a set of formats, though it takes a single one.
    only_qr: Any = zxingcpp.BarcodeFormat.QRCode
    for each in zxingcpp.read_barcodes(grey, only_qr, text_mode=zxingcpp.TextMode.Plain, return_errors=True):
        at = each.position
        corners = [
            (point.x, point.y) for point in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
        ]
        codes.append(QrCode(each.text if each.valid else "", np.array(corners, float)))
    return codes
