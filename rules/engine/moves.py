"""Measuring moves as hands make them."""

import math

import shapely

from tableumpire.board.ground import Board, board_of
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.paths import ON_FOOT, Way, length_of
from tableumpire.board.pieces import Stance, turn_between
from tableumpire.board.terrain import Kind, Terrain
from tableumpire.board.walks import climb_along, in_the_way, way_through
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
    if state.move.straight:
        return state.at.point, *state.move.via, state.move.to.point
    return way_through(
        _board_for(game, name), game.figure(name), state.at, state.move.via, state.move.to, around
    )


def _board_for(game: Game, name: str) -> Board:
    """Without what it flies over."""
    if not game.figure(name).elevation:
        return game.board
    feet = game.figure(name).elevation + (game.pieces[name].at or game.place(name)).z
    return board_of(game.scenario.table, tuple(each for each in game.scenario.terrain if each.height > feet))


def gone_round(game: Game, name: str, way: Way) -> tuple[str, ...]:
    """The obstacles that make a move that looks short a long one."""
    if length_of(way) - math.dist(way[0], way[-1]) < NUDGE:
        return ()
    # As wide as the base, which may not fit a gap that its centre would.
    straight = shapely.LineString([way[0], way[-1]]).buffer(game.figure(name).radius, cap_style="flat")
    terrain = _board_for(game, name).terrain
    return tuple(each.name for each in terrain if each.kind in ON_FOOT and each.shape.intersects(straight))


def climb_of(game: Game, name: str, way: Way) -> float:
    """What floors and hillsides add to a provisional move along that way."""
    state = game.pieces[name]
    if state.at is None or state.move is None or game.figure(name).elevation:
        return 0.0
    return climb_along(game.board, way, state.at, state.move.to)


def length_moved(game: Game, name: str, way: Way) -> float:
    return length_of(way) + climb_of(game, name, way)


def obstacles_crossed(game: Game, name: str, way: Way) -> list[Terrain]:
    here = game.place(name)
    return in_the_way(_board_for(game, name), game.figure(name), way, game.pieces[name].at or here, here)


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
