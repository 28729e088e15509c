"""The stealth ruleset."""

from pydantic import JsonValue

from rules.measure import Measure
from rules.offers import Verdict
from rules.scenario import Scenario
from rules.state import Game
from rules.stealth.checks import check_scenario
from rules.stealth.keys import DEFENDERS, INFILTRATORS
from rules.stealth.patrols import next_moves
from rules.stealth.watch import Conduct, Going, judge_pair
from rules.tape import tape_of


class Stealth(Measure):
    def check(self, scenario: Scenario) -> None:
        check_scenario(scenario)

    def verdict(self, game: Game, observer: str, target: str) -> Verdict:
        tape = tape_of(game)
        verdict = tape.verdict(observer, target)
        if (game.figure(observer).side, game.figure(target).side) != (DEFENDERS, INFILTRATORS):
            return verdict
        status = game.pieces[target].status
        conduct: Conduct = "still"
        if "fired" in status:
            conduct = "firing"
        elif "sneaking" in status:
            conduct = "sneaking"
        elif status:
            conduct = "moving"
        going = Going(game.standing(target), (), conduct)
        found = judge_pair(game.scenario, game.standing(observer), going, tape.word(observer, target))
        return verdict.but(
            spotted=found.spotted,
            too_close=found.spotted is None,
            why=found.why,
            reported={"spotted": found.spotted},
        )

    def sentry_moves(self, game: Game) -> list[dict[str, JsonValue]]:
        return [
            {
                "name": move.name,
                "to": [round(each, 3) for each in move.to],
                "facing": round(move.facing, 1),
                "path": [[round(x, 3), round(y, 3)] for x, y in move.path],
                "why": move.why,
            }
            for move in next_moves(game)
        ]


RULESET = Stealth()
