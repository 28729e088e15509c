"""A position judged once, with no turns: what the `report` command prints."""

from collections.abc import Mapping, Sequence

from pydantic import JsonValue

from tableumpire.board.pieces import Die, Stance
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.ruleset import rules_of
from tableumpire.rules.engine.state import Game, new_game
from tableumpire.rules.scenarios.scenario import Scenario

Row = dict[str, JsonValue]


def as_photographed(scenario: Scenario, stances: Mapping[str, Stance], dice: Sequence[Die]) -> Game:
    """Pieces stand where they were found, and the dice mean what the ruleset says."""
    game = new_game(ruleset_named(scenario.ruleset).with_dice(scenario, dice))
    return game.but(pieces={n: state.but(at=stances.get(n, state.at)) for n, state in game.pieces.items()})


def report_of(game: Game) -> dict[str, list[Row]]:
    ruleset, names = rules_of(game), game.on_table()
    verdicts = [
        ruleset.verdict(game, observer, target)
        for observer in names
        for target in names
        if game.figure(observer).side != game.figure(target).side
    ]
    pairs: list[Row] = [
        {
            "from": v.observer,
            "to": v.target,
            "range": round(v.range, 3),
            "sight": v.sight,
            **v.reported,
            "why": str(v.why),
        }
        for v in verdicts
    ]
    # The output has had this key under every ruleset.
    return {"pairs": pairs, "sentry_moves": [], **ruleset.reported(game)}
