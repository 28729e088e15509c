"""How the dice reader does on fresh drawings, from which alone emblems and cocked dice are known.

    python benchmarks/dice.py

The drawings are made as the training's are, from other seeds. They are harder than a table: some dice are
washed out, and some have pips of nearly their own colour. A die counts when 90% of its top shows.
"right" is the value, or for an emblem or a cocked die saying which it is; "asked" is any other die that is
found and given no value; "wrong" is another value. "false" counts dice where there are none, which
in a roll would also have to have just arrived.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import math
import sys
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tableumpire.board.ground import Floats
from tableumpire.vision.dice.faces import COCKED, EMBLEM, Faces
from tableumpire.vision.dice.reader import SeenDie, read_dice
from tools.dice_training.pictures import Picture, Studio, Thing

ODD = {EMBLEM: "emblem", COCKED: "cocked"}
ROWS = ("strewn", "handful", "emblem", "cocked")
COLUMNS = ("right", "asked", "wrong", "missed")


def drawings(angles: int, seed: int) -> list[tuple[str, str, Picture]]:
    """Each with its camera and its mix, seen from overhead to 40° off."""
    rng, drawn = np.random.default_rng(seed), []
    for lean in np.linspace(0.03, 0.85, angles).tolist():
        studio = Studio(lean, rng, variety=2)
        for camera in ("plain", "phone", "cheap"):
            for mix in ("dice", "dice", "handful"):
                drawn += [(camera, mix, *studio.pictures(1, mix, camera))]
    return drawn


def dice_in(picture: Picture) -> list[SeenDie]:
    """As in a roll, where the camera's tilt and the dice's size are known."""

    def faces_at(spots: Floats) -> Faces:
        axes = np.tile(np.diag(picture.px_per_side), (len(spots), 1, 1))
        return Faces(spots, axes, np.tile([0, picture.lean], (len(spots), 1)))

    return read_dice(picture.image, math.sqrt(math.prod(picture.px_per_side)), True, faces_at)


def outcome(thing: Thing, die: SeenDie | None) -> str:
    if die is None:
        return "missed"
    if (die.value or die.oddity) == ODD.get(thing.value, thing.value):
        return "right"
    return "wrong" if die.value else "asked"


def tally(drawn: list[tuple[str, str, Picture]]) -> tuple[dict[str, Counter[str]], int]:
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    false = 0
    for _, mix, picture in drawn:
        across, down = picture.px_per_side
        left = {((die.x + 0.5) / across, (die.y + 0.5) / down): die for die in dice_in(picture)}
        for thing in sorted((each for each in picture.things if each.value), key=lambda each: each.value):
            place = min(left, key=lambda at: math.dist(at, thing[:2]), default=None)
            # A cocked die may be placed by its other upper face.
            reach = 0.9 if thing.value == COCKED else 0.7
            die = left.pop(place) if place and math.dist(place, thing[:2]) < reach else None
            if thing.visible >= 0.9:
                row = ODD.get(thing.value, "handful" if mix == "handful" else "strewn")
                rows[row][outcome(thing, die)] += 1
        false += len(left)
    return rows, false


def show(rows: dict[str, Counter[str]], false: int) -> None:
    print(f"{'%':10}{'dice':>8}", *(f"{name:>8}" for name in COLUMNS))
    for name in ROWS:
        row = rows[name]
        print(f"{name:10}{row.total():8}", *(f"{100 * row[each] / row.total():8.1f}" for each in COLUMNS))
    print(f"{'false':10}{false:8}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--angles", type=int, default=40, help="camera angles, with nine drawings for each")
    parser.add_argument("--seed", type=int, default=1000)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    show(*tally(drawings(arguments.angles, arguments.seed)))
