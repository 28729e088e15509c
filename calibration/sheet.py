"""Finding a calibration sheet in a picture: the kit's ChArUco sheet, any other, or a chessboard."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.calibration.aruco import Tag, detect_tags, opencv_dictionary

Grey = NDArray[np.uint8]

# Fewer corners than this say too little about the lens.
_LEAST_CORNERS = 8
# Sheets are found in a copy no wider than this, and their corners then placed on the picture itself.
_SEARCH_PX = 1920


@dataclass(frozen=True)
class Charuco:
    columns: int
    rows: int
    marker: float  # a marker's side, as a share of a square's
    dictionary: str
    first_id: int = 0
    white_corner: bool = False  # OpenCV before 4.6 began a sheet of even rows with a white square

    def marker_squares(self) -> list[tuple[int, int]]:
        """Column and row from the top left, in the order of the markers' ids."""
        squares = ((column, row) for row in range(self.rows) for column in range(self.columns))
        return [(column, row) for column, row in squares if (column + row) % 2 != self.white_corner]


# Odd rows look the same to every OpenCV. The ids are far from any that an anchor card or a piece has.
KIT_SHEET = Charuco(columns=7, rows=9, marker=0.7, dictionary="DICT_5X5_1000", first_id=960)
KIT_SQUARE_MM = 25.0


@dataclass(frozen=True, eq=False)
class SheetCorners:
    """One sight of a sheet."""

    on_sheet: Floats  # (n, 2), in squares
    corners_px: Floats  # (n, 2)


def find_kit_sheet(image: NDArray[np.uint8]) -> SheetCorners | None:
    return _find_charuco(*_greys(image), KIT_SHEET)


def find_any_charuco(image: NDArray[np.uint8]) -> SheetCorners | None:
    """The kit's sheet, or another maker's, whose layout is worked out from where its markers lie."""
    if view := find_kit_sheet(image):
        return view
    grey, small = _greys(image)
    found = {name: detect_tags(small, name) for name in (f"DICT_{n}X{n}_1000" for n in (4, 5, 6, 7))}
    dictionary = max(found, key=lambda name: len(found[name]))
    sheet = _layout(found[dictionary], dictionary)
    return _find_charuco(grey, small, sheet) if sheet else None


def find_chessboard(image: NDArray[np.uint8], inner_corners: tuple[int, int]) -> SheetCorners | None:
    grey, small = _greys(image)
    found, corners = cv2.findChessboardCornersSB(small, inner_corners, flags=cv2.CALIB_CB_NORMALIZE_IMAGE)
    if not found:
        flags = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_FAST_CHECK
        found, corners = cv2.findChessboardCorners(small, inner_corners, flags=flags)
    if not found:
        return None
    grid = np.mgrid[: inner_corners[0], : inner_corners[1]].T.reshape(-1, 2).astype(float)
    return _refined(grey, small, SheetCorners(grid, np.asarray(corners, float).reshape(-1, 2)), reach=0.25)


def _greys(image: NDArray[np.uint8]) -> tuple[Grey, Grey]:
    grey = np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else image, np.uint8)
    scale = min(1, _SEARCH_PX / max(grey.shape))
    size = [max(16, round(side * scale)) for side in grey.shape[::-1]]
    return grey, np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), np.uint8)


@cache
def _opencv_board(sheet: Charuco) -> cv2.aruco.CharucoBoard:
    ids = np.arange(len(sheet.marker_squares()), dtype=np.int32) + sheet.first_id
    dictionary = opencv_dictionary(sheet.dictionary)
    board = cv2.aruco.CharucoBoard((sheet.columns, sheet.rows), 1.0, sheet.marker, dictionary, ids)
    board.setLegacyPattern(sheet.white_corner)
    return board


def _find_charuco(grey: Grey, small: Grey, sheet: Charuco) -> SheetCorners | None:
    corners, ids, _, _ = cv2.aruco.CharucoDetector(_opencv_board(sheet)).detectBoard(small)
    if ids is None or np.size(ids) < _LEAST_CORNERS:
        return None
    rows, columns = np.divmod(np.reshape(ids, -1), sheet.columns - 1)
    on_sheet = np.column_stack([columns, rows]).astype(float)
    # Corners that lie almost all in one line do not fix the sheet's plane.
    if np.linalg.eigvalsh(np.cov(on_sheet.T))[0] < 0.2:
        return None
    view = SheetCorners(on_sheet, np.asarray(corners, float).reshape(-1, 2))
    return view if small.shape == grey.shape else _refined(grey, small, view, reach=(1 - sheet.marker) / 2.5)


def _layout(tags: list[Tag], dictionary: str) -> Charuco | None:
    """The sheet whose markers, numbered from 0, fall where these were seen."""
    if len(tags) < 6:
        return None
    codes = [tag.code for tag in tags]
    corners = np.array([tag.corners_px for tag in tags])
    side_px = float(np.median(np.linalg.norm(corners[:, 0] - corners[:, 1], axis=1)))
    best, most = None, 0.8 * len(tags)
    for columns, white_corner in ((n, white) for n in range(3, 25) for white in (False, True)):
        # Even rows, for the old pattern's sake, and enough of them for the highest id.
        rows = 2 * (max(codes) // columns + 1)
        squares = np.array(Charuco(columns, rows, 0, dictionary, 0, white_corner).marker_squares(), float)
        pixel_from_sheet, fits = cv2.findHomography(squares[codes], corners.mean(1), cv2.RANSAC, side_px / 2)
        if pixel_from_sheet is None or np.sum(fits) <= most or abs(np.linalg.det(pixel_from_sheet)) < 1e-6:
            continue
        flat = cv2.perspectiveTransform(corners, np.linalg.inv(pixel_from_sheet))
        across, down = np.median(flat[:, 1] - flat[:, 0], axis=0), np.median(flat[:, 3] - flat[:, 0], axis=0)
        # A wrong count of columns can fit the centres too, but it shears the markers.
        if 0.3 < across[0] < 0.95 and np.allclose([*across, *down], [across[0], 0, 0, across[0]], atol=0.08):
            marker = round(float(across[0]), 2)
            best, most = Charuco(columns, rows, marker, dictionary, 0, white_corner), float(np.sum(fits))
    return best if best and len(best.marker_squares()) <= 1000 else None


def _refined(grey: Grey, small: Grey, view: SheetCorners, reach: float) -> SheetCorners:
    """`reach` is how far from a corner, in squares, nothing but the chequer is printed."""
    corners = (view.corners_px + 0.5) * np.divide(grey.shape, small.shape)[::-1] - 0.5
    gaps = np.linalg.norm(corners[:, None] - corners, axis=2) + np.diag(np.full(len(corners), np.inf))
    window = max(2, min(round(reach * gaps.min()), 20))
    corners = np.clip(corners, 0, np.array(grey.shape[::-1]) - 1).astype(np.float32).reshape(-1, 1, 2)
    stop = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 40, 0.005)
    exact = cv2.cornerSubPix(grey, corners, (window, window), (-1, -1), stop)
    return SheetCorners(view.on_sheet, np.asarray(exact, float).reshape(-1, 2))
