"""Parts drawn with a finger on a feature that is already there: a hill's foot, holes, windows and doors."""

import numpy as np
import shapely

from tableumpire.board.ground import Board, Floats
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.solids import polygons_of, rings_of
from tableumpire.board.terrain import Terrain
from tableumpire.board.wording import say
from tableumpire.guide.tracing import drawn_shape, scaled, set_rings, shrink_of
from tableumpire.rules.scenarios.scenario import Data
from tableumpire.web.setup.terrain_edits import CarveTerrain

# Width, and bottom and top above the floor: they suit a figure of the usual size.
_USUAL = {"window": (1.0, 0.6, 1.5), "door": (1.5, 0.0, 1.75)}
# A shorter stroke is a tap.
_LEAST_WIDTH = 0.5
_FINGER_INCHES = 1.0


def carve(entry: Data, feature: Terrain, board: Board, edit: CarveTerrain) -> None:
    shrink = shrink_of(feature, edit.viewpoint)
    if edit.part == "foot":
        _add_foot(entry, feature, shrink, edit)
        return
    points = scaled(edit.points, shrink, edit.viewpoint)
    if edit.part == "hole":
        left = polygons_of(feature.shape - drawn_shape(edit.tool, points.tolist()))
        if len(left) != 1 or left[0].equals(feature.shape):
            raise BadInput(f"Draw the hole on {feature.name}, and leave the rest of it in one piece.")
        set_rings(entry, rings_of(left[0]))
    else:
        openings = [each.model_dump(mode="json") for each in feature.openings]
        entry["openings"] = [*openings, _opening(feature, board, points, edit)]


def _add_foot(entry: Data, hill: Terrain, shrink: float, edit: CarveTerrain) -> None:
    ring = drawn_shape(edit.tool, edit.points).exterior.coords[:-1]
    if shapely.Polygon(ring).area >= hill.shape.area:
        entry["foot"] = scaled(ring, 1, None).tolist()
    else:
        # What he traced first was the foot, and this is the top.
        entry["foot"] = scaled(hill.outline, 1 / shrink, edit.viewpoint).tolist()
        set_rings(entry, [ring], shrink, edit.viewpoint)


def _opening(wall: Terrain, board: Board, points: Floats, edit: CarveTerrain) -> Data:
    width, bottom, top = _USUAL[edit.part]
    if (drawn := float(np.hypot(*(points[-1] - points[0])))) >= _LEAST_WIDTH:
        width = drawn
    x, y = _middle_of_wall(wall, (points[0] + points[-1]) / 2, width)
    floor = edit.storey or float(board.tops(frozenset({"hill"}), x, y))
    if floor + bottom >= wall.height:
        form = "At {length} high, {text} is too low for a {text} there. Check its height."
        raise BadInput(say("too-low-for-opening", form, wall.height, wall.name, edit.part))
    heights = {"bottom": round(floor + bottom, 2), "top": round(min(floor + top, wall.height), 2)}
    return {"at": [round(x, 2), round(y, 2)], "width": round(width, 2), **heights}


def _middle_of_wall(wall: Terrain, point: Floats, width: float) -> tuple[float, float]:
    """Half way through it, at the face nearest to that point."""
    finger = shapely.Point(point)
    if wall.shape.distance(finger) > _FINGER_INCHES:
        raise BadInput(f"That is not on {wall.name}. Tap it, or drag along it, where the opening is.")
    face = min((wall.shape.exterior, *wall.shape.interiors), key=finger.distance)
    along = face.project(finger)
    before, at, after = (
        complex(*face.interpolate((along + d) % face.length).coords[0]) for d in (-0.01, 0, 0.01)
    )
    across = (after - before) * 1j * width / max(abs(after - before), 1e-9)
    cut = shapely.LineString([(end.real, end.imag) for end in (at - across, at + across)]) & wall.shape
    through = min(shapely.get_parts(cut), key=shapely.Point(at.real, at.imag).distance)
    if through.is_empty or through.length > 0.9 * width:
        raise BadInput(
            f"{wall.name} is too thick there. Draw a wider opening, or first hollow it with a hole."
        )
    return through.centroid.x, through.centroid.y
