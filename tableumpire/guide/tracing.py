"""Terrain from finger strokes on the camera's top-down picture.

That picture is true at the table's surface. A roof is nearer the camera, so it appears larger and further
from the point below the camera than it is.
"""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from tableumpire.board.arrays import Floats
from tableumpire.board.groups import mapped
from tableumpire.board.inputs.complaints import checked
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import Point
from tableumpire.board.solids import rings_of
from tableumpire.board.terrain import ONLY_FOR, Kind, Terrain
from tableumpire.board.wording import say
from tableumpire.guide.forces import Draft, change, free_name
from tableumpire.rules.scenarios.scenario import Data
from tableumpire.web.setup.terrain_edits import ChangeTerrain, Tool, Trace, Viewpoint

# The top of these is what shows. The rest are traced round their base, on the table.
TRACED_ON_TOP: frozenset[Kind] = frozenset(
    {"building", "wall", "hill", "hedge", "ruin", "impassable", "floor"}
)
_THICKNESS = {"hedge": 0.6, "trench": 1.25}
_WALL_INCHES = 0.3
# A finger wobbles by about this much.
_WOBBLE_INCHES = 0.12
_LEAST_SQUARE_INCHES = 0.05
# A scribble's crossings grow with the square of its bends.
_MOST_BENDS = 200


def trace(draft: Draft, edit: Trace) -> None:
    name = free_name(str(edit.keys.get("kind")), {each["name"] for each in draft["terrain"]}, numbered=True)
    entry: Data = {"name": name, **edit.keys}
    described = _described(entry)
    shape = drawn_shape(edit.tool, edit.points, _THICKNESS.get(described.kind, _WALL_INCHES))
    set_rings(entry, rings_of(shape), shrink_of(described, edit.viewpoint), edit.viewpoint)
    draft["terrain"].append(entry)


def change_terrain(entry: Data, before: Terrain, edit: ChangeTerrain) -> None:
    """With a new height, the outline is corrected again, so that it stays on the same top in the picture."""
    change(entry, edit.keys)
    after = _described(entry)
    shrink = shrink_of(after, edit.viewpoint)
    if edit.rings:
        set_rings(entry, edit.rings, shrink, edit.viewpoint)
    elif (again := shrink / shrink_of(before, edit.viewpoint)) != 1:
        corrected = mapped(before, lambda points: scaled(points, again, edit.viewpoint))
        entry.update(corrected.model_dump(mode="json", include={"outline", "holes", "openings"}))
    if before.bottom is not None and "bottom" not in edit.keys:
        entry["bottom"] = max(0.0, round(before.bottom + after.height - before.height, 3))
    for key, kinds in ONLY_FOR.items():
        if after.kind not in kinds and key not in edit.keys:
            entry.pop(key, None)


def _described(entry: Data) -> Terrain:
    """Its kind and height, checked, whatever its shape is to be."""
    keys: dict[str, object] = {key: entry[key] for key in ("name", "kind", "height") if key in entry}
    return checked(Terrain, {**keys, "outline": [(0, 0), (1, 0), (0, 1)]})


def shrink_of(feature: Terrain, viewpoint: Viewpoint | None) -> float:
    """Its true size, as a share of how large it appears."""
    if viewpoint is None or feature.kind not in TRACED_ON_TOP:
        return 1.0
    if feature.height > viewpoint[2] * 0.8:
        form = "At {length} high it would nearly reach the camera. Check the height."
        raise BadInput(say("reaches-camera", form, feature.height))
    return 1 - feature.height / viewpoint[2]


def scaled(points: ArrayLike, shrink: float, viewpoint: Viewpoint | None) -> Floats:
    """About the point below the camera."""
    below = np.array(viewpoint[:2] if viewpoint else (0, 0))
    return np.asarray(below + (np.reshape(points, (-1, 2)) - below) * shrink).round(2)


def set_rings(
    entry: Data, rings: Sequence[ArrayLike], shrink: float = 1, viewpoint: Viewpoint | None = None
) -> None:
    outline, *holes = (scaled(ring, shrink, viewpoint).tolist() for ring in rings)
    entry["outline"], entry["holes"] = outline, holes


def drawn_shape(tool: Tool, points: Sequence[Point], thickness: float = _WALL_INCHES) -> shapely.Polygon:
    points = [*points, points[-1]]  # a tap is then a stroke of no length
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
