"""How rolls are read in fresh drawings, from which alone emblems and cocked dice are known.

    python benchmarks/dice.py

The drawings are made as the training's are, from other seeds. They are harder than a table: some dice are
washed out, and some have pips of nearly their own colour. A die counts when 90% of its top shows. As in a
roll, the camera's pose is known, and a die is looked at in two to four frames.

"read" is the uppermost face, or that it is an emblem. "cocked" and "unread" are both asked about. "wrong" is
another face, or any face of a die tilted by 31° or more. "false" counts dice where there are none, which in
a roll would also have to have just arrived. Rows with a star are for dice known to have an emblem.
It fails if a figure passes its limit.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tableumpire.board.ground import Floats
from tableumpire.vision.dice.faces import COCKED, EMBLEM, Faces
from tableumpire.vision.dice.reader import SeenDie, read_dice
from tableumpire.vision.rolls import MOST_LOOKS, face_in, may_be_emblem
from tools.dice_training.pictures import Picture, Studio, Thing

ROWS = ("strewn", "handful", "emblem", "strewn*", "emblem*", "3-15°", "15-31°", "31-45°")
COLUMNS = ("read", "cocked", "unread", "wrong", "missed")
# Per cent.
LEAST = {("strewn", "read"): 85, ("handful", "read"): 80, ("15-31°", "cocked"): 70, ("31-45°", "cocked"): 75}
MOST = {
    ("strewn", "cocked"): 3,
    ("strewn", "wrong"): 1.5,
    ("handful", "wrong"): 1.5,
    ("31-45°", "wrong"): 3,
    ("emblem*", "wrong"): 0.5,
}
# In sides: from a die to the spots that are read again, and to what is then taken for the same die.
ROUGH, SAME = 0.65, 0.4


def films(angles: int, seed: int) -> Iterator[tuple[str, list[Picture]]]:
    """Each with its mix, seen from overhead to 49° off, as a tripod sees the far edge."""
    rng = np.random.default_rng(seed)
    for lean in np.linspace(0.03, 1.15, angles).tolist():
        studio = Studio(lean, rng, variety=2, tilted=0.4)
        for camera in ("plain", "phone", "cheap"):
            for mix in ("dice", "dice", "handful"):
                yield mix, studio.film(MOST_LOOKS, mix, camera)


def dice_in(picture: Picture, near: list[complex] | None = None) -> dict[complex, SeenDie]:
    """By their places, in sides."""
    px = np.array(picture.px_per_side)

    def faces_at(spots: Floats) -> Faces:
        if near is not None:
            spots = spots[(np.abs(((spots + 0.5) / px) @ [[1], [1j]] - near) < ROUGH).any(1)]
        return picture.faces_at(spots)

    dice = read_dice(picture.image, math.sqrt(px.prod()), True, faces_at)
    return {complex((die.x + 0.5) / px[0], (die.y + 0.5) / px[1]): die for die in dice}


def looks_in(film: list[Picture]) -> dict[complex, list[SeenDie]]:
    looks = {place: [die] for place, die in dice_in(film[0]).items()}
    for picture in film[1:]:
        if doubtful := [place for place, seen in looks.items() if not any(face_in(seen))]:
            again = dice_in(picture, doubtful)
            for place in doubtful:
                looks[place] += [die for at, die in again.items() if abs(at - place) < SAME][:1]
    return looks


def row_of(thing: Thing, mix: str) -> str:
    if thing.tilt:
        return "31-45°" if thing.value == COCKED else "15-31°" if thing.tilt > math.radians(15) else "3-15°"
    return "emblem" if thing.value == EMBLEM else "handful" if mix == "handful" else "strewn"


def outcome(thing: Thing, looks: list[SeenDie], has_emblem: bool) -> str:
    value, oddity = face_in(looks)
    value = None if has_emblem and may_be_emblem(looks) else value
    if face := EMBLEM if oddity == "emblem" else value:
        return "read" if face == thing.value else "wrong"
    return oddity or ("unread" if looks else "missed")


def tally(angles: int, seed: int) -> tuple[dict[str, Counter[str]], int]:
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    false = 0
    for mix, film in films(angles, seed):
        left, dice = looks_in(film), [each for each in film[0].things if each.value]
        # A tilted die may be found by its other upper face, so the middles of whole dice are compared.
        middles = [complex(*each.middle(film[0].lean)) - 0.5j * film[0].lean for each in dice]
        pairs = [(abs(at - middle), n, at) for n, middle in enumerate(middles) for at in left]
        found: dict[int, list[SeenDie]] = {}
        for gap, n, at in sorted(pairs, key=lambda pair: pair[0]):
            if gap < (1 if dice[n].tilt else 0.7) and n not in found and at in left:
                found[n] = left.pop(at)
        for n, thing in enumerate(dice):
            if thing.visible >= 0.9:
                row, looks = row_of(thing, mix), found.get(n, [])
                rows[row][outcome(thing, looks, False)] += 1
                if row in ("strewn", "emblem"):
                    rows[f"{row}*"][outcome(thing, looks, True)] += 1
        false += len(left)
    return rows, false


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--angles", type=int, default=100, help="camera angles, with nine drawings for each")
    parser.add_argument("--seed", type=int, default=1000)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    rows, false = tally(arguments.angles, arguments.seed)
    shares = {(name, each): 100 * rows[name][each] / rows[name].total() for name in ROWS for each in COLUMNS}
    print(f"{'%':10}{'dice':>8}", *(f"{name:>8}" for name in COLUMNS))
    for name in ROWS:
        print(f"{name:10}{rows[name].total():8}", *(f"{shares[name, each]:8.1f}" for each in COLUMNS))
    print(f"{'false':10}{false:8}")
    failed = [f"{' '.join(key)} is under {least}%." for key, least in LEAST.items() if shares[key] < least]
    failed += [f"{' '.join(key)} is over {most}%." for key, most in MOST.items() if shares[key] > most]
    sys.exit("\n".join(failed) or None)


if __name__ == "__main__":
    main()
