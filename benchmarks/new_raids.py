"""How often the automatic raiders win raids that were rolled as easy, normal and hard.

Each raid is rolled on a varied table of its own, and then played afresh on seeds that its trials never used.
"""

import argparse
import math
import time
from statistics import fmean, median

from benchmarks.raid_tables import varied_raid
from tableumpire.rules.engine.headless import on_cores, play_games
from tableumpire.rules.engine.results import interval
from tableumpire.rules.engine.rolling import AIMS
from tableumpire.rules.stealth.mission import mission_of
from tableumpire.rules.stealth.rolling.trials import roll_raid


def measure(job):
    seed, difficulty, games = job
    told, start = [], time.process_time()
    raid = roll_raid(varied_raid(seed), difficulty, seed, told.append, cores=1)
    seconds, mission = time.process_time() - start, mission_of(raid)
    fresh = list(play_games(raid, games, seed, cores=1))
    return {
        "difficulty": difficulty,
        "kind": mission.kind,
        "stated": mission.rolled.won / mission.rolled.games,
        "won": sum(result.winner == "infiltrators" for result in fresh),
        "stalled": sum(result.ending is None for result in fresh),
        "trials": told[-1].games,
        "seconds": seconds,
    }


def usual_miss(raids, games):
    """The root mean square by which a raid's true chance misses its aim, with the dice's share taken out."""
    rates = [(raid["won"] / games, AIMS[raid["difficulty"]]) for raid in raids]
    return math.sqrt(
        max(0, fmean((rate - aim) ** 2 - rate * (1 - rate) / (games - 1) for rate, aim in rates))
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--raids", type=int, default=8, help="of each difficulty")
    parser.add_argument("--games", type=int, default=60, help="fresh ones, for each raid")
    parser.add_argument("--seed", type=int, default=0, help="of the first table")
    parser.add_argument("--cores", type=int)
    parser.add_argument(
        "--require", type=float, metavar="MISS", help="fail if the usual miss is more, as 0.15"
    )
    asked = parser.parse_args()

    jobs = [(asked.seed + n, each, asked.games) for n, each in enumerate(list(AIMS) * asked.raids)]
    raids = []
    for (seed, *_), raid in zip(jobs, on_cores(measure, jobs, asked.cores), strict=True):
        raids.append(raid)
        print(
            f"table {seed:3} {raid['difficulty']:6} {raid['kind']:12} stated {raid['stated']:4.0%}  fresh "
            f"{raid['won'] / asked.games:4.0%}  {raid['trials']:3} trials  {raid['seconds']:3.0f} s of CPU",
            flush=True,
        )
    for difficulty, aim in AIMS.items():
        wins = [raid["won"] for raid in raids if raid["difficulty"] == difficulty]
        low, high = interval(sum(wins), len(wins) * asked.games)
        print(
            f"{difficulty:6} aim {aim:.0%}  won {fmean(wins) / asked.games:.0%} ({low:.0%} to {high:.0%})  "
            f"single raids {min(wins) / asked.games:.0%} to {max(wins) / asked.games:.0%}"
        )
    miss, seconds = usual_miss(raids, asked.games), [raid["seconds"] for raid in raids]
    print(
        f"A raid misses its aim by {miss:.1%} (root mean square). Stalls: {sum(r['stalled'] for r in raids)}."
    )
    print(
        f"Rolling one: median {median(raid['trials'] for raid in raids):.0f} trial games and "
        f"{median(seconds):.0f} s of CPU, at most {max(seconds):.0f} s."
    )
    if asked.require is not None and miss > asked.require:
        raise SystemExit(f"That is more than {asked.require:.1%}.")


if __name__ == "__main__":
    main()
