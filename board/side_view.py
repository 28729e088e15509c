"""The terrain cut along the line between two pieces."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from tableumpire.board.ground import Board
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.ranges import Standing
from tableumpire.board.slopes import hillside
from tableumpire.board.solids import slab_of_piece, slabs_of
from tableumpire.board.terrain import Terrain

_PROFILE_POINTS = 41


class Stretch(NamedTuple):
    """Part of a line that lies in a feature, in inches from the line's start."""

    start: float
    end: float
    feature: Terrain
    bottom: float
    top: float
    profile: tuple[float, ...] = ()  # over a hill that slopes: heights at even steps from start to end


def side_view(board: Board, observer: Standing, target: Standing) -> list[Stretch]:
    if observer.stance.gap(target.stance) < ROUNDING:
        return []
    line = shapely.LineString([observer.stance.point, target.stance.point])
    stretches = []
    for feature in board.terrain:
        parts = [(slab.shape, max(0.0, slab.bottom), slab.top) for slab in slabs_of(feature)]
        if feature.foot or not parts:
            parts = [(feature.footprint, 0.0, feature.height)]
        for shape, bottom, top in parts:
            stretches += [
                Stretch(start, end, feature, bottom, top, _profile(feature, line, start, end))
                for start, end in _within(line, shape)
            ]
    return sorted(stretches, key=lambda stretch: stretch.start)


def figures_between(
    observer: Standing, target: Standing, bystanders: Sequence[Standing]
) -> list[tuple[float, float, Standing]]:
    """Where the line enters and leaves the base of each other figure that it crosses."""
    line = shapely.LineString([observer.stance.point, target.stance.point])
    others = [each for each in bystanders if each.piece.name not in (observer.piece.name, target.piece.name)]
    return [(*ends, each) for each in others for ends in _within(line, slab_of_piece(each).shape)]


def _within(line: shapely.LineString, shape: shapely.Polygon) -> list[tuple[float, float]]:
    parts = [part for part in shapely.get_parts(line.intersection(shape)) if part.length > 0]
    ends = [shapely.line_locate_point(line, shapely.points(shapely.get_coordinates(part))) for part in parts]
    return [(float(np.min(each)), float(np.max(each))) for each in ends]


def _profile(feature: Terrain, line: shapely.LineString, start: float, end: float) -> tuple[float, ...]:
    if not feature.foot:
        return ()
    points = shapely.line_interpolate_point(line, np.linspace(start, end, _PROFILE_POINTS))
    return tuple(hillside(feature, shapely.get_coordinates(points))[0].round(3).tolist())
