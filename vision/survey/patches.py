"""Stretches of continuous surface in a relief, and the outlines of sets of cells."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.ground import Bools, Floats
from tableumpire.board.terrain import Outline, Terrain
from tableumpire.vision.survey.sweep import CELLS_PER_INCH, Relief

CELL_AREA = CELLS_PER_INCH**-2
# Neighbouring cells further apart in height than this lie on different things. It allows a slope of 55°.
_CLIFF_INCHES = 0.18
# A level surface measures the same to within this.
LEVEL_INCHES = 0.1
# As shares of `Relief.sure`: a surface is followed down to the first, and must somewhere reach the second.
_FAINT, _DISTINCT = 0.7, 1.2
# Where the table agrees this many times better, the match above it is a chance one.
_OUTSHONE = 4.0

# One thing on the table. A ruin has parts: its area first, then its walls and floor.
Feature = tuple[Terrain, ...]


@dataclass(frozen=True, eq=False)
class Patch:
    relief: Relief
    cells: Bools

    @cached_property
    def area(self) -> float:
        return float(self.cells.sum() * CELL_AREA)

    @cached_property
    def points(self) -> Floats:
        return centres(self.cells)

    @cached_property
    def heights(self) -> Floats:
        return np.asarray(self.relief.height[self.cells], float)

    @cached_property
    def level(self) -> float:
        """The lowest height that is common, since what stands on a top is higher than it."""
        tried = np.percentile(self.heights, np.arange(2, 100, 4))
        alike = np.abs(self.heights - tried[:, None]) < LEVEL_INCHES / 2
        counts = alike.sum(1)
        return float(np.median(self.heights[alike[np.argmax(counts > 0.6 * counts.max())]]))

    @cached_property
    def top(self) -> float:
        return float(np.percentile(self.heights, 90))

    @cached_property
    def hull(self) -> shapely.Polygon:
        corners = cv2.convexHull(self.points.astype(np.float32))[:, 0]
        return shapely.MultiPoint(corners.tolist()).convex_hull.buffer(0.5 / CELLS_PER_INCH, quad_segs=1)

    @cached_property
    def colour(self) -> Floats:
        return np.asarray(np.median(self.relief.top_colour[self.cells], 0), float)

    @property
    def is_green(self) -> bool:
        blue, green, red = self.colour
        return bool(green > 1.15 * max(blue, red))


def matched(relief: Relief) -> Bools:
    return np.asarray(relief.agreement > np.maximum(_FAINT * relief.sure, relief.table_agreement / _OUTSHONE))


def blank(relief: Relief) -> Bools:
    """Where nothing matches, at any height."""
    return np.asarray(~matched(relief) & (cv2.blur(relief.table_agreement, (3, 3)) < 0.6 * relief.sure), bool)


def patches_of(relief: Relief) -> list[Patch]:
    """Largest first."""
    found, height = matched(relief), relief.height
    # Cells and the links between them, on a grid twice as fine, so that a missing link parts two regions.
    linked = np.zeros(2 * np.array(found.shape) - 1, np.uint8)
    linked[::2, ::2] = found
    linked[1::2, ::2] = found[1:] & found[:-1] & (np.abs(np.diff(height, axis=0)) < _CLIFF_INCHES)
    linked[::2, 1::2] = found[:, 1:] & found[:, :-1] & (np.abs(np.diff(height, axis=1)) < _CLIFF_INCHES)
    labels = cv2.connectedComponents(linked, connectivity=4)[1][::2, ::2]
    sizes = np.bincount(labels.ravel())
    distinct = np.unique(labels[found & (relief.agreement > _DISTINCT * relief.sure)])
    return [Patch(relief, labels == n) for n in sorted(distinct, key=lambda n: -sizes[n]) if sizes[n] >= 6]


def centres(cells: Bools) -> Floats:
    """(n, 2) inches."""
    return np.asarray((np.argwhere(cells)[:, ::-1] + 0.5) / CELLS_PER_INCH)


def cells_in(shape: BaseGeometry, like: Bools) -> Bools:
    cells = np.zeros(like.shape, bool)
    if not shape.is_empty:
        left, near, right, far = np.maximum(np.multiply(shape.bounds, CELLS_PER_INCH), 0).astype(int)
        box = np.s_[near : far + 1, left : right + 1]
        y, x = (np.indices(cells[box].shape) + np.reshape([near, left], (2, 1, 1)) + 0.5) / CELLS_PER_INCH
        cells[box] = shapely.contains_xy(shape, x, y)
    return cells


def disc(inches: float) -> cv2.typing.MatLike:
    across = 2 * round(inches * CELLS_PER_INCH / 2) + 1
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (across, across))


def morphed(cells: Bools, operation: int, inches: float) -> Bools:
    """By a disc that wide."""
    x, y, width, depth = cv2.boundingRect(cells.view(np.uint8))
    reach = round(inches * CELLS_PER_INCH) + 1
    box = np.s_[max(y - reach, 0) : y + depth + reach, max(x - reach, 0) : x + width + reach]
    result = np.zeros_like(cells)
    result[box] = cv2.morphologyEx(cells[box].astype(np.uint8), operation, disc(inches))
    return result


def shapes_of(cells: Bools) -> list[shapely.Polygon]:
    """Round each region, holes and all, largest first."""
    contours, _ = cv2.findContours(cells.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    rings = [(np.vstack([each[:, 0], each[:1, 0]]) + 0.5) / CELLS_PER_INCH for each in contours]
    edges = [shapely.LineString(ring).buffer(0.51 / CELLS_PER_INCH, quad_segs=1) for ring in rings]
    return sorted((shapely.Polygon(edge.exterior) for edge in edges), key=lambda shape: -shape.area)


def largest(shape: BaseGeometry) -> shapely.Polygon:
    part: shapely.Polygon = max(shapely.get_parts(shape), key=shapely.area)
    return part


def rings_of(shape: BaseGeometry, tolerance: float = 0.15) -> list[Outline]:
    """The outline and holes of its largest part, with few enough corners to drag."""
    part = largest(shapely.set_precision(shapely.simplify(shape, tolerance), 0.01))
    rings = part.exterior, *part.interiors
    return [tuple((round(x, 2), round(y, 2)) for x, y in ring.coords[:-1]) for ring in rings]


def outline_of(shape: BaseGeometry, tolerance: float = 0.15) -> Outline:
    return rings_of(shape, tolerance)[0]
