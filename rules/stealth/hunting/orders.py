"""Who acts next, and where he goes. Each spot in his reach is scored in shots, as `stakes` values them."""

import math
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from tableumpire.board.ground import Floats, Ints
from tableumpire.board.inputs.fields import Point
from tableumpire.rules.engine.moves import IN_PLACE
from tableumpire.rules.stealth.hunting import stakes
from tableumpire.rules.stealth.hunting.grid import GLIMPSE, Eye, Grid
from tableumpire.rules.stealth.hunting.outlook import Outlook
from tableumpire.rules.stealth.hunting.situation import Defender, Lead, Situation
from tableumpire.rules.stealth.hunting.stakes import gaps_to
from tableumpire.rules.stealth.hunting.tasks import Task
from tableumpire.rules.stealth.mission import Ward

_RECOVERY = 0.7
# Each move is a miniature for the players to shift, so it must gain this much.
_TROUBLE = 0.1
# For each inch from his goal. A guard is held harder than a hunter is drawn.
_PULL = {"hunt": 0.08, "guard": 0.3, "fall back": 0.3, "return": 0.1, "hide": 0.02}
# One who is at his goal already need not keep to the very spot.
_ANCHOR = 0.02
# Of a shot now, for having the target in view next turn.
_IN_VIEW = 0.25
# Of a shot, for finding a lost raider when he cannot shoot. A hunter discounts the risk from such a one.
_FINDING, _UNSEEN_RISK = 0.5, 0.3
_COVER = 0.2
# For a spot within so many inches of a comrade.
_BUNCHED, _ELBOW_ROOM = 0.12, 3.0
# For a guard who alone sees all round the foot of the objective.
_OVERLOOK = 1.5
# The `caution` of the officer whom the raiders have come for.
_HUNTED = 12.0


class Order(NamedTuple):
    """He shoots before any move, unless he moves for a better shot."""

    name: str
    task: Task
    aim: Literal["task", "shot", "hide", "watch", "recover"] = "task"
    to: Point | None = None
    quarry: Lead | None = None  # whom he means to shoot at, hide from or watch
    holds_fire: bool = False
    level: float = 0.0  # of `to`


@lru_cache(maxsize=256)
def next_order(
    situation: Situation, tasks: tuple[Task, ...], ready: frozenset[str], *, moves: bool, shoots: bool
) -> Order | None:
    """For whichever of the `ready` gains most by acting. None if nobody gains."""
    squad, targets = situation.squad, stakes.targets(situation)
    cells = np.array([man.cell for man in squad], np.intp)
    options, movers = list[tuple[float, Order]](), {}
    for n, man in enumerate(squad):
        if man.name not in ready:
            continue
        shot = max((targets[each] for each in man.targets if shoots), default=0.0)
        options.append((shot, Order(man.name, tasks[n])))
        if man.shaken:
            options.append((_RECOVERY, Order(man.name, tasks[n], "recover")))
        elif moves and man.move:
            movers[n] = shot, _reach(situation, man, tasks[n])
    if movers:
        outlook = Outlook(
            situation, np.unique(np.concatenate([cells, *(each for _, each in movers.values())]))
        )
        for n, (shot, reach) in movers.items():
            spots = _Spots(
                situation, outlook, squad[n], tasks[n], np.r_[cells[n], reach], np.delete(cells, n)
            )
            options.append(spots.best(shot, shoots=shoots))
    gain, order = max(options, key=lambda option: round(option[0], 6), default=(0, None))
    return order if gain > 0 else None


def _reach(situation: Situation, man: Defender, task: Task) -> Ints:
    """The cells within his move that are not known to be taken. He climbs only if his goal is up there."""
    grid = situation.grid
    here, gaps = man.cell, grid.gaps(man.at)
    walks = np.maximum(grid.walks[here] - gaps[here], gaps)
    room = grid.up_to(grid.tiers[[here, grid.cell_of(task.goal, task.level)]].max())
    cells = np.flatnonzero(room & (walks <= man.move) & (gaps > IN_PLACE))
    taken = [each.at for each in situation.squad if each is not man]
    taken += [lead.trail.at for lead in situation.leads if lead.in_sight]
    clear = np.hypot(*(grid.spots[cells, None] - np.reshape(taken, (-1, 2))).T).min(0, initial=np.inf)
    return np.compress(clear > man.radius + max(each.radius for each in situation.squad), cells)


