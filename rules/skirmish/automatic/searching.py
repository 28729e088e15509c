"""Where a side looks for an enemy that it has lost, or never seen."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

import numpy as np
import shapely

from tableumpire.board.ground import STEP, Board, Bools
from tableumpire.board.inputs.fields import Point
from tableumpire.board.paths import standing_room
from tableumpire.board.pieces import Stance
from tableumpire.board.sight import sight_lines
from tableumpire.board.terrain import Kind
from tableumpire.board.wording import Text, say
from tableumpire.rules.skirmish.automatic.knowledge import Intel, Model
from tableumpire.rules.skirmish.briefing import Goal
from tableumpire.rules.skirmish.seeing.field import ground_cover, inside

_HIDES: frozenset[Kind] = frozenset({"woods", "ruin", "trench", "clutter"})
# A sweep looks at spots this far apart, or on a large table at this many along a side.
_SWEEP, _MOST_ALONG = 9.0, 8
# From this near, a hiding place counts as searched.
_CLOSE_LOOK = 3.0
# Where one who has slipped away may be, from the nearest. A place that is a guess has an error of 2 or more.
_GUESSES = np.array(
    [(r * math.cos(a), r * math.sin(a)) for r in (2, 4, 6) for a in np.arange(12) * math.pi / 6]
)
_GUESSED = 2.0


def trails(foes: Sequence[Model]) -> list[Goal]:
    """One for each unit."""
    goals = []
    for foe in {foe.unit: foe for foe in foes}.values():
        how = "may have gone" if foe.stance.error >= _GUESSED else "was last seen"
        goals.append(
            Goal("search", foe.point, say("where-lost", "where {team} {text}", foe.unit, how), radius=0)
        )
    return goals


def sweep(intel: Intel) -> list[Goal]:
    """The places that the side has yet to look at."""
    return [goal for goal in _hiding_places(intel.board) if goal.at not in intel.searched]


@lru_cache(maxsize=4)
def _hiding_places(board: Board) -> tuple[Goal, ...]:
    """All cover that can be stood in, and a grid over the rest of the table."""
    table, room = board.table, standing_room(board, 0.5)
    counts = [min(_MOST_ALONG, math.ceil(side / _SWEEP)) for side in (table.width, table.depth)]
    xs, ys = (
        (np.arange(n) + 0.5) * side / n for n, side in zip(counts, (table.width, table.depth), strict=True)
    )
    places: list[tuple[shapely.Point, Text]] = [
        (feature.shape.representative_point(), feature.name)
        for feature in board.terrain
        if feature.kind in _HIDES
    ]
    places += [(point := shapely.Point(x, y), _ground_at(board, point)) for x in xs for y in ys]
    goals = []
    for point, what in places if not room.is_empty else ():
        x, y = shapely.shortest_line(room, point).coords[0]
        goals.append(Goal("search", (round(x, 1), round(y, 1)), what, radius=0))
    return tuple(goals)


def _ground_at(board: Board, point: shapely.Point) -> Text:
    nearest = min(board.terrain, key=lambda feature: feature.shape.distance(point), default=None)
    if nearest and nearest.shape.distance(point) <= _SWEEP:
        return say("ground-by", "the ground by {text}", nearest.name)
    return "the ground ahead"


def _looked_at(intel: Intel, points: Sequence[Point]) -> Bools:
    """Whether the side would have found a figure at each point: in the open and in sight, or close by."""
    if not (points and intel.own):
        return np.zeros(len(points), bool)
    board, spots = intel.board, np.array(points, float)
    leaders = {model.unit: model for model in intel.own}.values()
    eyes = np.repeat([model.standing.eye for model in leaders], len(spots), 0)
    feet = np.tile(np.c_[spots, board.ground_heights(*spots.T)], (len(leaders), 1))
    clear = sight_lines(board, eyes, feet, 1.0, 1.25).clear.reshape(len(leaders), -1).any(0)
    bare = (ground_cover(board, spots) == 0) & ~inside(board, "clutter", spots)
    close = [any(math.dist(m.point, at) <= _CLOSE_LOOK + m.piece.radius for m in intel.own) for at in points]
    return np.asarray(clear & bare | close)


def still_to_find(intel: Intel) -> dict[str, Stance | None]:
    """For each lost enemy who is not where the side thought: one guess at where he went, and then none."""
    lost = [foe for foe in intel.foes if foe.remembered and not _is_overhead(intel, foe)]
    empty = _looked_at(intel, [foe.point for foe in lost])
    return {foe.name: _guess(intel, foe) for foe, gone in zip(lost, empty, strict=True) if gone}


def _is_overhead(intel: Intel, foe: Model) -> bool:
    """A look from below says nothing of an upper floor."""
    is_upstairs = foe.stance.z > intel.board.ground_height(*foe.point) + STEP
    return is_upstairs and all(model.stance.z < foe.stance.z - STEP for model in intel.own)


def _guess(intel: Intel, foe: Model) -> Stance | None:
    if foe.stance.error >= _GUESSED:
        return None
    spots = _GUESSES + foe.point
    spots = spots[shapely.intersects_xy(standing_room(intel.board, foe.piece.radius), *spots.T)]
    unseen = spots[~_looked_at(intel, [(x, y) for x, y in spots.tolist()])].tolist()
    return next((intel.board.stance(x, y, foe.stance.facing, _GUESSED) for x, y in unseen), None)


def searched_by_now(intel: Intel) -> tuple[Point, ...]:
    """When it has looked everywhere, it starts again."""
    places = [goal.at for goal in sweep(intel)]
    looked = _looked_at(intel, places)
    return () if looked.all() else (*intel.searched, *compress(places, looked))
