"""The one place that speaks to OpenCV's ArUco module, whose results changed shape between 4 and 5."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats

# Under about a pixel and a half a cell, no threshold separates the cells.
_LEAST_SIDE_PX = 9.0


class Tag(NamedTuple):
    code: int
    corners_px: Floats  # (4, 2): the black square's top left corner, then clockwise


@cache
def opencv_dictionary(name: str) -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, name))


def cells_across(dictionary: str) -> int:
    """The black square's side in cells, its border included."""
    return opencv_dictionary(dictionary).markerSize + 2


@cache
def tag_cells(dictionary: str, code: int) -> NDArray[np.bool_]:
    """(n, n), True for white, top row first, the black border included."""
    cells = np.asarray(opencv_dictionary(dictionary).generateImageMarker(code, cells_across(dictionary))) > 0
    cells.flags.writeable = False
    return cells


def detect_tags(
    image: NDArray[np.uint8],
    dictionary: str,
    side_px: tuple[float, float] | None = None,
    *,
    quick: bool = False,
) -> list[Tag]:
    """Tags whose side is between the least and the most of `side_px`; by default, of any readable size.

    `quick` thresholds once and leaves the corners on whole pixels.
    """
    least, most = side_px or (_LEAST_SIDE_PX, max(image.shape[:2]))
    settings = cv2.aruco.DetectorParameters()
    # OpenCV's limits are shares of the picture, so its defaults drop tags under 29 px at 4K. A square's
    # outline is counted in pixel steps, of which a diagonal one has 2.8 to the side.
    settings.minMarkerPerimeterRate = 2.8 * least / max(image.shape[:2])
    settings.maxMarkerPerimeterRate = 4.4 * most / max(image.shape[:2])
    settings.minDistanceToBorder = 1
    cell = least / cells_across(dictionary)
    if quick:
        settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = max(7, int(5 * cell) | 1)
        # A mat's texture grows with the light, and tracing it is most of the cost.
        settings.adaptiveThreshConstant = max(7.0, 0.12 * cv2.mean(image)[0])
    else:
        settings.adaptiveThreshWinSizeMin = first = max(5, int(2 * cell) | 1)
        settings.adaptiveThreshWinSizeStep = 2 * first
        settings.adaptiveThreshWinSizeMax = 5 * first
        settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    corners, ids, _ = cv2.aruco.ArucoDetector(opencv_dictionary(dictionary), settings).detectMarkers(image)
    # `ids` is (n, 1) in OpenCV 4 and (n,) in 5; with no tags it is None, or empty.
    codes: list[int] = [] if ids is None else np.asarray(ids, int).reshape(-1).tolist()
    return [
        Tag(code, np.asarray(quad, float).reshape(4, 2)) for code, quad in zip(codes, corners, strict=True)
    ]
