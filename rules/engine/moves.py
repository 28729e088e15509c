"""Measuring moves as hands make them."""

from itertools import pairwise

from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.paths import ON_FOOT, Way, shortest_path
from tableumpire.board.pieces import Stance, turn_between
from tableumpire.board.terrain import Kind
from tableumpire.rules.engine.state import Game

# A smaller shift costs nothing, and every allowance stretches by as much.
NUDGE = GRACE = 0.25
# How near its ruled place and facing a miniature must be put.
IN_PLACE, IN_PLACE_DEGREES = 0.5, 20.0


def path_of(game: Game, name: str, around: frozenset[Kind] = ON_FOOT) -> Way:
    """The way a provisional move is taken to have gone: the shortest, through any points the player drew.

    Where there is no way round, it goes straight on to where the piece stands; the ruleset may warn.
    """
    state = game.pieces[name]
    if state.at is None or state.move is None:
        return (game.place(name).point,)
    path = [state.at.point]
    radius = game.figure(name).radius
    for start, goal in pairwise([state.at.point, *state.move.via, state.move.to.point]):
        leg = shortest_path(game.board, start, goal, radius, around, onto=True)
        falls_short = max(abs(leg[-1][0] - goal[0]), abs(leg[-1][1] - goal[1]))
        path += (
            [goal] if falls_short > radius + ROUNDING else [*leg[1:], *([goal] * (falls_short > ROUNDING))]
        )
    return tuple(path)


def allowed(length: float, allowance: float) -> bool:
    return length <= allowance + GRACE + ROUNDING


def in_place(actual: Stance, ruled: Stance) -> bool:
    turned = abs(turn_between(actual.facing, ruled.facing))
    return actual.gap(ruled) <= IN_PLACE + ROUNDING and turned <= IN_PLACE_DEGREES + ROUNDING


def whereabouts(game: Game, name: str) -> Stance | None:
    """Where the miniature itself is thought to be, whatever the game says."""
    state, errand = game.pieces[name], game.errand_for(name)
    if state.seen:
        return None if state.missing else state.seen
    return errand.start if errand else state.place
