"""A position judged once, with no turns: what the `report` command prints."""

from collections.abc import Mapping, Sequence

from pydantic import JsonValue

from tableumpire.board.pieces import Die, Stance
from tableumpire.rules.engine.ruleset import ruleset_named
from tableumpire.rules.engine.state import Game, new_game
from tableumpire.rules.scenarios.scenario import Noise, PatrolPoint, Scenario

Row = dict[str, JsonValue]


def as_photographed(scenario: Scenario, stances: Mapping[str, Stance], dice: Sequence[Die]) -> Game:
    """Pieces stand where they were found, and dice take the place of the scenario's points and noises."""
    red = {die.value: (die.x, die.y) for die in dice if die.colour == "red" and die.value}
    points = {point.number: point.at for point in scenario.patrol_points} | red
    noises = tuple(Noise(at=(die.x, die.y)) for die in dice if die.colour == "green")
    game = new_game(
        scenario.but(
            patrol_points=tuple(PatrolPoint(number=n, at=at) for n, at in sorted(points.items())),
            noises=noises or scenario.noises,
        )
    )
    return game.but(pieces={n: state.but(at=stances.get(n, state.at)) for n, state in game.pieces.items()})


def report_of(game: Game) -> dict[str, list[Row]]:
    ruleset, names = ruleset_named(game.ruleset), game.on_table()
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
            "why": v.why,
        }
        for v in verdicts
    ]
    return {"pairs": pairs, "sentry_moves": ruleset.sentry_moves(game)}
