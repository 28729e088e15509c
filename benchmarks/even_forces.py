"""Does stealth make up for the defenders' position, between even forces?

    python -m benchmarks.even_forces [--tables 150]

Each varied table is raided with and without stealth, by as many raiders as it has defenders.
"""

import argparse
from collections import Counter

from benchmarks.raid_tables import varied_raid
from tableumpire.rules.engine.headless import on_cores, play_game
from tableumpire.rules.engine.results import interval

COMBATS, POLICIES = ("basic", "sf-skirmish"), ("loud", "careful")


def raids_on(seed):
    raiders = sum(figure.side == "infiltrators" for figure in varied_raid(seed).pieces)
    even = varied_raid(seed, defenders=raiders)
    return {
        (combat, policy): play_game(even.but(options=even.options | {"combat": combat}), seed, policy)
        for combat in COMBATS
        for policy in POLICIES
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=150)
    tables = list(on_cores(raids_on, range(parser.parse_args().tables)))
    print("| Fight | Raiders | Win, 95% sure | Draw | Never spotted | Stalled |")
    for key in tables[0]:
        results, games = [table[key] for table in tables], len(tables)
        won = Counter(result.winner for result in results)
        low, high = interval(won["infiltrators"], games)
        unseen = sum(result.alarm_turn is None for result in results)
        print(
            f"| {' | '.join(key)} | {won['infiltrators'] / games:.0%} ({low:.0%} to {high:.0%}) "
            f"| {won[None] / games:.0%} | {unseen / games:.0%} | {sum(not each.ending for each in results)} |"
        )


if __name__ == "__main__":
    main()
