"""Throwing a stone to turn heads, when there is no quiet way past them or a raider is cornered."""

import cmath
import math

from tableumpire.board.inputs.fields import Point
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.automatic.knowledge import known
from tableumpire.rules.stealth.automatic.plans import Planner
from tableumpire.rules.stealth.raid import make_noise, raid_of
from tableumpire.rules.stealth.sentries.patrols import earshot
from tableumpire.rules.stealth.setup.keys import DEFENDERS, is_patroller
from tableumpire.rules.stealth.setup.options import options_of

_MOST_STONES = 3
_DIRECTIONS = 16
# A throw may go wrong, so it must promise to save this many turns.
_WORTH_THROWING = 6.0


def distract(seat: Seat, planner: Planner) -> bool:
    """False if nobody throws."""
    thrown = sum(event.kind == "noise" and bool(event.path) for event in seat.log)
    if raid_of(seat.game).noises or thrown >= _MOST_STONES or not planner.expects_the_alarm():
        return False
    best, chosen = planner.outlook() - _WORTH_THROWING, None
    for name, at in _widest_throws(known(seat.game), planner.names):
        if (outlook := Planner(_with_a_stone(known(seat.game), at), planner.goals).outlook(name)) < best:
            best, chosen = outlook, (name, at)
    if chosen:
        seat.act("distract", chosen[0], point=chosen[1])
    return chosen is not None


def _widest_throws(game: Game, names: list[str]) -> list[tuple[str, Point]]:
    """Those that would turn the nearest post furthest to his left, and to his right."""
    posts = [name for name in game.on_table(DEFENDERS) if not is_patroller(game.figure(name))]
    if not posts:
        return []
    post = min(posts, key=lambda post: min(game.place(post).gap(game.place(name)) for name in names))
    eye, reach, heard = game.place(post), options_of(game.scenario).distract_range, earshot(game, post)
    throws = [
        (name, at)
        for name in names
        for n in range(_DIRECTIONS)
        if game.scenario.table.holds(*(at := _towards(game.place(name).point, reach, n / _DIRECTIONS)))
        and math.dist(at, eye.point) <= heard
    ]
    ahead = cmath.rect(1, math.radians(eye.facing))
    throws.sort(key=lambda each: cmath.phase((complex(*each[1]) - complex(*eye.point)) / ahead))
    return throws[:1] + throws[1:][-1:]


def _towards(start: Point, length: float, turns: float) -> Point:
    end = complex(*start) + cmath.rect(length, turns * math.tau)
    return end.real, end.imag


def _with_a_stone(game: Game, at: Point) -> Game:
    patrollers = [name for name in game.on_table(DEFENDERS) if is_patroller(game.figure(name))]
    draft = Ruling(game)
    make_noise(
        draft, at, min(patrollers, key=lambda name: math.dist(game.place(name).point, at), default=None)
    )
    return draft.game
