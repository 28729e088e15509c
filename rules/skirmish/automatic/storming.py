"""Going upstairs after an enemy who cannot be shot from below."""

import math

import numpy as np
import shapely

from tableumpire.board.ground import STEP, Board
from tableumpire.board.paths import length_of
from tableumpire.board.pieces import Stance, bearing
from tableumpire.board.ranges import CONTACT, Standing
from tableumpire.board.terrain import Terrain
from tableumpire.board.walks import climb_along, in_the_way, way_through
from tableumpire.rules.skirmish.automatic.knowledge import Model
from tableumpire.rules.skirmish.automatic.plans import Step
from tableumpire.rules.skirmish.automatic.prospects import Task
from tableumpire.rules.skirmish.automatic.spots import elbow_room, gaps_from, half_length

# Where a figure may come up, from the nearest to where he stands.
_NEARBY = np.array([r * np.exp(1j * np.pi * a / 6) for r in np.arange(0.5, 4.5, 0.5) for a in range(12)])
_MOST_TRIED = 8


def upstairs(task: Task, allowance: float) -> tuple[Model, Terrain, list[Step]] | None:
    """The enemy, the floor on the way to him, and every figure's step up to it, if all can make it."""
    board, lead, goal = task.intel.board, task.team[0], task.goal
    for foe in task.foes if lead.kit.kind == "figure" else ():
        is_elsewhere = goal and goal.kind == "hold" and math.dist(foe.point, goal.at) > 2 * goal.radius
        if is_elsewhere:
            continue
        floors = [
            each
            for each in board.features_at(*foe.point)
            if each.kind == "floor" and lead.stance.z + STEP < each.height <= foe.stance.z + STEP
        ]
        floor = min(floors, key=lambda each: each.height, default=None)
        if floor and (steps := _steps(task, foe, floor, allowance)):
            return foe, floor, steps
    return None


def _steps(task: Task, foe: Model, floor: Terrain, allowance: float) -> list[Step]:
    intel, steps, placed = task.intel, list[Step](), list[Standing]()
    others = [each for each in (*intel.own, *intel.bystanders, *intel.foes) if each.unit != task.unit]
    for model in task.team:
        piece, spots = model.piece, np.c_[_NEARBY.real, _NEARBY.imag] + model.point
        radius = half_length(piece)
        free = shapely.intersects_xy(floor.shape.buffer(-radius), *spots.T)
        for other in others:
            free &= gaps_from(other.standing, spots) >= radius + 2 * CONTACT
        if placed:
            gaps = np.min([gaps_from(mate, spots) for mate in placed], 0) - radius
            free &= (gaps >= elbow_room(task, piece)) & (gaps <= intel.options.coherency)
        nearest = spots[free][:_MOST_TRIED].tolist()
        ends = (Stance(x, y, floor.height, bearing((x, y), foe.point)) for x, y in nearest)
        tried = (_step(intel.board, model, to, allowance) for to in ends)
        if (step := next(filter(None, tried), None)) is None:
            return []
        steps.append(step)
        placed.append(Standing(piece, step.to))
    return steps


def _step(board: Board, model: Model, to: Stance, allowance: float) -> Step | None:
    way = tuple((float(x), float(y)) for x, y in way_through(board, model.piece, model.stance, (), to))
    is_in_reach = length_of(way) + climb_along(board, way, model.stance, to) <= allowance
    is_clear = board.bears(*to.point, to.z) and not in_the_way(board, model.piece, way, model.stance, to)
    return Step(model.name, way, to) if is_in_reach and is_clear else None
