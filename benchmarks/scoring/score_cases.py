"""Check `tableumpire report` against positions with known answers.

    python score_cases.py FOLDER/cases/*.toml

Beside each scenario, a JSON file holds the part of the answer that is clear-cut.
Ranges must agree to 0.01 inch, and a sentry's destination to a quarter inch.
"""

import argparse
import json
import math
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

from scoring import COMMAND


def agrees(key: str, expected: object, given: object) -> bool:
    if given is None:
        return False
    if key == "range":
        return abs(expected - given) <= 0.01
    if key == "to":
        return math.dist(expected, given) <= 0.25
    if key.endswith("_chance"):
        return Fraction(expected) == Fraction(given)
    return expected == given


def check(command: str, case: Path) -> tuple[int, list[str]]:
    """How many answers the case asks for, and a line for each wrong one."""
    done = subprocess.run(
        [*shlex.split(command), "report", str(case), "--json"], capture_output=True, text=True, check=False
    )
    if done.returncode:
        return 1, [f"{case.stem}: exit {done.returncode}: {done.stderr.strip()[-200:]}"]
    answer, asked, wrong = json.loads(done.stdout), 0, []
    for section, rows in json.loads(case.with_suffix(".json").read_text()).items():
        naming = ("from", "to") if section in ("pairs", "units") else ("name",)
        given = {tuple(row[k] for k in naming): row for row in answer.get(section, [])}
        for row in rows:
            who = tuple(row[k] for k in naming)
            for key in row.keys() - set(naming):
                asked += 1
                if not agrees(key, row[key], value := given.get(who, {}).get(key)):
                    wrong.append(f"{case.stem}: {' to '.join(who)}: {key} is {value}, not {row[key]}")
    return asked, wrong


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--command", default=COMMAND)
    args = parser.parse_args()
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda case: check(args.command, case), args.cases))
    faults = [line for _, wrong in results for line in wrong]
    print(*faults[:40], f"{len(faults)} wrong of {sum(asked for asked, _ in results)} answers", sep="\n")
    sys.exit(bool(faults))
