"""Score `tableumpire scan` against scenes with known truth, one row per kind of scene.

    python score_photos.py FOLDER/scenes/*            every scene
    python score_photos.py --no-lens FOLDER/scenes/*  the camera's height in place of a lens file
    python score_photos.py FOLDER/scenes/* --require "all:found %>=99.5" "wrong<=0"
    python score_photos.py --phones 2 FOLDER/lived/club-*  two phones' photos as well, in one scan

A piece or die counts when at least 90% of its tag or top face shows, and is found when
reported within a quarter inch. "hidden" is the same for tags of which 60-90% shows.
"wrong" is a piece reported where it is not; "bad dice" a red or green die reported where
none lies, or with another value (a value of null is a miss, not a bad die). "covered" is
how often a piece's true position lies within its reported `error`. "strangers" counts
the scenes whose `unknown_tags` names a tag that is not there, or misses one in plain view.
"placed" is the share of all pieces on the table, however little of their tags shows.
Heights must be right to a quarter inch, or to half an inch on the lived-in tables.
"""

import json
import math
import shlex
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scoring import INCH, MARKERS, NEAR, SHOWS, command_line, finish, gap

PART = 0.6


def scan(command: str, scene: Path, no_lens: bool, phones: int = 0) -> tuple[dict, dict]:
    truth = json.loads((scene / "truth.json").read_text())
    photos = [str(scene / "photo.jpg"), *(str(scene / f"phone-{n + 1}.jpg") for n in range(phones))]
    for thing in truth["pieces"] + truth["dice"] + truth["strangers"] if phones else []:
        thing["visible"] = thing["best"]
    camera = (
        ["--camera-height", str(round(truth["camera_height"]))]
        if no_lens
        else ["--lens", str(scene / "lens.yml")]
    )
    call = [
        *shlex.split(command),
        "scan",
        *photos,
        "--scenario",
        str(scene / "scenario.toml"),
        *camera,
        "--json",
    ]
    done = subprocess.run(call, capture_output=True, text=True, check=False)
    if done.returncode:
        print(f"{scene.name}: exit {done.returncode}: {done.stderr.strip()[-200:]}")
        return truth, {"pieces": [], "dice": [], "unknown_tags": []}
    return truth, json.loads(done.stdout)


def tally(truth: dict, answer: dict, row: dict[str, list]) -> None:
    real = {p["name"]: p for p in truth["pieces"]}
    right, near_in_height = {}, 2 * NEAR if "terrain" in truth else NEAR
    for piece in answer["pieces"]:
        twin = real.get(piece["name"])
        if (
            twin is None
            or not gap(piece, twin) <= NEAR
            or abs(piece["z"] - twin["z"]) > near_in_height
            or piece["name"] in right
        ):
            row["wrong"].append(piece["name"])
            continue
        right[piece["name"]] = piece
        row["mm"].append(gap(piece, twin) * INCH)
        row["degrees"].append(abs((piece["facing"] - twin["facing"] + 180) % 360 - 180))
        row["covered"].append(gap(piece, twin) <= piece.get("error", 0))
        row["claimed"].append(piece.get("error", 0) * INCH)
    for piece in real.values():
        row["placed"].append(piece["name"] in right)
        if piece["visible"] >= PART:
            row["found" if piece["visible"] >= SHOWS else "hidden"].append(piece["name"] in right)

    def same(die: dict, twin: dict) -> bool:
        return die["colour"] == twin["colour"] and gap(die, twin) <= NEAR

    for twin in truth["dice"]:
        if twin["colour"] in MARKERS and twin["visible"] >= SHOWS:
            row["dice"].append(any(same(d, twin) and d["value"] == twin["value"] for d in answer["dice"]))
    unclaimed = list(truth["dice"])
    for die in (d for d in answer["dice"] if d["colour"] in MARKERS):
        if twin := next((t for t in unclaimed if same(die, t) and die["value"] in (t["value"], None)), None):
            unclaimed.remove(twin)
        else:
            row["bad dice"].append(die)
    plain = {t["code"] for t in truth["strangers"] if t["visible"] >= SHOWS}
    if not plain <= set(answer["unknown_tags"]) <= {t["code"] for t in truth["strangers"]}:
        row["strangers"].append(answer["unknown_tags"])


def summary(row: dict[str, list]) -> dict[str, float]:
    def share(key: str) -> float:
        return 100 * sum(row[key]) / len(row[key]) if row[key] else math.nan

    def p95(key: str) -> float:
        return sorted(row[key])[math.ceil(0.95 * len(row[key])) - 1] if row[key] else math.nan

    return {
        "pieces": len(row["found"]),
        "found %": share("found"),
        "hidden %": share("hidden"),
        "wrong": len(row["wrong"]),
        "p95 mm": p95("mm"),
        "p95 deg": p95("degrees"),
        "covered %": share("covered"),
        "p95 error": p95("claimed"),
        "dice %": share("dice"),
        "bad dice": len(row["bad dice"]),
        "strangers": len(row["strangers"]),
        "placed %": share("placed"),
    }


def score(
    command: str, scenes: list[Path], no_lens: bool = False, phones: int = 0
) -> dict[str, dict[str, float]]:
    rows: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    everything: dict[str, list] = defaultdict(list)
    with ThreadPoolExecutor(2) as pool:
        scans = pool.map(lambda scene: scan(command, scene, no_lens, phones), scenes)
        for scene, (truth, answer) in zip(scenes, scans, strict=True):
            tally(truth, answer, rows[scene.name.rsplit("-", 1)[0]])
            tally(truth, answer, everything)
    return {kind: summary(row) for kind, row in {**rows, "all": everything}.items()}


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--no-lens", action="store_true")
    parser.add_argument("--phones", type=int, choices=(0, 2), default=0)
    args = parser.parse_args()
    finish(score(args.command, args.paths, args.no_lens, args.phones), args.require)
