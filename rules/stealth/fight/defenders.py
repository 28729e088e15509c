"""The automatic defenders carry out the orders of the hunt."""

from tableumpire.board.inputs.fields import Point
from tableumpire.board.paths import Way, cut, length_of, shortest_path
from tableumpire.board.pieces import Stance, bearing
from tableumpire.board.walks import climb_along, way_through
from tableumpire.rules.engine.moves import allowed
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.skirmish.briefing import March
from tableumpire.rules.stealth.fight.shooting import has_a_shot, in_cover, in_sight, shoot
from tableumpire.rules.stealth.hunting import stakes
from tableumpire.rules.stealth.hunting.grid import grid_of
from tableumpire.rules.stealth.hunting.heights import FLOOR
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
    path, to = _way(game, order, options_of(game.scenario).move_of(game.figure(name)))
    if len(path) > 1:
        why = reason(situation, order, game.place(name), to)
        ruling.log("move", why, name, path=path, secret=game.pieces[name].secret)
        guide(ruling, name, to, why, path)
    return len(path) > 1


def _way(game: Game, order: Order, allowance: float) -> tuple[Way, Stance]:
    """And where it ends. A climb costs its height, and one that he cannot finish waits for his next move."""
    board, figure, here = game.board, game.figure(order.name), game.place(order.name)
    if order.to is None:
        return (here.point,), here
    grid = grid_of(board)
    level = grid.level(grid.cell_of(here.point, here.z))
    if level or order.level:
        goal = board.stance(*order.to, z=order.level)
        whole = way_through(board, figure, here, (), goal)
        way = Crowd(game).stop_short(order.name, whole)[0]
        climb = max(abs(goal.z - here.z), climb_along(board, way, here, goal))
        is_there = len(way) > 1 and board.bears(*way[-1], goal.z)
        if is_there and allowed(length_of(way) + climb, allowance):
            return way, board.stance(*way[-1], bearing(*way[-2:]), z=goal.z)
    if level and not order.level:
        way = _walk(game, order.name, order.to, allowance - here.z, 0.0)
        if len(way) > 1:
            return way, stance_after(board, way)
    way = _walk(game, order.name, order.to, allowance, level)
    return way, board.stance(*way[-1], bearing(*way[-2:]), z=level) if len(way) > 1 else here


def _walk(game: Game, name: str, to: Point, allowance: float, level: float) -> Way:
    figure, here = game.figure(name), game.place(name).point
    way = shortest_path(game.board, here, to, figure.radius, height=figure.height, level=level)
    return Crowd(game).stop_short(name, cut(way, allowance))[0]


def march(game: Game, name: str, allowance: float) -> March:
    """Under the skirmish rules, where a building takes a whole move to climb, so that he does not."""
    known, here = situation_of(game), game.place(name)
    # If a low roll gets him nowhere better, he sets off for where a whole move would take him.
    for move in (allowance, max(allowance, options_of(game.scenario).move)):
        squad = (man._replace(move=move, shaken=False, climbs=min(man.climbs, FLOOR)) for man in known.squad)
        situation = known._replace(squad=tuple(squad))
        tasks = tasks_for(situation)
        if order := next_order(situation, tasks, frozenset([name]), moves=True, shoots=False):
            break
    order = order or Order(name, tasks[game.on_table(DEFENDERS).index(name)])
    way, to = _way(game, order, allowance)
    return March(way, to, reason(situation, order, here, to) if len(way) > 1 else holding(order))
