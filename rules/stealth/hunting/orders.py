"""Who acts next, and where he goes. Each spot in his reach is scored in shots: one fired is worth 1."""

import math
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from tableumpire.board.ground import Floats, Ints
from tableumpire.board.inputs.fields import Point
from tableumpire.board.sight import CLEAR
from tableumpire.rules.engine.moves import IN_PLACE
from tableumpire.rules.stealth.hunting.grid import Eye, Grid
from tableumpire.rules.stealth.hunting.situation import Defender, Lead, Situation
from tableumpire.rules.stealth.hunting.suspicion import elsewhere, eye_of
from tableumpire.rules.stealth.hunting.tasks import GLIMPSE, Task, gaps_to

# So many cells stand for the whole map when a spot's view is judged.
_SAMPLES = 12
# A shot can only remove one who is down already. One within a move of the objective must be stopped now.
_AT_THE_HELPLESS, _AT_THE_THREAT, _THREAT_WITHIN = 0.6, 1.3, 6.0
_RECOVERY = 0.7
# Each move is a miniature for the players to shift, so it must gain this much.
_TROUBLE = 0.08
# For each inch from his goal. A guard is held harder than a hunter is drawn.
_PULL = {"hunt": 0.06, "guard": 0.2, "fall back": 0.2, "return": 0.1}
_COVER = 0.1
# Of the harm of being shot at, what is left in cover, where a shock leaves him able to shoot back.
_IN_COVER = 0.8
# For a spot within so many inches of a comrade.
_BUNCHED, _ELBOW_ROOM = 0.12, 3.0
# For a guard who sees all round the foot of the objective.
_OVERLOOK = 0.5


class Order(NamedTuple):
    """He shoots first if he can. Otherwise he shoots after the move, if that gives him a target."""

    name: str
    task: Task
    aim: Literal["task", "shot", "hide", "recover"] = "task"
    to: Point | None = None
    quarry: str | None = None  # whom he hopes to shoot at, or hides from


def worth(situation: Situation, lead: Lead) -> float:
    """Of a shot at him."""
    grid, cell = situation.grid, situation.grid.cell_of(lead.trail.at)
    is_a_threat = any(gaps_to(grid, ward)[cell] <= _THREAT_WITHIN for ward in situation.at_stake)
    return (_AT_THE_HELPLESS if lead.helpless else 1) * (_AT_THE_THREAT if is_a_threat else 1)


def _whereabouts(grid: Grid, leads: tuple[Lead, ...]) -> tuple[list[Eye], Floats]:
    """Some places where raiders may be, and (leads, places) the chance that each is at each."""
    exact = [n for n, lead in enumerate(leads) if lead.trail.still > 0.05]
    eyes = [eye_of(leads[n].trail) for n in exact]
    stills = np.diag([lead.trail.still for lead in leads])[:, exact]
    maps = np.array([elsewhere(grid, lead.trail) for lead in leads]).reshape(len(leads), len(grid))
    if not maps.any():
        return eyes, stills
    # Systematic sampling, after which each cell's chance goes to the nearest sample.
    total = np.cumsum(maps.sum(0))
    cells = np.unique(np.searchsorted(total, total[-1] * (np.arange(_SAMPLES) + 0.5) / _SAMPLES))
    nearest = grid.walks[:, cells].argmin(1)[:, None] == np.arange(len(cells))
    return [*eyes, *map(grid.eye, cells)], np.hstack([stills, maps @ nearest])


class _Outlook:
    """How some cells stand to the raiders. Arrays are (leads, cells), or (cells) for all leads together."""

    def __init__(self, situation: Situation, cells: Ints) -> None:
        grid, leads = situation.grid, situation.leads
        eyes, chances = _whereabouts(grid, leads)
        shown = np.zeros((len(eyes), len(grid)))
        shown[:, cells] = grid.shown(eyes, cells)
        chances = chances * np.array([lead.weight for lead in leads])[:, None]
        self.worths = np.array([worth(situation, lead) for lead in leads])
        self.targets = self.worths[:, None] * (chances @ (shown >= GLIMPSE))
        self.shot = np.minimum(self.targets.sum(0), self.worths.max(initial=0))
        harm = np.where((shown < CLEAR) | grid.in_cover, _IN_COVER, 1) * (shown > 0)
        self.fire = (chances @ harm) * np.array([not lead.helpless for lead in leads])[:, None]


def _reach(grid: Grid, man: Defender, move: float) -> Ints:
    here, gaps = grid.cell_of(man.at), grid.gaps(man.at)
    walks = np.maximum(grid.walks[here] - gaps[here], gaps)
    return np.flatnonzero(grid.open & (walks <= move) & (gaps > IN_PLACE))


