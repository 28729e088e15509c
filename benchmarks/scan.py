"""What a full scan costs, in CPU time, beside OpenCV's default tag detector and Locus at twice the size.

    python benchmarks/scan.py SCENE_FOLDER ...

A scene folder holds photo.jpg, scenario.toml and lens.yml. Locus comes with the `bench` extra.
A scan is everything from a decoded picture: the pose, the maps, tags, dice and QR codes. The other two find
only tags, and Locus is not charged for the enlargement.
"""

import os

# One thread each, so that the times compare work and not cores. This must come before numpy loads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import sys
import time
from collections import defaultdict
from pathlib import Path

import cv2
import locus
import numpy as np
from peers import FAMILIES, doubled

from tableumpire.calibration.aruco import opencv_dictionary
from tableumpire.calibration.lens_file import load_lens
from tableumpire.calibration.pose import find_camera
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.vision.dice import find_dice
from tableumpire.vision.scan import scan
from tableumpire.vision.tags import TagFinder

COLUMNS = ("default", "Locus", "scan", "pose", "tags", "dice")


def milliseconds(scene: Path, rounds: int) -> np.ndarray:
    """The median for each of `COLUMNS`. They take turns, so that a busy machine slows them all alike."""
    image, scenario = cv2.imread(str(scene / "photo.jpg")), load_scenario(scene / "scenario.toml")
    board, pieces, lens = scenario.board, scenario.pieces, load_lens(scene / "lens.yml")
    camera = find_camera(image, board.table, lens).camera
    roster = {piece.name: piece for piece in pieces}
    tagged = [
        (roster[each.name], each.stance) for each in TagFinder(camera, board, pieces).find(image).pieces
    ]
    enlarged = doubled(image)
    default = cv2.aruco.ArucoDetector(opencv_dictionary(board.table.dictionary))
    rival = locus.Detector(threads=1, families=[FAMILIES[board.table.dictionary]])
    jobs = (
        lambda: default.detectMarkers(image),
        lambda: rival.detect(enlarged),
        lambda: scan(image, board, pieces, lens),
        lambda: find_camera(image, board.table, lens),
        lambda: TagFinder(camera, board, pieces).find(image),
        lambda: find_dice(image, camera, board, tagged=tagged),
    )
    times = np.zeros((rounds + 1, len(jobs)))
    for row in times:
        for column, job in enumerate(jobs):
            start = time.process_time()
            job()
            row[column] = time.process_time() - start
    # The first round fills caches.
    return 1000 * np.median(times[1:], axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    kinds = defaultdict(list)
    for scene in args.scenes:
        kinds[scene.name.rsplit("-", 1)[0]].append(milliseconds(scene, args.rounds))
    kinds["all"] = [each for kind in kinds.values() for each in kind]
    print(f"{'ms':10}", *(f"{name:>8}" for name in COLUMNS), " scan/default  scan/Locus")
    for kind, times in kinds.items():
        default, rival, ours, *_ = means = np.mean(times, axis=0)
        print(
            f"{kind:10}", *(f"{mean:8.0f}" for mean in means), f"{ours / default:13.2f}{ours / rival:12.2f}"
        )
    sys.exit(None if ours <= rival else "A scan costs more than Locus.")


if __name__ == "__main__":
    main()
