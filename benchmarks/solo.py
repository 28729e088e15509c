"""The automatic skirmish side against two others, between equal forces on varied tables.

random: whatever the page offers. Its moves are not even held to their allowance.
plain: walks to the nearest objective, or else at the nearest enemy, seen or not, and shoots the nearest.
Each table is played from both ends, and every other one has three objectives.
"""

import argparse
import math
import sys
import time
from collections import Counter
from random import Random

import numpy as np
from raid_tables import varied_raid

from tableumpire.board.paths import cut, shortest_path
from tableumpire.rules.engine.commands import Drag
from tableumpire.rules.engine.headless import on_cores, play_out
from tableumpire.rules.engine.judge import legal_actions
from tableumpire.rules.engine.objectives import objectives_of
from tableumpire.rules.engine.results import interval
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.rules.skirmish import unattended
from tableumpire.rules.skirmish.battle import acting, activation_of, battle_of

# The weights in rules/skirmish/automatic were chosen on tables below this.
FIRST_TABLE = 1000
OPPONENTS = ("random", "plain")
SIDES = ("red", "black")
TEAMS = [
    ("combat", "marine", ["rifle/ugl", "rifle/ugl", "saw", "rifle"]),
    ("combat", "marine", ["rifle", "saw", "rocket-launcher"]),
    ("power-armour", "marine", ["power-rifle", "hsw"]),
    ("heavy-work", "contractor", ["shotgun", "shotgun", "rifle", "saw"]),
]
HULL = {"base_mm": [60, 100], "height_mm": 40}
MACHINES = {
    "imp": HULL,
    "paladin": HULL,
    "ferret": {"base_mm": [45, 75]},
    "gunship": {"base_mm": 60, "elevation": 1.5},
    "gunbot": {"base_mm": 30},
}


def battle(table, automatic):
    random, raid = Random(f"forces {table}"), varied_raid(FIRST_TABLE + table)
    force = [
        {"name": f"{team}{n}", "team": team, "suit": suit, "training": training, "weapons": [weapon]}
        for team, (suit, training, weapons) in zip("ABC", random.choices(TEAMS, k=3), strict=True)
        for n, weapon in enumerate(weapons)
    ]
    force += [{"name": key, "profile": key, **MACHINES[key]} for key in random.sample(list(MACHINES), 2)]
    scenario = {
        "ruleset": "sf-skirmish",
        "table": {"width": raid.table.width, "depth": raid.table.depth},
        "options": {"automatic": automatic},
        "terrain": [feature.model_dump(exclude_defaults=True) for feature in raid.terrain],
        "pieces": [
            each | {"name": f"{side} {each['name']}", "side": side} for side in SIDES for each in force
        ],
    }
    return scenario_from(scenario)


def plain(seat):
    def take(*ids):
        offered = {action.id: action for action in legal_actions(seat.game)}
        action = next((offered[key] for key in ids if key in offered), None)
        if action:
            seat.act(action.id, action.piece, target=action.targets[0].id if action.targets else None)
        return action

    def still_acting():
        return battle_of(seat.game).activation and acting(seat.game)

    side = battle_of(seat.game).chit
    take(legal_actions(seat.game)[0].id)
    if not still_acting():
        return
    game, here = seat.game, seat.game.place(acting(seat.game)[0]).point
    held = [each.at for each in objectives_of(game.scenario)]
    enemies = [game.place(name).point for name in game.on_table() if game.figure(name).side != side]
    goal = min(held or enemies or [here], key=lambda at: math.dist(at, here))
    has_shot = any(action.id == "order:stand" and action.odds for action in legal_actions(game))
    if math.dist(goal, here) < 2 if held else has_shot:
        take("order:stand")
    elif take("order:advance"):
        for name in acting(seat.game):
            way = shortest_path(game.board, game.place(name).point, goal, game.figure(name).radius)
            seat.tell(Drag(piece=name, to=cut(way, activation_of(seat.game).allowance)[-1]))
        take("confirm")
    for action in ("shoot", "end"):
        if battle_of(seat.game).activation:
            take(action)


def play(job):
    """The result for the automatic side, how long each of its taps took, and its moves that broke a rule."""
    opponent, game = job
    side, scenario = SIDES[game % 2], battle(game // 2, SIDES[game % 2])
    if game // 2 % 2:
        scenario, _ = unattended.unattended(scenario)
    seat, taps, told = Seat(scenario, game), [], Counter()
    for action in ("line-up", *["objectives"] * (game // 2 % 2 == 0), "start"):
        seat.act(action)

    def policy(seat):
        if battle_of(seat.game).chit != side:
            (plain if opponent == "plain" else unattended.at_random)(seat)
            return
        start, logged = time.process_time(), len(seat.log)
        seat.act("play")
        taps.append(1000 * (time.process_time() - start))
        told.update(event.kind for event in seat.log[logged:])

    result = play_out(seat, policy)
    outcome = "stalled" if result.ending is None else {side: "won", None: "drawn"}.get(result.winner, "lost")
    return outcome, taps, told


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=100, help="against each")
    parser.add_argument("--cores", type=int)
    parser.add_argument("--against", nargs="+", choices=OPPONENTS, default=OPPONENTS)
    parser.add_argument("--require", type=float, default=0, help="fail if it wins under this share")
    given = parser.parse_args()
    failed = False
    for opponent in given.against:
        played = list(on_cores(play, [(opponent, n) for n in range(given.games)], given.cores))
        count, told = Counter(each[0] for each in played), sum((each[2] for each in played), Counter())
        taps, (low, high) = np.concatenate([each[1] for each in played]), interval(count["won"], given.games)
        print(
            f"against {opponent}: won {count['won']} of {given.games} ({low:.0%} to {high:.0%}), "
            f"drew {count['drawn']}, lost {count['lost']}, stalled {count['stalled']}; "
            f"{told['warning']} warnings in {told['move']} moves; "
            f"ms of CPU a tap: median {np.median(taps):.0f}, 99th percentile {np.percentile(taps, 99):.0f}"
        )
        with_objectives = [each[0] for n, each in enumerate(played) if n // 2 % 2 == 0]
        print(f"  with objectives it won {with_objectives.count('won')} of {len(with_objectives)}")
        failed |= bool(count["stalled"]) or count["won"] < given.require * given.games
    sys.exit(failed)


if __name__ == "__main__":
    main()