@lru_cache(maxsize=64)
def _overlook(grid: Grid, task: Task) -> list[Eye]:
    """A few spots from which a raider could get at what is guarded."""
    assert task.ward
    foot = np.flatnonzero(grid.open & (gaps_to(grid, task.ward) <= grid.side))
    return [grid.eye(cell) for cell in foot[:: max(1, len(foot) // 6)]]


def _duty(situation: Situation, task: Task, cells: Ints) -> Floats:
    """How well each cell serves his task."""
    grid = situation.grid
    to_go = grid.walks[grid.cell_of(task.goal), cells]
    if not task.ward:
        return np.asarray(-_PULL[task.kind] * to_go)
    strayed = np.where(gaps_to(grid, task.ward)[cells] > situation.guard_within, to_go, 0)
    foot = _overlook(grid, task)
    watched = (grid.shown(foot, cells) >= GLIMPSE).sum(0) / max(1, len(foot))
    return np.asarray(_OVERLOOK * watched - _PULL[task.kind] * strayed)


@lru_cache(maxsize=256)
def next_order(
    situation: Situation, tasks: tuple[Task, ...], ready: frozenset[str], *, moves: bool, shoots: bool
) -> Order | None:
    """For whichever of the `ready` gains most by acting. None if nobody gains."""
    grid, squad = situation.grid, situation.squad
    reaches = {
        n: _reach(grid, man, man.move if moves and not man.shaken else 0)
        for n, man in enumerate(squad)
        if man.name in ready
    }
    cells = np.array([grid.cell_of(man.at) for man in squad], np.intp)
    outlook = _Outlook(situation, np.unique(np.concatenate([cells, *reaches.values()])))
    options = [
        _best_for(situation, outlook, n, tasks[n], reach, moves=moves, shoots=shoots)
        for n, reach in reaches.items()
    ]
    gain, order = max(options, key=lambda option: round(option[0], 6), default=(0, None))
    return order if gain > 0 else None


def _best_for(
    situation: Situation, outlook: _Outlook, n: int, task: Task, reach: Ints, *, moves: bool, shoots: bool
) -> tuple[float, Order]:
    """What he gains over doing nothing, and how."""
    grid, man, names = situation.grid, situation.squad[n], [lead.trail.piece for lead in situation.leads]
    shot = max((outlook.worths[names.index(each)] for each in man.targets if shoots), default=0.0)
    if man.shaken and not shot:
        return _RECOVERY, Order(man.name, task, "recover")
    stay = shot, Order(man.name, task)
    if man.shaken or not moves or not man.move:
        return stay

    comrades = situation.squad[:n] + situation.squad[n + 1 :]
    room = np.array([grid.gaps(each.at) - each.radius - man.radius for each in comrades]).reshape(
        -1, len(grid)
    )
    room = room.min(0, initial=np.inf)
    for lead in situation.leads:
        if lead.trail.clue == "in sight":
            reach = reach[grid.gaps(lead.trail.at)[reach] > 2 * man.radius + IN_PLACE]
    cells = np.r_[grid.cell_of(man.at), reach[room[reach] > 0]]
    # A raider has one shot, so he is less to be feared by each the more of them he sees.
    shared = 1 + outlook.fire[:, [grid.cell_of(each.at) for each in comrades]].sum(1)
    danger = situation.temper.caution * (outlook.fire[:, cells] / shared[:, None])
    place = _duty(situation, task, cells) - danger.sum(0)
    place += _COVER * grid.in_cover[cells] - _BUNCHED * (room[cells] < _ELBOW_ROOM)
    # In a scurry he cannot shoot, but to find one who is lost is still worth something.
    lost = np.array([lead.trail.clue != "in sight" for lead in situation.leads], bool)
    hoped = outlook.shot[cells] if shoots else np.minimum(outlook.targets[lost][:, cells].sum(0), 1) / 2
    gains = np.maximum(shot, hoped if not shot else 0) + place - place[0] - _TROUBLE
    gains[0] = shot
    best = int(gains.round(6).argmax())

    is_far = math.dist(man.at, task.goal) > (IN_PLACE if task.kind == "return" else grid.side)
    if task.kind == "return" or (len(cells) == 1 and is_far):
        # A post is no spot of the grid's, and a slow piece may reach none.
        return (max(shot, _TROUBLE), Order(man.name, task, to=task.goal)) if is_far else stay
    if not best:
        return stay
    order, safer = Order(man.name, task, to=grid.spot(cells[best])), danger[:, 0] - danger[:, best]
    if safer.sum() > _TROUBLE and not outlook.fire[:, cells[best]].sum() > 0.5 and task.kind != "fall back":
        order = order._replace(aim="hide", quarry=names[int(safer.argmax())])
    elif shoots and not shot and (targets := outlook.targets[:, cells[best]] * ~lost).any():
        order = order._replace(aim="shot", quarry=names[int(targets.argmax())])
    return float(gains[best]), order
