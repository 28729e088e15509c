"""The task at the objective: setting a charge, freeing the captive or taking the prize."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import shapely

from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.paths import standing_room
from tableumpire.board.pieces import Stance
from tableumpire.board.ranges import CONTACT, Standing, range_to_shape
from tableumpire.board.terrain import Terrain
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.offers import Action, Notice
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import odds
from tableumpire.rules.stealth.mission.keys import cast_as, kind_of, mission_of, roles_of
from tableumpire.rules.stealth.mission.progress import HELD_BACK, dropped_prize, still_to_do
from tableumpire.rules.stealth.raid import change_raid, raid_of
from tableumpire.rules.stealth.setup.options import options_of

# Confirms a piece's provisional move, if it has one, and says whether it may still do what it was about to.
Settle = Callable[[Ruling, str], bool]
# Inches from an objective, within which a raider who is not touching it probably means to be.
_NEARLY = 1.0


class Task(NamedTuple):
    to_do: Text  # "set the charge"
    success: str
    bungled: str  # what he fumbles


def task_of(game: Game) -> Task:
    if captive := cast_as(game.scenario, "captive"):
        return Task(say("free-captive", "free {piece}", captive), "the captive is freed", "the lock")
    if kind_of(game.scenario) == "steal":
        prize = mission_of(game.scenario).prize
        return Task(say("take-prize", "take {text}", prize), "he has it", "the lock")
    return Task("set the charge", "the charge is set", "the charge")


def hold_back(ruling: Ruling) -> None:
    """Before the raid, takes the captive and the spare figures out of play."""
    roles = roles_of(ruling.game.scenario)
    for name, state in ruling.game.pieces.items():
        if roles.get(name) in HELD_BACK:
            ruling.change_piece(name, at=None, out=roles[name])
        elif state.out in HELD_BACK:
            ruling.change_piece(name, out=None)


def _touched(game: Game, name: str, left: list[Terrain]) -> Terrain | None:
    standing = game.standing(name)
    reach = CONTACT + standing.stance.error + ROUNDING
    return next((feature for feature in left if _range_to(standing, feature) <= reach), None)


@lru_cache(maxsize=4096)
def _range_to(standing: Standing, feature: Terrain) -> float:
    return range_to_shape(standing, feature.footprint)


def has_been_tried(game: Game) -> bool:
    """There is one try a turn. Picking up what was dropped is no try."""
    return raid_of(game).task_turn == game.turn and not dropped_prize(game)


def able_to_try(game: Game, names: list[str]) -> list[str]:
    left = [] if has_been_tried(game) else still_to_do(game)
    return [name for name in names if left and _touched(game, name, left)]


def near_misses(game: Game, names: list[str]) -> Iterator[Notice]:
    """Says why the task is not on offer, as a small screen cannot show so narrow a gap."""
    for site in () if has_been_tried(game) or able_to_try(game, names) else still_to_do(game):
        for name in names:
            if (gap := _range_to(game.standing(name), site)) <= _NEARLY:
                form = "{piece} is {length} short of touching {text}."
                yield Notice(text=say("short-of-objective", form, name, gap, site.name), piece=name)


def task_offers(game: Game, names: list[str], settle: Settle) -> Iterator[Offer]:
    for name in able_to_try(game, names):
        score, task = options_of(game.scenario).task_on, task_of(game)
        label = say("do-task", "{piece}: {text}", name, task.to_do)
        action = Action(id="task", label=label, piece=name, primary=True)
        if not dropped_prize(game):
            why = say("why-task", "It needs {count} or more, and there is one try a turn.", score)
            action = action.but(odds=odds.at_least(score, task.success), why=why)
        yield Offer(action, _try_task, name, settle)


def _try_task(ruling: Ruling, name: str, settle: Settle) -> None:
    if not settle(ruling, name) or not (site := _touched(ruling.game, name, still_to_do(ruling.game))):
        return
    scenario = ruling.game.scenario
    if not (dropped_prize(ruling.game) or _succeeds(ruling, name)):
        return
    if captive := cast_as(scenario, "captive"):
        text = say("frees", "{piece} frees {piece}.", name, captive)
        why = say("joins", "{piece} is free, and moves as an infiltrator from now on.", captive)
        ruling.send(captive, _beside(ruling.game, captive, name, site), why)
    elif kind_of(scenario) == "steal":
        text = say("takes-prize", "{piece} takes {text}.", name, mission_of(scenario).prize)
        change_raid(ruling, carrier=name)
    else:
        text = say("sets-charge", "{piece} sets a charge at {text}.", name, site.name)
        change_raid(ruling, charges=(*raid_of(ruling.game).charges, site.name))
    ruling.log("task", text, name, tone="good")


def _succeeds(ruling: Ruling, name: str) -> bool:
    score, task = options_of(ruling.game.scenario).task_on, task_of(ruling.game)
    # A saved game may hold this question open, and its answer is matched by the message.
    asked = (
        say("roll-task", "Roll for {piece} to set the charge.", name)
        if kind_of(ruling.game.scenario) == "sabotage"
        else say("roll-to", "Roll for {piece} to {text}.", name, task.to_do)
    )
    (die,) = ruling.roll(
        asked,
        piece=name,
        why=say("he-needs", "He needs {count} or more.", score),
        odds=odds.at_least(score, task.success),
    )
    change_raid(ruling, task_turn=ruling.game.turn)
    if die < score:
        form = "{piece} fumbles {text}: {count}, and it needs {count}."
        ruling.log("task", say("fumbles-task", form, name, task.bungled, die, score), name, tone="warning")
    return die >= score


def _beside(game: Game, captive: str, rescuer: str, site: Terrain) -> Stance:
    """The free spot nearest the rescuer, on the side of the place that he comes out of."""
    figure, here = game.figure(captive), game.place(rescuer)
    taken = [
        shapely.Point(stance.point).buffer((max(piece.base) + max(figure.base)) / 2 + 0.1)
        for piece, stance in map(game.standing, game.on_table())
    ]
    room = standing_room(game.board, figure.radius, height=figure.height).difference(shapely.union_all(taken))
    towards = shapely.LineString([here.point, site.footprint.centroid.coords[0]]).interpolate(0.1)
    x, y = here.point if room.is_empty else shapely.shortest_line(room, towards).coords[0]
    return game.stance_at(captive, (x, y), here.facing)
