"""Spots above the ground: on upper floors, and on the tops of buildings."""

from collections.abc import Iterator
from typing import NamedTuple

import shapely

from tableumpire.board.barriers import barriers
from tableumpire.board.ground import STEP, Board
from tableumpire.board.paths import ON_FOOT, standing_room, storey
from tableumpire.board.terrain import Terrain

# Each is harder to get to than the last. No raider climbs a building in basic combat, but he may start there.
GROUND, FLOOR, ROOF = 0, 1, 2
# Inches from the height of the ground or a floor, within which a man is on it.
A_STEP = 0.5


class Perch(NamedTuple):
    feature: Terrain
    room: shapely.Geometry  # where the centre of a base may be

    @property
    def tier(self) -> int:
        return FLOOR if self.feature.kind == "floor" else ROOF


def perches(board: Board, radius: float, height: float) -> Iterator[Perch]:
    for each in board.terrain:
        if each.kind in ("floor", "building") and each.height > STEP:
            room = each.shape.buffer(-radius / 2) & room_at(board, each.height, radius, height)
            if room.area > 0:
                yield Perch(each, room)


def room_at(board: Board, level: float, radius: float, height: float) -> shapely.Geometry:
    if not level:
        return standing_room(board, radius)
    walls = shapely.union_all([each.shape for each in barriers(board, ON_FOOT, radius, height, level)])
    return storey(board, level) - walls.buffer(radius)


def approach(board: Board, perch: Perch, level: float, radius: float, height: float) -> shapely.Geometry:
    """Where one who climbs to it from that level may pass: under it, or up its side if it has no under."""
    room = room_at(board, level, radius, height)
    is_solid = any(each.feature == perch.feature for each in barriers(board, ON_FOOT, radius, height, level))
    return shapely.union(room, perch.feature.shape.buffer(1.1 * radius)) if is_solid else room
