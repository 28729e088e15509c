"""The fight after the alarm under the SF skirmish rules, with the mission still deciding the game."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from tableumpire.board.inputs.fields import Point
from tableumpire.rules.engine.commands import Act
from tableumpire.rules.engine.offers import Notice, Scene
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.fight.defenders import march, note_the_enemy
from tableumpire.rules.stealth.raid import Offer
from tableumpire.rules.stealth.scene import mission_marks
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS

if TYPE_CHECKING:
    from tableumpire.rules.skirmish.ruleset import Skirmish

# A base this near an edge may step off it: the skirmish has already measured the move that took it there.
_AT_THE_EDGE = 1.0


@cache
def skirmish() -> "Skirmish":
    # Most raids never need it, and `report` starts faster without.
    from tableumpire.rules.skirmish.ruleset import Skirmish

    return Skirmish(march=march, decide=mission.decide)


def _offers(game: Game) -> Iterator[Offer]:
    acting = [name for name in skirmish().acting(game) if name in game.on_table(INFILTRATORS)]
    yield from mission.task_offers(game, acting, _settle)
    edges = {name: mission.way_out(game, name, game.figure(name).radius + _AT_THE_EDGE) for name in acting}
    yield from mission.leave_offers(game, edges, _leave)


def _settle(ruling: Ruling, name: str) -> bool:
    """Overwatch may stop him on the way."""
    if ruling.game.pieces[name].move:
        skirmish().confirm_moves(ruling)
    return ruling.game.pieces[name].place is not None


def _leave(ruling: Ruling, name: str, edge: Point) -> None:
    if _settle(ruling, name):
        mission.take_off(ruling, name, edge)


def scene(game: Game) -> Scene:
    theirs = skirmish().scene(game)
    ours = [each.action.but(id=f"raid:{each.action.id}") for each in _offers(game)]
    return theirs.but(
        actions=(*theirs.actions, *ours),
        marks=(*theirs.marks, *mission_marks(game)),
        notices=(*theirs.notices, Notice(text=f"The infiltrators must {mission.aim(game)}.", tone="plain")),
    )


def act(ruling: Ruling, act: Act) -> None:
    for action, take in _offers(ruling.game):
        if (f"raid:{action.id}", action.piece) == (act.action, act.piece):
            take(ruling, act)
            return
    note_the_enemy(ruling)
    skirmish().act(ruling, act)


def take_over(ruling: Ruling, spotted: list[str]) -> None:
    skirmish().take_over(ruling, automatic=DEFENDERS, first=INFILTRATORS, spotted=spotted)
