"""The fight after the alarm by the players' own rules, while the raid's clock runs on by their rounds."""

from tableumpire.board.wording import say
from tableumpire.rules.engine.offers import Scene
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.measure.ruleset import Measure
from tableumpire.rules.measure.tally import change_tally
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.pressure import clock
from tableumpire.rules.stealth.pressure.shown import with_pressure
from tableumpire.rules.stealth.raid import change_raid


class TimedMeasure(Measure):
    def begin(self, ruling: Ruling) -> None:
        change_raid(ruling, phase="manual")
        super().begin(ruling)
        change_tally(ruling, round=ruling.game.turn)

    def scene(self, game: Game) -> Scene:
        return with_pressure(game, super().scene(game))

    def carry_on(self, ruling: Ruling) -> None:
        clock.keep_time(ruling, _leave_it_to_the_players)

    def amended(self, ruling: Ruling, before: Scenario) -> None:
        clock.hold_back_reserves(ruling, before)


def _leave_it_to_the_players(ruling: Ruling) -> None:
    ruling.finish(None, say("own-rules-decide", "Your own rules say who has won."))


RULES = TimedMeasure()
