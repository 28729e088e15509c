"""The side that the app plays, in a battle that a raid has handed over."""

from collections.abc import Callable

from tableumpire.board.paths import Way
from tableumpire.board.pieces import bearing
from tableumpire.board.wording import Message
from tableumpire.rules.engine.moves import whereabouts
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Errand, Game, Move
from tableumpire.rules.skirmish.battle import acting, activation_of
from tableumpire.rules.skirmish.fighting.shooting import targets
from tableumpire.rules.skirmish.seeing.field import field_of
from tableumpire.rules.skirmish.setup.forces import Unit
from tableumpire.rules.skirmish.turn import activation, orders

# Where a piece goes when it has nothing to shoot at, given its allowance: its way from here, and why.
March = Callable[[Game, str, float], tuple[Way, Message]]


def play(ruling: Ruling, unit: Unit, march: March) -> None:
    """It shoots the nearest enemy that it has spotted and can harm; failing that, it moves."""
    activation.activate(ruling, unit)
    game = ruling.game
    firing = activation.firing_under(game, "stand")
    nearest = next(targets(field_of(game), activation.firers(game, "stand"), firing), None)
    if nearest:
        orders.give(ruling, "stand")
        activation.fire_at(ruling, nearest[0].members[0])
    elif acting(game) and orders.throw_for(game, "advance"):
        orders.give(ruling, "advance")
        for name in acting(ruling.game):
            _set_off(ruling, name, march)
    activation.finish(ruling)


def _set_off(ruling: Ruling, name: str, march: March) -> None:
    game = ruling.game
    found, why = march(game, name, activation_of(game).allowance)
    way = tuple((float(x), float(y)) for x, y in found)
    ruling.log("order", why, name)
    if len(way) > 1:
        to = game.stance_at(name, way[-1], bearing(way[-2], way[-1]))
        ruling.set_errand(Errand(piece=name, start=whereabouts(game, name), to=to, why=why, path=way))
        ruling.change_piece(name, move=Move(to=to, via=way[1:-1]))
