"""How long a unit's answer takes in a club game of 120 models.

python benchmarks/units.py

Every model carries a camera's error, so each blocked or partial sight is also weighed for doubt.
"""

import statistics
import time
from pathlib import Path
from random import Random

import tableumpire
from tableumpire.board.pieces import Stance
from tableumpire.rules.engine.commands import Begin, Seen
from tableumpire.rules.engine.judge import judge
from tableumpire.rules.engine.ruleset import rules_of
from tableumpire.rules.engine.state import new_game
from tableumpire.rules.scenarios.scenario_file import load_scenario, scenario_from

ERROR = 0.04
UNITS, MODELS = 12, 10


def club_game(options):
    """The sample's terrain and weapons, with six units of ten a side."""
    data = load_scenario(Path(tableumpire.__file__).parent / "samples" / "club.toml").model_dump(mode="json")
    pieces = [
        {"name": f"{unit}-{n}", "side": f"side {unit % 2}", "team": f"{unit}", "weapons": ["rifle", "pistol"]}
        for unit in range(UNITS)
        for n in range(MODELS)
    ]
    return judge(new_game(scenario_from(data | {"pieces": pieces, "options": options})), Begin())[0]


def moved(game, unit, random):
    x, y = 2 + unit // 2 * 9.5 + random.random(), (34 if unit % 2 else 5) + 3 * random.random()
    for n in range(MODELS):
        at = Stance(x + n % 5 * 1.3, y + n // 5 * 1.3, error=ERROR)
        game, _ = judge(game, Seen(piece=f"{unit}-{n}", at=at))
    return game


def answer_ms(game, unit):
    began = time.process_time()
    rules_of(game).unit_verdicts(game, f"{unit}-0", set(game.on_table()))
    return 1000 * (time.process_time() - began)


def main():
    print("CPU ms to answer for one unit against all six enemy units: median (worst)")
    for options in ({}, {"models_block": True}, {"sight_from": "anywhere"}):
        game, random = club_game(options), Random(1)
        for unit in range(UNITS):
            game = moved(game, unit, random)
        first, tapped, after = answer_ms(game, 0), [answer_ms(game, unit) for unit in range(UNITS)], []
        for unit in range(UNITS):
            game = moved(game, unit, random)
            after.append(answer_ms(game, unit))
        times = (f"{statistics.median(each):.0f} ({max(each):.0f})" for each in (tapped, after))
        print("{}: a tap {}; after the unit has moved {}; from cold {:.0f}".format(options, *times, first))


if __name__ == "__main__":
    main()
