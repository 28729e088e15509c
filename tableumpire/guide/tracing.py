"""Terrain from finger strokes on the camera's top-down picture.

That picture is true at the table's surface. A roof is nearer the camera, so it appears larger and further
from the point below the camera than it is.
"""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.inputs.complaints import checked
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import Point
from tableumpire.board.terrain import Kind, Terrain
from tableumpire.guide.forces import Draft, change, free_name, named
from tableumpire.rules.scenarios.scenario import Data
from tableumpire.web.setup.edits import ChangeTerrain, Trace

Viewpoint = tuple[float, float, float]

# The top of these is what shows. The rest are traced round their base, on the table.
TRACED_ON_TOP: frozenset[Kind] = frozenset({"building", "wall", "hill", "hedge", "ruin", "impassable"})
_THICKNESS = {"hedge": 0.6, "trench": 1.25}
_WALL_INCHES = 0.3
# A finger wobbles by about this much.
_WOBBLE_INCHES = 0.12
_LEAST_SQUARE_INCHES = 0.05
# A scribble's crossings grow with the square of its bends.
_MOST_BENDS = 200


def trace(draft: Draft, edit: Trace) -> None:
    name = free_name(str(edit.keys.get("kind")), {each["name"] for each in draft["terrain"]}, numbered=True)
    feature: Data = {"name": name, **edit.keys}
    described = _described(feature)
    shape = _shape(edit.tool, edit.points, _THICKNESS.get(described.kind, _WALL_INCHES))
    rings = [list(ring.coords)[:-1] for ring in (shape.exterior, *shape.interiors)]
    _set_rings(feature, rings, _shrink(described, edit.viewpoint), edit.viewpoint)
    draft["terrain"].append(feature)


def change_terrain(draft: Draft, edit: ChangeTerrain) -> None:
    """With a new height, the outline is corrected again, so that it stays on the same top in the picture."""
    feature = named(draft["terrain"], edit.name)
    before = checked(Terrain, feature)
    change(feature, edit.keys)
    shrink = _shrink(_described(feature), edit.viewpoint)
    if edit.rings:
        _set_rings(feature, edit.rings, shrink, edit.viewpoint)
    elif (again := shrink / _shrink(before, edit.viewpoint)) != 1:
        _set_rings(feature, [before.outline, *before.holes], again, edit.viewpoint)


def _described(feature: Data) -> Terrain:
    """Its kind and height, checked, whatever its outline is to be."""
    return checked(Terrain, {**feature, "outline": [(0, 0), (1, 0), (0, 1)], "holes": []})


def _shrink(feature: Terrain, viewpoint: Viewpoint | None) -> float:
    if viewpoint is None or feature.kind not in TRACED_ON_TOP:
        return 1.0
    if feature.height > viewpoint[2] * 0.8:
        raise BadInput(f"At {feature.height:g}″ high it would nearly reach the camera. Check the height.")
    return 1 - feature.height / viewpoint[2]


def _set_rings(
    feature: Data, rings: Sequence[Sequence[Sequence[float]]], shrink: float, viewpoint: Viewpoint | None
) -> None:
    below = np.array(viewpoint[:2] if viewpoint else (0, 0))
    true = [(below + (np.reshape(ring, (-1, 2)) - below) * shrink).round(2).tolist() for ring in rings]
    feature["outline"], feature["holes"] = true[0], true[1:]


def _shape(tool: str, points: Sequence[Point], thickness: float) -> shapely.Polygon:
    whole: shapely.Geometry
    if tool == "rectangle":
        whole = shapely.LineString([points[0], points[-1]]).envelope
    elif tool == "wall":
        # A wall is straight unless the finger plainly turned a corner.
        line = _steadied(points, 4 * _WOBBLE_INCHES)
        whole = line.buffer(thickness / 2, cap_style="flat", join_style="mitre")
    else:
        # A finger seldom ends where it began, and often crosses its own start.
        ring = _steadied([*points, points[0]], _WOBBLE_INCHES)
        whole = shapely.union_all(shapely.get_parts(shapely.polygonize([shapely.node(ring)])))
    largest = max(shapely.get_parts(whole), key=lambda part: part.area, default=None)
    if not isinstance(largest, shapely.Polygon) or largest.area < _LEAST_SQUARE_INCHES:
        raise BadInput("That is too small to be terrain. Draw it larger, without lifting your finger.")
    return largest


def _steadied(points: Sequence[Point], wobble: float) -> BaseGeometry:
    line = shapely.LineString(points).simplify(wobble, preserve_topology=False)
    if shapely.get_num_coordinates(line) > _MOST_BENDS:
        raise BadInput("That stroke has too many bends. Draw once round the edge, or in several parts.")
    return line
