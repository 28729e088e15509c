"""Score `tableumpire survey` on tables photographed from all round. It is given no terrain to start from.

    python score_survey.py FOLDER/lived/club-*

blocks %   buildings, walls and crates whose outline is nowhere more than 0.4 inch out
hills %    hills whose foot overlaps the true one by 60% (intersection over union)
areas %    woods and ruins of which a quarter or more is covered, by one feature or several
height in  the worst miss in the height of a block or hill that was found; "area height" likewise
false      features that touch no real one: figures, dice, or noise
spilt %    the share of the open ground, further than half an inch from any real feature, that is covered
"""

import json
import math
import re
import shlex
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from scoring import command_line, finish
from shapely import Polygon, box, union_all

GROUPS = {
    "building": "blocks",
    "wall": "blocks",
    "crate": "blocks",
    "hill": "hills",
    "woods": "areas",
    "ruin": "areas",
}


def survey(command: str, scene: Path) -> list[dict]:
    with tempfile.TemporaryDirectory() as scratch:
        bare = Path(scratch) / "scenario.toml"
        bare.write_text(re.sub(r"\[\[terrain\]\]\n(.+\n)+", "", (scene / "scenario.toml").read_text()))
        photos = [scene / "photo.jpg", *sorted(scene.glob("phone-*.jpg"))]
        call = [
            *shlex.split(command),
            "survey",
            *photos,
            "--scenario",
            bare,
            "--lens",
            scene / "lens.yml",
            "--json",
        ]
        done = subprocess.run(call, capture_output=True, text=True, check=False)
    if done.returncode:
        print(f"{scene.name}: exit {done.returncode}: {done.stderr.strip()[-200:]}")
    return [] if done.returncode else json.loads(done.stdout)["terrain"]


def matches(group: str, real: Polygon, found: list[tuple[Polygon, float]]) -> list[float]:
    """The heights of the features that are taken for this one."""
    if group == "blocks":
        return [h for shape, h in found if shape.exterior.hausdorff_distance(real.exterior) <= 0.4]
    if group == "hills":
        return [h for shape, h in found if (shape & real).area >= 0.6 * (shape | real).area]
    inside = [(shape, h) for shape, h in found if (shape & real.buffer(0.5)).area >= 0.5 * shape.area]
    return (
        [h for _, h in inside]
        if (union_all([shape for shape, _ in inside]) & real).area >= 0.25 * real.area
        else []
    )


def score(command: str, scene: Path, row: dict[str, list]) -> None:
    truth = json.loads((scene / "truth.json").read_text())["terrain"]
    found = [(Polygon(t.get("foot") or t["outline"]), t["height"]) for t in survey(command, scene)]
    for feature in truth:
        group = GROUPS[feature["kind"]]
        heights = matches(group, Polygon(feature["outline"]), found)
        row[group].append(bool(heights))
        row["area height" if group == "areas" else "height in"] += (
            [abs(max(heights) - feature["height"])] if heights else []
        )
    everything = union_all([Polygon(t["outline"]) for t in truth])
    open_ground = box(0, 0, 36, 36) - everything.buffer(0.5)
    row["false"] += [shape for shape, _ in found if not shape.intersects(everything)]
    row["spilt"].append(
        100 * (union_all([shape for shape, _ in found]) & open_ground).area / open_ground.area
    )


if __name__ == "__main__":
    args = command_line(__doc__).parse_args()
    row: dict[str, list] = defaultdict(list)
    for scene in args.paths:
        score(args.command, scene, row)
    shares = {f"{group} %": 100 * sum(row[group]) / len(row[group]) for group in ("blocks", "hills", "areas")}
    misses = {key: float(max(row[key], default=math.nan)) for key in ("height in", "area height")}
    finish(
        {"all": shares | misses | {"false": len(row["false"]), "spilt %": float(max(row["spilt"]))}},
        args.require,
    )
