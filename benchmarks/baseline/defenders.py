"""The defenders of the first release, in basic combat, for opponent.py to set beside today's.

Each shoots the nearest raider in sight. With no shot he goes to watch where one was last seen.
"""

import math
from contextlib import contextmanager
from functools import lru_cache
from unittest import mock

import numpy as np
import shapely

from tableumpire.board.ground import Board, Bools, Floats
from tableumpire.board.inputs.fields import Point
from tableumpire.board.paths import Way, cut, length_of, shortest_path, standing_room
from tableumpire.board.sight import SightLines, sight_lines
from tableumpire.board.terrain import SOLID
from tableumpire.board.wording import Message, say
from tableumpire.rules.engine.moves import IN_PLACE
from tableumpire.rules.engine.ruleset import rules_of
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.scenarios.scenario import Figure
from tableumpire.rules.stealth.fight import alarm, combat
from tableumpire.rules.stealth.fight.shooting import COVERING, has_a_shot, in_sight, shoot
from tableumpire.rules.stealth.mission import objectives
from tableumpire.rules.stealth.raid import change_raid, guide, raid_of
from tableumpire.rules.stealth.raiders.activations import helpless, may_activate, shaken
from tableumpire.rules.stealth.raiders.moving import shake_off
from tableumpire.rules.stealth.sentries.crowd import Crowd
from tableumpire.rules.stealth.sentries.patrols import stance_after
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of


@contextmanager
def released_defenders():
    """Puts these in the place of the hunt."""

    def take_up(ruling, piece, at):
        change_raid(ruling, last_seen=at)

    def hear(ruling, name):
        change_raid(ruling, last_seen=ruling.game.place(name).point)

    with (
        mock.patch.object(alarm, "take_up", take_up),
        mock.patch.multiple(combat, take_turn=take_turn, hear=hear, watch=lambda *_: None),
    ):
        yield


def take_turn(ruling, opening):
    note_the_enemy(ruling)
    game = ruling.game
    squad = sorted(game.on_table(DEFENDERS), key=lambda name: _urgency(game, name))
    left = may_activate(opening, len(squad))
    for name in squad:
        if left and ruling.game.on_table(INFILTRATORS) and _activate(ruling, name, opening):
            left -= 1


def _urgency(game: Game, name: str) -> tuple[int, float]:
    """Those with a shot go first, then the shaken, then the rest; and of each, the nearest to the enemy."""
    targets = [] if helpless(game, name) else in_sight(game, name)
    if targets:
        return 0, tape_of(game).range(name, targets[0])
    here = game.place(name).point
    return 1 if shaken(game, name) else 2, math.dist(here, raid_of(game).last_seen or here)


def _activate(ruling: Ruling, name: str, opening: str) -> bool:
    """False if he has nothing to do, which leaves the activation to another."""
    game = ruling.game
    if opening != "scurry" and not helpless(game, name):
        for target in in_sight(game, name):
            if has_a_shot(ruling, name, target):
                shoot(ruling, name, target)
                return True
    if shaken(game, name):
        shake_off(ruling, name)
        return True
    if opening == "firefight":
        return False
    path, why = march(game, name, options_of(game.scenario).move_of(game.figure(name)))
    if len(path) < 2:
        return False
    text = say("marches", "{piece} moves {length}. {text}", name, length_of(path), why)
    ruling.log("move", text, name, path=path, secret=game.pieces[name].secret)
    guide(ruling, name, stance_after(game.board, path), why, path)
    return True


def note_the_enemy(ruling: Ruling) -> None:
    """Remembers the infiltrator who is nearest to a defender that sees him, unless he is still hidden."""
    game, tape = ruling.game, tape_of(ruling.game)
    pairs = [(name, enemy) for name in game.on_table(DEFENDERS) for enemy in in_sight(game, name)]
    for name, enemy in sorted(pairs, key=lambda pair: tape.range(*pair)):
        if rules_of(game).verdict(game, name, enemy).spotted is not False:
            change_raid(ruling, last_seen=game.place(enemy).point)
            return


def march(game: Game, name: str, allowance: float) -> tuple[Way, Message]:
    """A path of at most `allowance`, which is one point if he stays, and the reason."""
    here = game.place(name).point
    goal, why = _goal(game, name)
    if math.dist(here, goal) <= IN_PLACE:
        return (here,), why
    figure = game.figure(name)
    way = cut(shortest_path(game.board, here, goal, figure.radius, height=figure.height), allowance)
    return Crowd(game).stop_short(name, way)[0], why


def _goal(game: Game, name: str) -> tuple[Point, Message]:
    table, aggression = game.scenario.table, options_of(game.scenario).aggression
    enemy = raid_of(game).last_seen or (table.width / 2, table.depth / 2)
    if aggression == "aggressive":
        return enemy, say("closes", "Closes on where the enemy was last seen.")
    watched, what = [enemy], "where the enemy was last seen"
    if aggression == "cautious" and objectives(game):
        objective = min(objectives(game), key=lambda each: each.shape.distance(shapely.Point(enemy)))
        rim = objective.shape.buffer(game.figure(name).radius)
        # The side that the enemy will come to; failing that, his own.
        lines = [shapely.shortest_line(rim, shapely.Point(at)) for at in (enemy, game.place(name).point)]
        watched, what = [(line.coords[0][0], line.coords[0][1]) for line in lines], objective.name
    for point in watched:
        if cover := _nearest_cover(game, name, point, enemy):
            return cover, say("takes-cover", "Takes cover that watches {text}.", what)
    return watched[0], say("finds-no-cover", "Finds no cover that watches {text}, and goes there.", what)


def _nearest_cover(game: Game, name: str, watched: Point, enemy: Point) -> Point | None:
    board, figure, here = game.board, game.figure(name), game.place(name).point
    spots = np.vstack([here, _lurking_spots(board, figure.radius)])
    others = [game.standing(other) for other in game.on_table() if other != name]
    for piece, stance in others:
        spots = spots[np.hypot(*(spots - stance.point).T) >= figure.radius + piece.radius]
    watches = ~_sights(board, figure, spots, np.array([watched])).blocked
    sheltered = ~_sights(board, figure, np.array([enemy]), spots).clear | _in_cover(board, spots)
    spots = spots[watches & sheltered]
    if not len(spots):
        return None
    x, y = spots[np.argmin(np.hypot(*(spots - here).T))].tolist()
    return x, y


def _sights(board: Board, figure: Figure, eyes: Floats, targets: Floats) -> SightLines:
    """Between figures like this one, on the ground at those points."""
    eye, feet = (np.c_[points, board.ground_heights(*points.T)] for points in (eyes, targets))
    return sight_lines(board, eye + np.array([0, 0, figure.height]), feet, figure.base[0], figure.height)


def _in_cover(board: Board, spots: Floats) -> Bools:
    inside = np.zeros(len(spots), bool)
    for feature in board.terrain:
        if feature.kind in COVERING:
            inside |= shapely.intersects_xy(feature.shape, *spots.T)
    return inside


@lru_cache(maxsize=16)
def _lurking_spots(board: Board, radius: float) -> Floats:
    """(n, 2): close behind everything solid, and just inside all that gives cover."""
    rims = [
        feature.shape.buffer(radius + 0.1 if feature.kind in SOLID else -0.2, quad_segs=2).boundary
        for feature in board.terrain
        if feature.kind in SOLID | COVERING
    ]
    spots = shapely.get_coordinates(shapely.segmentize(np.array(rims, object), 1.0))
    return np.asarray(spots[shapely.intersects_xy(standing_room(board, radius), *spots.T)])
