"""Tabs for figures to stand on, and tags for roofs."""

from collections.abc import Sequence

import numpy as np
import segno
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.pieces import Piece
from tableumpire.calibration.aruco import tag_cells
from tableumpire.calibration.kit.paper import DARK, Pages, Spot

_GAP_MM = 5.0
# The cut line keeps this far outside the tag's margin.
_CLEAR_MM = 0.3
# A tab need only reach under a large base, not cover it.
_MOST_BASE_MM = 130.0
_ROOF_LABEL_MM = 5.5
_HOW = {
    "tab": (
        "Tabs",
        "Cut along the grey line, leaving all the white round the tag. Stick each base on its outline with "
        "putty, facing the arrow, so that the tag sticks out behind.",
    ),
    "top": (
        "Roof tags",
        "Cut along the grey line. Lay each flat on its model, with the black square over the middle and the "
        "arrow to the front.",
    ),
}


def draw_tabs(pages: Pages, dictionary: str, pieces: Sequence[Piece]) -> None:
    """In rows, side by side as the roster lists them. Roof tags follow the tabs."""
    top = bottom = 0.0
    for mount, (heading, how) in _HOW.items():
        x = None
        for piece in (piece for piece in pieces if piece.code is not None and piece.mount == mount):
            left, low, right, high = _outline(piece).bounds
            if right - left > pages.right - pages.left or high - low > pages.top - pages.bottom - 12:
                raise BadInput(
                    f'piece "{piece.name}": its {piece.tag_mm:g} mm tag is too large for the page.'
                )
            starts = x is None
            if x is None or x + right - left > pages.right:
                x, top = pages.left, bottom - _GAP_MM
            if starts and top - 20 - (high - low) >= pages.bottom:
                pages.text((x, top - 7), heading, 5, bold=True)
                top = bottom = pages.paragraphs((x, top - 9), pages.right - x, [how], 3) - 1
            elif starts or top - (high - low) < pages.bottom:
                pages.begin(heading)
                x = pages.left
                top = bottom = pages.paragraphs((x, pages.top + 3), pages.right - x, [how], 3) - 1
            _draw(pages, (x - left, top - high), dictionary, piece)
            x, bottom = x + right - left + _GAP_MM, min(bottom, top - (high - low))


def _pattern(dictionary: str, piece: Piece) -> NDArray[np.bool_]:
    if piece.aruco is not None:
        return tag_cells(dictionary, piece.aruco)
    # `make` might give a Micro QR, which few readers know.
    return ~np.array(segno.make_qr(str(piece.qr), encoding="utf-8").matrix, bool)


def _margin(piece: Piece) -> shapely.Polygon:
    """This and the other shapes are in millimetres from the tag's centre, with the front up."""
    half = piece.tag_mm * (1 / 2 + 1 / 6) + _CLEAR_MM
    return shapely.box(-half, -half, half, half)


def _base(piece: Piece) -> BaseGeometry:
    width, length = (side * MM_PER_INCH for side in piece.base)
    ahead = piece.tag_behind * MM_PER_INCH
    if piece.is_round:
        whole = shapely.Point(0, ahead).buffer(width / 2, quad_segs=24)
    else:
        whole = shapely.box(-width / 2, ahead - length / 2, width / 2, ahead + length / 2)
    return whole & shapely.box(-_MOST_BASE_MM / 2, 0, _MOST_BASE_MM / 2, ahead - length / 2 + _MOST_BASE_MM)


def _outline(piece: Piece) -> BaseGeometry:
    if piece.mount == "top":
        left, low, right, high = _margin(piece).bounds
        return shapely.box(left, low, right, high + _ROOF_LABEL_MM)
    base = _base(piece)
    neck = min(base.bounds[2], _margin(piece).bounds[2])
    return shapely.union_all([_margin(piece), base, shapely.box(-neck, 0, neck, base.centroid.y)])


def _draw(pages: Pages, centre: Spot, dictionary: str, piece: Piece) -> None:
    x, y = centre
    pattern = _pattern(dictionary, piece)
    pages.cells(centre, piece.tag_mm / len(pattern), pattern)
    pages.line(shapely.get_coordinates(_outline(piece)) + centre)
    if piece.mount == "top":
        _, _, half, _ = _margin(piece).bounds
        pages.arrow((x, y + half + 5), 1.8, DARK)
        pages.text((x, y + half + 0.7), piece.name, 2.6, DARK, align=0.5, bold=True, most=2 * half - 1)
        pages.text((x + half - 0.5, y + half + 3.4), f"tag {piece.code}", 1.7, DARK, align=1, most=half - 2)
        return
    base = _base(piece)
    _, rear, half, front = base.bounds
    pages.line(shapely.get_coordinates(base) + centre, DARK, dashed=True)
    size = min(half / 4, (front - rear) / 8, 5)
    middle = y + (rear + front) / 2
    pages.arrow((x, y + front - size / 2), size, DARK)
    pages.text((x, middle), piece.name, size, align=0.5, bold=True, most=1.8 * half)
    pages.text((x, middle - 1.15 * size), piece.side, 0.75 * size, DARK, align=0.5, most=1.6 * half)
    pages.text((x, middle - 2.15 * size), f"tag {piece.code}", 0.75 * size, DARK, align=0.5, most=1.3 * half)
