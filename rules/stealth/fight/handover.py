"""The fight after the alarm under the SF skirmish rules, with the mission still deciding the game."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tableumpire.board.inputs.fields import Point
from tableumpire.board.wording import say
from tableumpire.rules.engine.offers import Notice, Scene
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.skirmish.battle import acting
from tableumpire.rules.skirmish.briefing import Briefing, Goal, March
from tableumpire.rules.skirmish.ruleset import Skirmish
from tableumpire.rules.skirmish.seeing.field import field_of
from tableumpire.rules.skirmish.turn import activation, turns
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.fight import defenders
from tableumpire.rules.stealth.hunting.knowledge import hear, look, situation_of
from tableumpire.rules.stealth.hunting.showing import clue_marks, suspicion_map
from tableumpire.rules.stealth.hunting.tasks import tasks_for
from tableumpire.rules.stealth.pressure import clock
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.pressure.shown import with_pressure
from tableumpire.rules.stealth.raid import change_raid
from tableumpire.rules.stealth.scene import ending, mission_marks
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS

# A base this near an edge may step off it: the skirmish has already measured the move that took it there.
_AT_THE_EDGE = 1.0
# A raider in cover must be rolled for, so a look at cover leaves this much of the chance that he is there.
_OVERLOOKED = 0.6
# The hunt's usual caution of a half is the skirmish's 1.
_EVEN_CAUTION = 2


class RaidersSkirmish(Skirmish):
    """The app plays the defenders."""

    def offers(self, game: Game) -> Iterator[Offer]:
        yield from super().offers(game)
        names = [name for name in acting(game) if game.figure(name).side == INFILTRATORS]
        edges = {name: mission.way_out(game, name, game.figure(name).radius + _AT_THE_EDGE) for name in names}
        for offer in (*mission.task_offers(game, names, _settle), *mission.leave_offers(game, edges, _leave)):
            yield offer.but(id=f"raid:{offer.action.id}")

    def scene(self, game: Game) -> Scene:
        if game.outcome:
            return ending(game)
        scene = super().scene(game)
        aim = Notice(text=say("aim", "The infiltrators must {text}.", mission.aim(game)), tone="plain")
        marks = (*scene.marks, *mission_marks(game), *clue_marks(game))
        notices = (*scene.notices, aim)
        return with_pressure(game, scene.but(marks=marks, notices=notices, has_suspicion_map=True))

    def suspicion(self, game: Game) -> NDArray[np.uint8]:
        return suspicion_map(game)

    def blind_to(self, game: Game) -> str | None:
        return DEFENDERS if is_blind(game) else None

    def amended(self, ruling: Ruling, before: Scenario) -> None:
        clock.hold_back_reserves(ruling, before)
        super().amended(ruling, before)

    def carry_on(self, ruling: Ruling) -> None:
        super().carry_on(ruling)
        _keep_up_the_hunt(ruling)
        self.decide(ruling)

    def briefing(self, game: Game, side: str) -> Briefing:
        """For when they have somebody to shoot at: guards keep to their places even then."""
        situation = situation_of(game)
        goals = tuple(
            Goal("hold", task.goal, task.ward.name, situation.guard_within, man.name)
            for man, task in zip(situation.squad, tasks_for(situation), strict=True)
            if task.ward
        )
        return Briefing(goals, _EVEN_CAUTION * situation.temper.caution)

    def march(self, game: Game, name: str, allowance: float) -> March:
        return defenders.march(game, name, allowance)

    def decide(self, ruling: Ruling) -> None:
        mission.decide(ruling)
        clock.keep_time(ruling, mission.decide)


RULES = RaidersSkirmish()


def take_over(ruling: Ruling, spotted: list[str]) -> None:
    change_raid(ruling, phase="skirmish")
    turns.join_battle(ruling, automatic=DEFENDERS, first=INFILTRATORS, spotted=spotted)


def _keep_up_the_hunt(ruling: Ruling) -> None:
    """They see whom the skirmish says that they have spotted, and hear every shot."""
    game, raiders = ruling.game, ruling.game.on_table(INFILTRATORS)
    for name in dict.fromkeys(event.piece for event in ruling.events if event.kind == "shot" and event.path):
        if name and name in raiders:
            hear(ruling, name)
    if not any(game.pieces[name].move for name in game.on_table()):
        look(ruling, field_of(game).known(DEFENDERS).intersection(raiders), _OVERLOOKED)


def _settle(ruling: Ruling, name: str) -> bool:
    """Overwatch may stop him on the way."""
    if ruling.game.pieces[name].move:
        activation.confirm_moves(ruling)
    return ruling.game.pieces[name].place is not None


def _leave(ruling: Ruling, name: str, edge: Point) -> None:
    if _settle(ruling, name):
        mission.take_off(ruling, name, edge)