@lru_cache(maxsize=64)
def _foot(grid: Grid, ward: Ward) -> list[Eye]:
    """A few spots from which a raider could get at it."""
    foot = np.flatnonzero(grid.open & (gaps_to(grid, ward) <= grid.side))
    return [grid.eye(cell) for cell in foot[:: max(1, len(foot) // 8)]]


class _Spots:
    """The places that one man could end his move in. The first is where he stands."""

    def __init__(
        self, situation: Situation, outlook: Outlook, man: Defender, task: Task, cells: Ints, comrades: Ints
    ) -> None:
        self.situation, self.outlook, self.man, self.task = situation, outlook, man, task
        self.grid, self.cells, self.comrades = situation.grid, cells, comrades

    def _duty(self) -> Floats:
        grid, task = self.grid, self.task
        to_go = grid.walks[grid.cell_of(task.goal, task.level), self.cells]
        if not task.ward:
            return np.asarray(-(_ANCHOR if task.goal == self.man.at else _PULL[task.kind]) * to_go)
        strayed = np.clip(gaps_to(grid, task.ward)[self.cells] - self.situation.guard_within, 0, 1) * to_go
        sees = grid.shown(_foot(grid, task.ward), np.r_[self.cells, self.comrades]) >= GLIMPSE
        his, theirs = np.hsplit(sees, [len(self.cells)])
        watched = (1 / (1 + theirs.sum(1))) @ his / max(1, len(sees))
        return np.asarray(_OVERLOOK * watched - _PULL[task.kind] * strayed)

    def _danger(self) -> Floats:
        """(leads, cells). A raider has one shot, so the more of them he sees the less each need fear it."""
        fire = self.outlook.fire
        if self.task.kind == "hide":
            return _HUNTED * fire[:, self.cells]
        shared = 1 + fire[:, self.comrades].sum(1, keepdims=True)
        heeded = np.where(self.outlook.lost & (self.task.kind == "hunt"), _UNSEEN_RISK, 1)[:, None]
        return np.asarray(self.situation.temper.caution * heeded * fire[:, self.cells] / shared)

    def best(self, shot: float, *, shoots: bool) -> tuple[float, Order]:
        """What he gains by his best move, with the `shot` that he has now or a better one from there."""
        grid, cells, man, task = self.grid, self.cells, self.man, self.task
        is_far = math.dist(man.at, task.goal) > (IN_PLACE if task.kind == "return" else grid.side)
        if task.kind == "return" or len(cells) == 1:
            # A post is no spot of the grid's, and a slow piece may reach none.
            return is_far * _TROUBLE, Order(man.name, task, to=task.goal, level=task.level)
        dangers, find = self._danger(), self.outlook.find[cells]
        merits = np.array(
            [
                self._duty(),
                _COVER * grid.in_cover[cells] - dangers.sum(0),
                _IN_VIEW * self.outlook.view(cells, self.comrades),
                -_BUNCHED * (grid.apart[np.ix_(self.comrades, cells)] < _ELBOW_ROOM).any(0),
            ]
        )
        merits -= merits[:, :1].copy()
        hoped = np.maximum(shot, self.outlook.shot[cells]) if shoots else _FINDING * (find - find[0])
        gains = hoped + merits.sum(0) - _TROUBLE
        best = 1 + int(gains[1:].round(6).argmax())
        to, level = grid.spot(cells[best]), grid.level(cells[best])
        order = Order(man.name, task, to=to, holds_fire=hoped[best] > shot + _TROUBLE, level=level)
        if self.situation.leads and task.kind != "fall back":
            order = self._explained(order, best, merits[:, best], dangers[:, 0] - dangers[:, best], shoots)
        return float(gains[best]), order

    def _explained(self, order: Order, best: int, merits: Floats, escaped: Floats, shoots: bool) -> Order:
        """By what he gains most from the move."""
        leads, targets = self.situation.leads, self.outlook.targets[:, self.cells[best]]
        quarry, (duty, safety, view, _) = leads[int(targets.argmax())], merits
        is_new = quarry.trail.piece not in self.man.targets
        if shoots and order.holds_fire and quarry.in_sight and (is_new or safety > duty):
            return order._replace(aim="shot", quarry=quarry)
        if not order.holds_fire and escaped.max() > 0 and safety > max(duty, view):
            return order._replace(aim="hide", quarry=leads[int(escaped.argmax())])
        return order._replace(aim="watch", quarry=quarry) if targets.any() and duty <= 0 else order
