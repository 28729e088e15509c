"""Score `tableumpire inspect` on real photographs.

    python score_real.py FOLDER/real/{dice,aruco,apriltag,qr}

found %     listed tags, QR codes and red dice that are reported (a die in its box)
read %      those with the right value;  "wrong %": with another (null is neither)
false dice  red dice reported on no red or reddish die, or twice on one
false tags  tags reported in photos that have none
--all-dice is passed on: then dice of every colour count, and the colour reported does not matter.
The dice's size is hinted with --die-px, as a table's calibration would; real sizes
run from half the hint to one and a half times it.
"""

import json
import shlex
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

from scoring import command_line, finish

REDDISH = ("red", "maroon", "reddish")


def inside(die: dict, box: list[float]) -> bool:
    return box[0] <= die["x"] <= box[0] + box[2] and box[1] <= die["y"] <= box[1] + box[3]


def tally(label: dict, answer: dict, counts: Counter, all_dice: bool) -> None:
    codes = Counter(str(t["code"]).replace("\r\n", "\n") for t in answer["tags"])
    listed = Counter(
        str(c).replace("\r\n", "\n")
        for c in label.get("ids", [label["payload"]] if "payload" in label else [])
    )
    hits = (listed & codes).total()
    counts.update(
        {"listed": listed.total(), "found": hits, "read": hits, "false tags": 0 if listed else codes.total()}
    )
    if "dice" not in label:
        return
    unexplained = [d for d in answer["dice"] if all_dice or d["colour"] == "red"]
    for die in (d for d in label["dice"] if all_dice or d["colour"] in REDDISH):
        x, y, w, h = die["box"]
        nearest = min(
            (d for d in unexplained if inside(d, die["box"])),
            key=lambda d: abs(complex(d["x"] - x - w / 2, d["y"] - y - h / 2)),
            default=None,
        )
        if nearest:
            unexplained.remove(nearest)
        if all_dice or die["colour"] == "red":
            value = nearest and nearest["value"]
            counts.update(
                listed=1,
                found=int(bool(nearest)),
                read=int(value == die["value"]),
                wrong=int(value not in (None, die["value"])),
            )
    counts["false dice"] += len(unexplained)


def score(command: str, folder: Path, all_dice: bool) -> dict[str, float]:
    labels = json.loads((folder / "labels.json").read_text())
    widths = [d["box"][2] for label in labels for d in label.get("dice", [])]
    hint = ["--die-px", str(round(0.62 * median(widths)))] if widths else []
    batches, counts = defaultdict(list), Counter()
    for label in labels:
        batches[label.get("dictionary", "DICT_4X4_100")].append(label)
    for dictionary, batch in batches.items():
        call = [
            *shlex.split(command),
            "inspect",
            *(str(folder / label["file"]) for label in batch),
            "--dictionary",
            dictionary,
            *hint,
            *["--all-dice"] * all_dice,
            "--json",
        ]
        lines = subprocess.run(call, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
        for label, line in zip(batch, lines, strict=True):
            tally(label, json.loads(line), counts, all_dice)
    shares = {
        f"{name} %": 100 * counts[name] / max(1, counts["listed"]) for name in ("found", "read", "wrong")
    }
    return {
        "listed": counts["listed"],
        **shares,
        "false dice": counts["false dice"],
        "false tags": counts["false tags"],
    }


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--all-dice", action="store_true")
    args = parser.parse_args()
    finish({folder.name: score(args.command, folder, args.all_dice) for folder in args.paths}, args.require)
