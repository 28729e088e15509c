"""The automatic defenders carry out the orders of the hunt."""

from tableumpire.board.paths import Way, cut, shortest_path
from tableumpire.board.wording import Message
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.fight.shooting import has_a_shot, in_cover, in_sight, shoot
from tableumpire.rules.stealth.hunting import stakes
from tableumpire.rules.stealth.hunting.knowledge import look_about, situation_of
from tableumpire.rules.stealth.hunting.orders import Order, next_order
from tableumpire.rules.stealth.hunting.reasons import holding, reason
from tableumpire.rules.stealth.hunting.situation import Lead, Situation
from tableumpire.rules.stealth.hunting.tasks import tasks_for
from tableumpire.rules.stealth.raid import guide
from tableumpire.rules.stealth.raiders.activations import helpless, may_activate
from tableumpire.rules.stealth.raiders.moving import shake_off
from tableumpire.rules.stealth.sentries.crowd import Crowd
from tableumpire.rules.stealth.sentries.patrols import stance_after
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.state import Opening


def take_turn(ruling: Ruling, opening: Opening) -> None:
    """In basic combat. They look again after each activation, and plan again if there is news."""
    ready = frozenset(ruling.game.on_table(DEFENDERS))
    situation = look_about(ruling)
    tasks, shoots = tasks_for(situation), opening != "scurry"
    for _ in range(may_activate(opening, len(ready))):
        order = next_order(situation, tasks, ready, moves=opening != "firefight", shoots=shoots)
        if order is None or not ruling.game.on_table(INFILTRATORS):
            return
        ready -= {order.name}
        before, situation = situation, _carry_out(ruling, situation, order, shoots=shoots)
        if _news(situation) != _news(before):
            tasks = tasks_for(situation)


def _carry_out(ruling: Ruling, situation: Situation, order: Order, *, shoots: bool) -> Situation:
    """Gives the situation afterwards."""
    name = order.name
    if order.aim == "recover":
        shake_off(ruling, name)
        return look_about(ruling)
    if shoots and not order.holds_fire and _fire(ruling, situation, order):
        before, situation, shoots = situation, look_about(ruling), False
        # If his shot has told, the move that was planned with it may have lost its point.
        if order.to and _news(situation) != _news(before):
            again = next_order(situation, tasks_for(situation), frozenset([name]), moves=True, shoots=False)
            order = again or order._replace(to=None)
    if ruling.game.on_table(INFILTRATORS) and _move(ruling, situation, order):
        situation = look_about(ruling)
    return look_about(ruling) if shoots and order.to and _fire(ruling, situation, order) else situation


def _news(situation: Situation) -> set[Lead]:
    return {lead for lead in situation.leads if lead.in_sight}


def _fire(ruling: Ruling, situation: Situation, order: Order) -> bool:
    """At the target who is worth most. Of two such, at the one he moved for, in the open, or nearer."""
    game, name, worths = ruling.game, order.name, stakes.targets(situation)
    meant = order.quarry.trail.piece if order.quarry and order.aim == "shot" else None

    def rank(target: str) -> tuple[float, bool, bool]:
        return -round(worths[target], 1), target != meant, in_cover(game, name, target)

    for target in sorted([] if helpless(game, name) else in_sight(game, name), key=rank):
        if has_a_shot(ruling, name, target):
            shoot(ruling, name, target)
            return True
    return False


def _move(ruling: Ruling, situation: Situation, order: Order) -> bool:
    game, name = ruling.game, order.name
    path = _way(game, order, options_of(game.scenario).move_of(game.figure(name)))
    if len(path) > 1:
        why = reason(situation, order, path[0], path[-1])
        ruling.log("move", why, name, path=path, secret=game.pieces[name].secret)
        guide(ruling, name, stance_after(game.board, path), why, path)
    return len(path) > 1


def _way(game: Game, order: Order, allowance: float) -> Way:
    figure, here = game.figure(order.name), game.place(order.name).point
    if order.to is None:
        return (here,)
    way = cut(shortest_path(game.board, here, order.to, figure.radius, height=figure.height), allowance)
    return Crowd(game).stop_short(order.name, way)[0]


def march(game: Game, name: str, allowance: float) -> tuple[Way, Message]:
    """Under the skirmish rules: a path of at most `allowance`, which is one point if he stays, and why."""
    situation = situation_of(game)
    squad = tuple(man._replace(move=allowance, shaken=False) for man in situation.squad)
    situation = situation._replace(squad=squad)
    tasks, place = tasks_for(situation), game.on_table(DEFENDERS).index(name)
    order = next_order(situation, tasks, frozenset([name]), moves=True, shoots=False)
    order = order or Order(name, tasks[place])
    way = _way(game, order, allowance)
    return way, reason(situation, order, way[0], way[-1]) if len(way) > 1 else holding(order)
