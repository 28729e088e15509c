"""The automatic defenders carry out the orders of the hunt."""

from tableumpire.board.paths import Way, cut, length_of, shortest_path
from tableumpire.board.wording import Message, say
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.fight.shooting import has_a_shot, in_cover, in_sight, shoot
from tableumpire.rules.stealth.hunting.knowledge import in_view, look, situation_of
from tableumpire.rules.stealth.hunting.orders import Order, next_order, worth
from tableumpire.rules.stealth.hunting.reasons import holding, reason
from tableumpire.rules.stealth.hunting.situation import Situation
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
    """In basic combat. They look again after each activation, and plan again if that turns somebody up."""
    ready = frozenset(ruling.game.on_table(DEFENDERS))
    situation = _look_about(ruling)
    tasks, shoots = tasks_for(situation), opening != "scurry"
    for _ in range(may_activate(opening, len(ready))):
        order = next_order(situation, tasks, ready, moves=opening != "firefight", shoots=shoots)
        if order is None or not ruling.game.on_table(INFILTRATORS):
            return
        ready -= {order.name}
        if order.aim == "recover":
            shake_off(ruling, order.name)
        else:
            has_shot = shoots and _fire(ruling, order.name)
            if _move(ruling, order) and shoots and not has_shot:
                _fire(ruling, order.name)
        before, situation = situation, _look_about(ruling)
        if not _in_sight(situation) <= _in_sight(before) or len(situation.leads) < len(before.leads):
            tasks = tasks_for(situation)


def _look_about(ruling: Ruling) -> Situation:
    look(ruling, in_view(ruling.game))
    return situation_of(ruling.game)


def _in_sight(situation: Situation) -> set[str | None]:
    return {lead.trail.piece for lead in situation.leads if lead.trail.clue == "in sight"}


def _fire(ruling: Ruling, name: str) -> bool:
    """At the target who is worth most; of two such, at the one in the open, and then at the nearer."""
    if helpless(ruling.game, name) or not (targets := in_sight(ruling.game, name)):
        return False
    situation, game = _look_about(ruling), ruling.game
    worths = {lead.trail.piece: worth(situation, lead) for lead in situation.leads}
    for target in sorted(targets, key=lambda each: (-worths[each], in_cover(game, name, each))):
        if has_a_shot(ruling, name, target):
            shoot(ruling, name, target)
            return True
    return False


def _move(ruling: Ruling, order: Order) -> bool:
    game, name = ruling.game, order.name
    path = _way(game, order, options_of(game.scenario).move_of(game.figure(name)))
    if len(path) < 2:
        return False
    why = reason(game.board, order, path[0])
    text = say("hunts", "{text} He moves {length}.", why, length_of(path))
    ruling.log("move", text, name, path=path, secret=game.pieces[name].secret)
    guide(ruling, name, stance_after(game.board, path), why, path)
    return True


def _way(game: Game, order: Order, allowance: float) -> Way:
    figure, here = game.figure(order.name), game.place(order.name).point
    if order.to is None:
        return (here,)
    way = cut(shortest_path(game.board, here, order.to, figure.radius, height=figure.height), allowance)
    return Crowd(game).stop_short(order.name, way)[0]


def march(game: Game, name: str, allowance: float) -> tuple[Way, Message]:
    """Under the skirmish rules: a path of at most `allowance`, which is one point if he stays, and why."""
    situation = situation_of(game)
    tasks, place = tasks_for(situation), game.on_table(DEFENDERS).index(name)
    squad = tuple(man._replace(move=allowance, shaken=False) for man in situation.squad)
    order = next_order(situation._replace(squad=squad), tasks, frozenset([name]), moves=True, shoots=True)
    order = order or Order(name, tasks[place])
    way = _way(game, order, allowance)
    return way, reason(game.board, order, way[0]) if len(way) > 1 else holding(order)
