"""The kit as a printer would give it, and its lens sheet as a known camera would see it."""

from functools import cache

import cv2
import numpy as np
import pypdfium2

from tableumpire.board.table import Table
from tableumpire.calibration.kit import kit_pdf
from tableumpire.calibration.lens import Lens

LENS = Lens(
    np.array([[700.0, 0, 484], [0, 700, 266], [0, 0, 1]]), np.array([-0.15, 0.05, 0, 0, 0]), (960, 540)
)
_PX_PER_MM = 3


def rasterised(pdf, px_per_mm):
    """Each page in grey, and the exact pixels to a millimetre across and down."""
    for page in pypdfium2.PdfDocument(pdf):
        image = page.render(scale=px_per_mm * 25.4 / 72, grayscale=True).to_numpy().squeeze().copy()
        yield image, np.divide(image.shape[::-1], page.get_size()) * 72 / 25.4


@cache
def _sheet():
    *_, (image, _) = rasterised(kit_pdf("Test", Table(width=36, depth=36), []), _PX_PER_MM)
    return cv2.GaussianBlur(image, (0, 0), 1)


@cache
def _rays():
    pixels = np.mgrid[:960, :540].T.reshape(-1, 1, 2).astype(float)
    return cv2.undistortPoints(pixels, LENS.matrix, LENS.distortion).reshape(540, 960, 2)


def sheet_seen(x_mm, y_mm, turn, distance_mm=480):
    """`turn` is a rotation vector."""
    sheet, rotation = _sheet(), cv2.Rodrigues(np.array(turn, float))[0]
    ray_from_sheet = np.column_stack([rotation[:, :2] / _PX_PER_MM, (x_mm, y_mm, distance_mm)])
    on_sheet = cv2.perspectiveTransform(_rays(), np.linalg.inv(ray_from_sheet)) + np.divide(
        sheet.shape[::-1], 2
    )
    grey = cv2.remap(sheet, on_sheet.astype(np.float32), None, cv2.INTER_LINEAR, borderValue=110)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)


@cache
def waved_sheet():
    """Twelve views, all over the picture and tilted every way."""
    places = [(x, y) for y in (-85, 0, 85) for x in (-220, -75, 75, 220)]
    return [
        sheet_seen(x, y, (0.4 * np.cos(2 * n), 0.4 * np.sin(2 * n), 0.1 * (n % 3 - 1)))
        for n, (x, y) in enumerate(places)
    ]
