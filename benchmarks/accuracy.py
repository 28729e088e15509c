"""Reruns the methods of docs/accuracy.md.

    python benchmarks/accuracy.py                   every method, on the examples kept here
    python benchmarks/accuracy.py photos FOLDER     one method, on a larger set laid out like them

Each scorer in benchmarks/scoring explains its columns under --help.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent


class Method(NamedTuple):
    scorer: str
    tables: tuple[str, ...]  # a table is printed for what each pattern matches
    flags: tuple[str, ...] = ()


METHODS = {
    "photos": Method("photos", ("lived/*", "scenes/*")),
    "no-lens": Method("photos", ("slips/*", "real/tables/*", "scenes/*"), ("--no-lens",)),
    "phones": Method("photos", ("lived/club-*",), ("--phones", "2")),
    "clips": Method("clips", ("clips/*",)),
    "games": Method("games", ("games/*", "real/chess-*")),
    "cases": Method("cases", ("*cases/*.toml",)),
    "survey": Method("survey", ("lived/club-*",)),
    "real": Method("real", ("real/dice", "real/aruco", "real/apriltag", "real/qr")),
    "all-dice": Method("real", ("real/dice",), ("--all-dice",)),
}


def rerun(name: str, folder: Path) -> bool:
    """Whether every scorer ran without fault."""
    method, statuses = METHODS[name], []
    scorer = HERE / "scoring" / f"score_{method.scorer}.py"
    for pattern in method.tables:
        paths = sorted(folder.glob(pattern))
        print(f"\n{name}: {pattern}" + ("" if paths else f" is not in {folder}"), flush=True)
        if paths:
            statuses.append(subprocess.call([sys.executable, scorer, *method.flags, *paths]))
    return not any(statuses)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("method", nargs="?", choices=["all", *METHODS], default="all")
    parser.add_argument("folder", nargs="?", type=Path, default=HERE / "examples")
    arguments = parser.parse_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")
    names = METHODS if arguments.method == "all" else [arguments.method]
    ran = [rerun(name, arguments.folder) for name in names]
    sys.exit(not all(ran))
