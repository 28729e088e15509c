"""Tags and dice in any picture, with no table to say how large they are or where they may be."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.calibration.aruco import cells_across, detect_tags, tag_cells
from tableumpire.calibration.sampling import Pixels, grey
from tableumpire.vision import qr
from tableumpire.vision.dice import SeenDie, dice_in_photo
from tableumpire.vision.qr.pattern import CORNERS, correlation
from tableumpire.vision.readings import Image

# A picture wider than this has pixels enough as it is.
_WIDEST_ENLARGED = 2000
_PX_PER_CELL = 6
# Correlation with the printed tag. Pips can spell a code of 4×4 cells, but being round they do not fill them.
_LEAST_LIKENESS = 0.45
_LEAST_LIKENESS_4X4 = 0.7


class SeenTag(NamedTuple):
    code: int | str  # an ArUco id, or a QR code's text
    corners_px: Floats  # (4, 2): its own top left corner, then clockwise


class Inspection(NamedTuple):
    tags: list[SeenTag]
    dice: list[SeenDie]


def inspect(image: Image, dictionary: str, die_px: float | None = None, all_dice: bool = False) -> Inspection:
    """`die_px` is about how many pixels wide a die is. Dice are the red and green ones, unless `all_dice`."""
    picture = grey(image)
    tags: list[SeenTag] = []
    for tag in (*(SeenTag(*code) for code in qr.search(picture)), *_aruco_tags(picture, dictionary)):
        if not any(_covers(other, *tag.corners_px.mean(0)) for other in tags):
            tags.append(tag)
    tags.sort(key=lambda tag: (isinstance(tag.code, str), tag.code))
    dice = dice_in_photo(image, die_px, all_dice)
    dice.sort(key=lambda die: (die.colour != "red", die.colour, die.value or 7))
    return Inspection(tags, dice)


def _covers(tag: SeenTag, x: float, y: float) -> bool:
    return cv2.pointPolygonTest(tag.corners_px.astype(np.float32), (x, y), False) >= 0


def _aruco_tags(picture: Pixels, dictionary: str) -> list[SeenTag]:
    """Sought at three sizes, for small tags and blurred ones. Of a tag's finds, the best comes first."""
    found = []
    for scale in (1, 2, 0.5):
        if min(picture.shape) < 16 or (scale > 1 and max(picture.shape) > _WIDEST_ENLARGED):
            continue
        method = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA
        resized = np.asarray(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=method), np.uint8)
        found += [
            SeenTag(code, (corners + 0.5) / scale - 0.5) for code, corners in detect_tags(resized, dictionary)
        ]
    least = _LEAST_LIKENESS_4X4 if cells_across(dictionary) == 6 else _LEAST_LIKENESS
    rated = [(_likeness(picture, tag.corners_px, tag_cells(dictionary, int(tag.code))), tag) for tag in found]
    return [tag for likeness, tag in sorted(rated, key=lambda each: -each[0]) if likeness > least]


def _likeness(picture: Pixels, corners_px: Floats, cells: NDArray[np.bool_]) -> float:
    side = len(cells) * _PX_PER_CELL
    warp = cv2.getPerspectiveTransform(corners_px.astype(np.float32), CORNERS * side - 0.5)
    seen = cv2.warpPerspective(picture, warp, (side, side)).astype(np.float32)
    printed = cells.astype(np.float32).repeat(_PX_PER_CELL, 0).repeat(_PX_PER_CELL, 1)
    # The outermost pixels are blurred with the margin.
    return float(correlation(seen[2:-2, 2:-2].ravel(), printed[2:-2, 2:-2].ravel()))
