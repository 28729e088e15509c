"""The automatic defenders beside those of the first release, facing the same raiders with the same seeds.

    python benchmarks/opponent.py [--games 500] [--cores N] [TRIAL ...]

It fails if a target is missed. Times are CPU times.
"""

import argparse
import math
import sys
import time
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from random import Random
from statistics import median, quantiles
from unittest import mock

from baseline.defenders import released_defenders
from raid_tables import varied_raid

import tableumpire
from tableumpire.rules.engine.commands import Drag
from tableumpire.rules.engine.headless import on_cores, play_game
from tableumpire.rules.engine.judge import judge
from tableumpire.rules.engine.results import interval
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.rules.stealth.fight import combat
from tableumpire.rules.stealth.hunting.knowledge import in_view
from tableumpire.rules.stealth.raid import raid_of

GAMES_A_TABLE = 10
LONE, STEP, TURNS_TO_FIND = "Alpha 1", 5, 5


@cache
def sample():
    return load_scenario(Path(tableumpire.__file__).parent / "samples" / "raid.toml")


def defenders(released):
    return released_defenders() if released else nullcontext()


def _play_table(job):
    table, games, policy, released = job
    scenario = sample() if table.startswith("sample") else varied_raid(table)
    with defenders(released):
        return [play_game(scenario, f"{table} {n}", policy) for n in range(games)]


class Bench:
    def __init__(self, games, cores):
        self.games, self.cores, self.missed, self.played = games, cores, [], {}

    def play(self, policy, *, released=False, tables=""):
        if (key := (policy, released, tables)) not in self.played:
            jobs = [
                (f"{tables}{n}", min(GAMES_A_TABLE, self.games - first), policy, released)
                for n, first in enumerate(range(0, self.games, GAMES_A_TABLE))
            ]
            self.played[key] = [each for table in on_cores(_play_table, jobs, self.cores) for each in table]
        return self.played[key]

    def hold(self, is_met, target):
        print(f"    {'met' if is_met else 'MISSED'}: {target}", flush=True)
        self.missed += [] if is_met else [target]


def share(count, games):
    low, high = interval(count, games)
    return f"{count} of {games}, {count / games:.1%} ({low:.0%} to {high:.0%})"


def wins(results, side):
    return sum(result.winner == side for result in results)


def _against(bench, policy):
    old, new = (wins(bench.play(policy, released=each), "defenders") for each in (True, False))
    print(f"Defenders' wins against {policy} raiders, on varied tables")
    print(f"    released {share(old, bench.games)}\n    today's  {share(new, bench.games)}")
    bench.hold(new >= 1.5 * max(old, 1), f"half as often again against {policy} raiders")


def careful(bench):
    _against(bench, "careful")


def loud(bench):
    """With the alarm up from the start, every game tries the fight."""
    _against(bench, "loud")


def standing(bench):
    won = wins(bench.play("stand-and-shoot", tables="sample "), "infiltrators")
    print(f"Raiders who stand still and shoot win the sample raid in {share(won, bench.games)}")
    bench.hold(won < bench.games / 4, "under one in four")


def skill(bench):
    best, worst = (wins(bench.play(policy), "infiltrators") for policy in ("careful", "random"))
    print("Raiders' wins on varied tables")
    print(f"    careful {share(best, bench.games)}\n    random  {share(worst, bench.games)}")
    bench.hold(best - worst >= 0.3 * bench.games, "care is worth 30 games in 100")


@cache
def _lone_raid():
    return sample().but(pieces=tuple(f for f in sample().pieces if f.side == "defenders" or f.name == LONE))


def _hiding_place(game, random, bearings):
    """A step away, where no defender sees him."""
    x, y = game.place(LONE).point
    for _ in range(12):
        angle = math.radians(random.uniform(*bearings))
        to = x + STEP * math.cos(angle), y + STEP * math.sin(angle)
        if game.scenario.off_the_table(LONE, to) is None:
            moved, _ = judge(game, Drag(piece=LONE, to=to))
            if LONE not in in_view(moved):
                return to
    return None


def _spotted_and_hidden(seed):
    """He walks out between the pine wood and the knoll until he is spotted, then steps behind the knoll."""
    random = Random(seed)
    for _ in range(100):
        seat = Seat(_lone_raid(), seed)
        seat.tell(Drag(piece=LONE, to=(12, 4.5)))
        seat.act("start")
        seat.tell(Drag(piece=LONE, to=(random.uniform(12.3, 14), random.uniform(8, 10))))
        while raid_of(seat.game).phase == "stealth" and seat.game.turn < 8:
            seat.act("end-turn")
        if raid_of(seat.game).phase == "combat" and (to := _hiding_place(seat.game, random, (-60, -10))):
            seat.act("open-turn")
            seat.tell(Drag(piece=LONE, to=to))
            return seat
    raise RuntimeError("The sample raid no longer has him spotted by the knoll.")


def _is_found(seed, released):
    with defenders(released):
        seat = _spotted_and_hidden(seed)
        for _ in range(TURNS_TO_FIND):
            seat.act("end-turn")
            if any(event.kind == "shot" for event in seat.log) or LONE in in_view(seat.game):
                return True
            seat.act("open-turn")
    return False


def lone(bench):
    old, new = (sum(_is_found(n, released) for n in range(bench.games)) for released in (True, False))
    print(f"A lone raider who steps behind the knoll is found within {TURNS_TO_FIND} turns")
    print(f"    released {share(old, bench.games)}\n    today's  {share(new, bench.games)}")
    bench.hold(new >= 0.9 * bench.games, "nine times in ten")


def speed(bench):
    """Each game is on a new table, so its first turn finds no line of sight worked out."""
    times, take_turn = [], combat.take_turn

    def timed(ruling, opening):
        began = time.process_time()
        take_turn(ruling, opening)
        times.append(1000 * (time.process_time() - began))

    with mock.patch.object(combat, "take_turn", timed):
        for n in range(max(4, bench.games // GAMES_A_TABLE)):
            play_game(varied_raid(n, defenders=12), n, "loud")
    slow = quantiles(times, n=20)[-1]
    print(f"The turn of 12 defenders, over {len(times)} turns")
    print(f"    median {median(times):.0f} ms, 95th percentile {slow:.0f} ms, worst {max(times):.0f} ms")
    bench.hold(slow <= 200, "19 turns in 20 within 200 ms")


def pace(bench):
    games, began = min(bench.games, 200), time.process_time()
    bench.played["pace"] = [play_game(sample(), n) for n in range(games)]
    seconds = (time.process_time() - began) * 200 / games
    print(f"200 sample raids take {seconds:.0f} s of CPU")
    bench.hold(seconds <= 120, "a minute on two cores")


TRIALS = {each.__name__: each for each in (careful, loud, standing, skill, lone, speed, pace)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=f"{', '.join(TRIALS)}; the default is all")
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--cores", type=int)
    given = parser.parse_args()
    if given.games < 1 or not set(given.trials) <= set(TRIALS):
        parser.error(f"give at least one game, and trials from {', '.join(TRIALS)}")
    bench = Bench(given.games, given.cores)
    for name in given.trials or TRIALS:
        TRIALS[name](bench)
    if results := [result for each in bench.played.values() for result in each]:
        stalled = sum(result.ending is None for result in results)
        print(f"{stalled} of {len(results)} games stalled")
        bench.hold(not stalled, "none stalls")
    return f"Missed: {'; '.join(bench.missed)}" if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
