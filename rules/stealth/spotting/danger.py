"""The danger map: where an infiltrator would be spotted, now or on the sentries' next move."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

from tableumpire.board.ground import Board, Bools, Floats, Ints
from tableumpire.board.inputs.fields import ROUNDING, Point
from tableumpire.board.paths import ON_FOOT, shortest_path, standing_room
from tableumpire.board.terrain import BLOCKING, Kind
from tableumpire.rules.engine.moves import GRACE
from tableumpire.rules.engine.ruleset import SPOTTED
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.raid import activation_of, raid_of
from tableumpire.rules.stealth.raiders.paces import DASH_DIE, walking_allowance
from tableumpire.rules.stealth.sentries.patrols import earshot
from tableumpire.rules.stealth.setup.keys import DEFENDERS, is_patroller
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.spotting.chart import Poses
from tableumpire.rules.stealth.spotting.sightings import foreseen, watch_of
from tableumpire.rules.stealth.spotting.watch import STEP, spots_on_the_move, turned_to

# Goals in one square of this side share a search for the way there, where its last leg is open to them.
_SQUARE = 2.0


def danger(game: Game, name: str, points: Floats, later: bool) -> NDArray[np.uint8]:
    """`later` takes in the whole of each sentry's next walk, and the noise of a run to the point."""
    target = game.standing(name)
    if not later:
        return watch_of(game, walking=False).danger(target, points)
    # Each point takes the place of any move that he has made.
    game = foreseen(game.but(pieces={**game.pieces, name: game.pieces[name].but(move=None)}))
    grades = watch_of(game, walking=True).danger(target, points)
    if raid_of(game).phase == "stealth":
        left = np.flatnonzero(grades < SPOTTED)
        left = left[_takes_a_run(game, name, points[left])]
        for sentries in _cheapest_first(game, target.stance.point):
            if comings := [*filter(None, (_coming(game, each, points[left]) for each in sentries))]:
                eyes, heard = zip(*comings, strict=True)
                spot = left[np.concatenate(heard)]
                caught = spots_on_the_move(game.scenario, Poses.joined(eyes), target, points[spot])
                grades[spot[caught]] = SPOTTED
                left = left[grades[left] < SPOTTED]
    return grades


def _cheapest_first(game: Game, near: Point) -> list[list[str]]:
    """Those who only turn go together. A patroller needs paths, but none to where a nearer one spots him."""
    sentries = sorted(game.on_table(DEFENDERS), key=lambda name: math.dist(game.place(name).point, near))
    patrollers = [name for name in sentries if is_patroller(game.figure(name))]
    return [[name for name in sentries if name not in patrollers], *([name] for name in patrollers)]


def _takes_a_run(game: Game, name: str, points: Floats) -> Bools:
    start, walk = game.place(name).point, walking_allowance(game, name) + GRACE
    gaps = np.hypot(*(points - start).T)
    runs = (gaps <= walk + (activation_of(game, name).dash or DASH_DIE)) & shapely.intersects_xy(
        standing_room(game.board, ROUNDING, BLOCKING), *points.T
    )
    near = runs & (gaps <= walk)
    runs[near] = (
        shapely.length(_ways(game.board, start, points[near], game.figure(name).radius, BLOCKING)) > walk
    )
    return np.asarray(runs)


def _coming(game: Game, sentry: str, points: Floats) -> tuple[Poses, Ints] | None:
    """Where he would look from after a noise at each point that he hears, and which point that is."""
    post, options = game.standing(sentry), options_of(game.scenario)
    start = post.stance.point
    heard = np.flatnonzero(np.hypot(*(points - start).T) <= earshot(game, sentry))
    if not len(heard):
        return None
    if is_patroller(game.figure(sentry)):
        ways = _ways(game.board, start, points[heard], post.piece.radius, ON_FOOT)[:, None]
        move = options.move_of(game.figure(sentry))
        walked = np.minimum(
            np.arange(0, move + STEP, STEP), np.clip(shapely.length(ways) - options.arrival, 0, move)
        )
        eyes, ahead = (
            shapely.get_coordinates(shapely.line_interpolate_point(ways, walked + d)) for d in (0, 0.01)
        )
        heard = np.repeat(heard, walked.shape[1])
    else:
        eyes, ahead = np.tile(start, (len(heard), 1)), points[heard]
    return turned_to(game.board, post, eyes, ahead), heard


def _ways(
    board: Board, start: Point, goals: Floats, radius: float, around: frozenset[Kind]
) -> NDArray[np.object_]:
    """The shortest way to each goal, as a line."""
    room = standing_room(board, 0.9 * radius, around)
    ways = np.array(shapely.linestrings(np.stack([np.broadcast_to(start, goals.shape), goals], 1)), object)
    left = np.flatnonzero(~shapely.covers(room, ways))
    while len(left):
        goal = goals[left[0]]
        way = shortest_path(board, start, (float(goal[0]), float(goal[1])), radius, around)
        corners = way[:-1] or way
        near = left[(goals[left] // _SQUARE == goal // _SQUARE).all(1)]
        last_legs = shapely.linestrings([(corners[-1], goals[n]) for n in near])
        # Nobody's centre gets right up to a wall, so the very end of a leg need not be open.
        ends = shapely.line_interpolate_point(last_legs, np.maximum(shapely.length(last_legs) - radius, 0))
        short_legs = shapely.linestrings([(corners[-1], end) for end in shapely.get_coordinates(ends)])
        sharing = near[shapely.covers(room, short_legs) | (near == left[0])]
        ways[sharing] = shapely.linestrings([(*corners, goals[n]) for n in sharing])
        left = np.setdiff1d(left, sharing)
    return ways
