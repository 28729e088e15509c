"""An infiltrator's provisional move: the way it went, its pace, and what the rules have against it."""

import math
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

import shapely

from tableumpire.board.ground import Board
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.paths import Way, length_of
from tableumpire.board.pieces import bearing, turn_between
from tableumpire.board.ranges import CONTACT, range_to_shape
from tableumpire.board.terrain import BLOCKING, WOODED, Terrain
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.moves import GRACE, allowed, length_moved, obstacles_crossed, path_of
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.raid import activation_of, maneuvers_left, raid_of
from tableumpire.rules.stealth.raiders.activations import faults_of
from tableumpire.rules.stealth.setup.keys import unit_of
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.state import Pace

DASH_DIE = 6
# How far from the line of its move a vehicle may end up facing, forwards or in reverse.
_SLEW = 45.0


class Stride(NamedTuple):
    path: Way
    length: float
    pace: Pace
    allowance: float  # for a run that has not been rolled, the most that it could be
    maneuvers: int
    faults: tuple[Text, ...]


@lru_cache(maxsize=1024)
def crossed(board: Board, path: Way) -> tuple[Terrain, ...]:
    """The features that the centre of the base passes through."""
    line = shapely.LineString(path) if len(path) > 1 else shapely.Point(path[0])
    return tuple(feature for feature in board.terrain if feature.shape.intersects(line))


def walking_allowance(game: Game, name: str) -> float:
    return options_of(game.scenario).move_of(game.figure(name)) * max(1, maneuvers_left(game, name))


def way_of(game: Game, name: str) -> Way:
    """Through any gap in a hedge, and round the hedge if a walk allows it; otherwise over."""
    direct = path_of(game, name, BLOCKING)
    if not _hedges(game, direct):
        return direct
    detour = path_of(game, name)
    return detour if allowed(length_of(detour), walking_allowance(game, name)) else direct


def _hedges(game: Game, path: Way) -> list[Terrain]:
    return [feature for feature in crossed(game.board, path) if feature.kind == "hedge"]


def stride_of(game: Game, name: str) -> Stride:
    return _strides(game)(name)


@by_identity
def _strides(game: Game) -> Callable[[str], Stride]:
    return cache(partial(_measure, game))


def _measure(game: Game, name: str) -> Stride:
    options, activation, path = options_of(game.scenario), activation_of(game, name), way_of(game, name)
    length, walk = length_moved(game, name, path), walking_allowance(game, name)
    if activation.pace == "sneak" or (activation.pace is None and _is_a_sneak(game, name, path)):
        faults = [
            *sneak_faults(game, name, path),
            *([] if options.sneak_free_facing else _slewed(game, name, path)),
        ]
        return Stride(path, length, "sneak", options.sneak, 1, tuple(faults))
    pace: Pace = activation.pace or ("walk" if allowed(length, walk) else "run")
    allowance = walk + (0 if pace == "walk" else activation.dash or DASH_DIE)
    faults = [*faults_of(game, name, pace), *_trespasses(game, name, path), *_slewed(game, name, path)]
    if not allowed(length, allowance):
        faults.append(
            say("over-allowance", "goes {length}, and his {text} allows {length}", length, pace, allowance)
        )
    move = max(options.move_of(game.figure(name)), ROUNDING)
    maneuvers = min(max(1, math.ceil((length - GRACE) / move)), maneuvers_left(game, name))
    if hedges := _hedges(game, path):
        # With two actions he breaches it and moves on; with one, the crossing is his whole move.
        spare = (maneuvers_left(game, name) - len(hedges)) * move
        if not allowed(length, max(spare, _hop(game, name, path, hedges[0]))):
            faults.append(
                say(
                    "crosses-hedge",
                    "crosses {text}, which takes a whole move from contact to just beyond",
                    hedges[0].name,
                )
            )
        maneuvers = min(maneuvers + len(hedges), maneuvers_left(game, name))
    return Stride(path, length, pace, allowance, maneuvers, tuple(faults))


def needs_a_dash(game: Game, name: str, stride: Stride) -> bool:
    """A run that the lowest die would cover needs no roll."""
    unrolled = stride.pace == "run" and activation_of(game, name).dash is None
    return unrolled and not allowed(stride.length, walking_allowance(game, name) + 1)


def _hop(game: Game, name: str, path: Way, hedge: Terrain) -> float:
    """From contact on one side to contact on the other."""
    through = shapely.LineString(path).intersection(hedge.shape).length
    return float(through + game.figure(name).base[1] + 2 * CONTACT)


def _is_a_sneak(game: Game, name: str, path: Way) -> bool:
    short = allowed(length_of(path), options_of(game.scenario).sneak)
    return short and raid_of(game).phase == "stealth" and not sneak_faults(game, name, path)


def sneak_faults(game: Game, name: str, path: Way) -> list[Text]:
    options, unit = options_of(game.scenario), unit_of(game.figure(name))
    faults = [*faults_of(game, name, "sneak"), *_trespasses(game, name, path)]
    if not allowed(length := length_moved(game, name, path), options.sneak):
        faults.append(
            say("over-a-sneak", "goes {length}, and a sneak allows {length}", length, options.sneak)
        )
    faults += [
        say("sneaks-through-hedge", "cannot sneak through {text}, which needs a breach", hedge.name)
        for hedge in _hedges(game, path)
    ]
    if options.sneak_troops_and_recon_only and unit == "vehicle":
        faults.append("cannot sneak: only troops and recon vehicles may")
    if options.sneak_no_vehicles_in_woods and (woods := bogs_in(game, name, path)):
        faults.append(say("sneaks-in-woods", "cannot sneak in {text}: no vehicle may", woods.name))
    return faults


def bogs_in(game: Game, name: str, path: Way) -> Terrain | None:
    """The woods or ruin that a vehicle drives through."""
    if unit_of(game.figure(name)) == "troops":
        return None
    return next((feature for feature in crossed(game.board, path) if feature.kind in WOODED), None)


def _trespasses(game: Game, name: str, path: Way) -> Iterator[Text]:
    for feature in obstacles_crossed(game, name, path):
        if feature.kind in BLOCKING:
            yield say("cannot-enter", "cannot enter {text}", feature.name)


def _slewed(game: Game, name: str, path: Way) -> list[str]:
    """Troops turn as they please. A vehicle faces along its move, unless it has conformed to a feature."""
    if unit_of(game.figure(name)) == "troops" or len(path) < 2:
        return []
    facing, conforming = game.place(name).facing, conformed(game, name)
    off = abs(turn_between(bearing(path[-2], path[-1]), facing))
    if min(off, 180 - off) <= _SLEW or (conforming and abs(turn_between(conforming[1], facing)) < 1):
        return []
    return ["should end facing along its move"]


def conformed(game: Game, name: str) -> tuple[Terrain, float] | None:
    """The feature whose outline the base has reached, and the nearest facing that is square on to it."""
    standing = game.standing(name)
    centre = shapely.Point(standing.stance.point)
    near = [each for each in game.board.terrain if each.shape.distance(centre) <= max(standing.piece.base)]
    gaps = {feature: range_to_shape(standing, feature.shape.boundary) for feature in near}
    feature = min(gaps, key=gaps.__getitem__, default=None)
    if feature is None or gaps[feature] > CONTACT:
        return None
    x, y = shapely.shortest_line(feature.shape.boundary, centre).coords[0]
    turn = turn_between(standing.stance.facing, bearing(standing.stance.point, (x, y)))
    return feature, (standing.stance.facing + (turn + 45) % 90 - 45) % 360
