"""Ruins: an upper floor, and walls that rise past it along its edges."""

import cv2
import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from tableumpire.board.ground import Floats
from tableumpire.board.terrain import Terrain
from tableumpire.vision.survey.patches import (
    LEVEL_INCHES,
    Feature,
    Patch,
    cells_in,
    centres,
    matched,
    morphed,
    outline_of,
    shapes_of,
)

_LEAST_FLOOR_AREA, _LOWEST_FLOOR = 2.0, 1.5
# A roof's parapet rises less than this.
_PARAPET_INCHES = 0.7
_HALF_WALL_INCHES, _THICKEST_INCHES = 0.12, 1.25
# A wall's top is seen along at least this much of a line, which no figure's head is.
_LEAST_WALL_INCHES = 1.4
_ON_THE_LINE_INCHES, _BESIDE_INCHES = 0.22, 0.6


def ruin_of(floor: Patch) -> Feature:
    """The area, then its walls and its floor; or nothing. Windows and doors are left to the player."""
    if not _may_be_a_floor(floor):
        return ()
    relief = floor.relief
    higher = matched(relief) & (relief.height > floor.level + _PARAPET_INCHES)
    # A taller neighbour's roof is wide. A wall's top is thin, and is followed as far as it goes.
    higher &= ~morphed(morphed(higher, cv2.MORPH_OPEN, _THICKEST_INCHES), cv2.MORPH_DILATE, 0.5)
    labels = np.asarray(cv2.connectedComponents(higher.astype(np.uint8))[1], int)
    tops = np.isin(labels, labels[higher & morphed(floor.cells, cv2.MORPH_DILATE, 2)])
    walls = _walls(centres(tops), np.asarray(relief.height[tops], float), floor)
    if not walls:
        return ()
    seen = shapes_of(morphed(floor.cells, cv2.MORPH_CLOSE, 2))[0]
    whole = shapely.union_all([seen, *(wall.shape for wall in walls)])
    # The floor runs on to the walls, where they hide it.
    deck = (whole & _squared(seen.buffer(1), walls[0])).convex_hull.buffer(-_HALF_WALL_INCHES)
    height = max(wall.height for wall in walls)
    area = Terrain(name="ruin", kind="ruin", height=height, outline=outline_of(_squared(whole, walls[0])))
    return (
        area,
        *walls,
        Terrain(name="floor", kind="floor", height=round(floor.level, 2), outline=outline_of(deck, 0.3)),
    )


def _may_be_a_floor(top: Patch) -> bool:
    """Sentries on a roof, or a taller wall next door, must not make a ruin of a solid building."""
    if top.area < _LEAST_FLOOR_AREA or top.level < _LOWEST_FLOOR or top.is_green:
        return False
    under = top.relief.table_agreement[cells_in(top.hull.buffer(-0.4), top.cells)]
    is_open_below = np.sum(under > top.relief.sure) > 0.1 * under.size
    # On felt nothing shows below either, but a floor is broken, or hidden along its walls.
    is_ragged = 0.45 < top.area / top.hull.minimum_rotated_rectangle.area < 0.75
    return bool(
        (is_open_below or is_ragged) and np.mean(np.abs(top.heights - top.level) < LEVEL_INCHES) > 0.5
    )


def _walls(points: Floats, heights: Floats, floor: Patch) -> list[Terrain]:
    walls: list[Terrain] = []
    while len(points) > 10 and len(walls) < 4:
        normal, offset = _likeliest_line(points, floor.points)
        on, along = np.abs(points @ normal - offset) < _ON_THE_LINE_INCHES, np.array([-normal[1], normal[0]])
        if len(np.unique(np.round(points[on] @ along * 4))) / 4 < _LEAST_WALL_INCHES:
            break
        beside = floor.points[np.abs(floor.points @ normal - offset) < _BESIDE_INCHES]
        reach = np.concatenate([points[on], beside]) @ along
        line = shapely.LineString(offset * normal + np.outer([reach.min(), reach.max()], along))
        outline = outline_of(line.buffer(_HALF_WALL_INCHES, cap_style="flat"), 0)
        walls.append(
            Terrain(
                name="wall", kind="wall", height=round(np.percentile(heights[on], 70), 2), outline=outline
            )
        )
        rest = np.abs(points @ normal - offset) > 3 * _ON_THE_LINE_INCHES
        points, heights = points[rest], heights[rest]
    return walls


def _likeliest_line(points: Floats, floor: Floats) -> tuple[Floats, float]:
    """A Hough transform. A line through the floor's middle joins figures that stand on it, and is no wall."""
    angles = np.radians(np.arange(0, 180, 1.5))
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    offsets, of_floor = normals @ points.T, normals @ floor.T
    tried = offsets[:, :: -(-len(points) // 100)]
    votes = np.maximum(1 - ((tried[..., None] - offsets[:, None]) / _ON_THE_LINE_INCHES) ** 2, 0).sum(-1)
    first, last = np.percentile(of_floor, [12, 88], axis=1)[..., None]
    angle, point = np.unravel_index(np.argmax(votes * ((tried < first) | (tried > last))), votes.shape)
    return normals[angle], float(tried[angle, point])


def _squared(shape: BaseGeometry, wall: Terrain) -> BaseGeometry:
    """The rectangle round it that is square to the wall."""
    sides = np.diff(wall.outline[:3], axis=0)
    x, y = max(sides, key=np.linalg.norm)
    angle = float(np.degrees(np.arctan2(y, x)))
    box: BaseGeometry = affinity.rotate(affinity.rotate(shape, -angle, (0, 0)).envelope, angle, (0, 0))
    return box
