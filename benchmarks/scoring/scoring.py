"""What the scorers share: tolerances, the command line, and the verdict."""

import argparse
import json
import math
import re
import shlex
import subprocess
import sys
from pathlib import Path

NEAR, SHOWS, INCH = 0.25, 0.9, 25.4
MARKERS = ("red", "green")
COMMAND = shlex.join([sys.executable, "-P", "-m", "tableumpire"])


def gap(a: dict, b: dict) -> float:
    return math.hypot(a["x"] - b["x"], a["y"] - b["y"])


def track(command: str, film: Path) -> tuple[dict, list[dict]]:
    """The film's truth, and what `track` says of each frame."""
    truth = json.loads((film / "truth.json").read_text())
    files = [film / "clip.mp4", "--scenario", film / "scenario.toml", "--lens", film / "lens.yml"]
    call = [*shlex.split(command), "track", *files, "--json"]
    said = subprocess.run(call, stdout=subprocess.PIPE, text=True, check=True).stdout
    frames = [json.loads(line) for line in said.splitlines()]
    if len(frames) != truth["frames"]:
        raise SystemExit(f"{film.name}: {len(frames)} lines for {truth['frames']} frames")
    return truth, frames


def command_line(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--command", default=COMMAND)
    parser.add_argument(
        "--require",
        nargs="+",
        default=[],
        metavar="[ROW:]COLUMN>=N",
        help="or <=N; of every row unless one is named",
    )
    return parser


def finish(table: dict[str, dict[str, float]], requirements: list[str]) -> None:
    """Print the table, and exit 1 if a requirement does not hold."""
    print(f"{'':16}" + "".join(f"{name:>12}" for name in next(iter(table.values()))))
    for name, row in table.items():
        print(
            f"{name:16}" + "".join(f"{v:>12}" if isinstance(v, int) else f"{v:>12.2f}" for v in row.values())
        )
    short = []
    for requirement in requirements:
        only, column, sign, limit = re.fullmatch(r"(?:(.+):)?(.+)([<>])=(.+)", requirement).groups()
        for name in [only] if only else table:
            value = table[name][column]
            if not (value >= float(limit) if sign == ">" else value <= float(limit)):
                short.append(f"{name} {column} {value:.4g} (wanted {sign}={limit})")
    if short:
        print("; ".join(short))
    sys.exit(bool(short))
