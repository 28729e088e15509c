"""How well a tap on a miniature snaps to its base.

python benchmarks/snapping.py SCENE...

Each figure that mostly shows is tapped once, between its feet and its head, and a little out as a finger is.
"""

import json
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.calibration.lens_file import load_lens
from tableumpire.calibration.pose import find_camera
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.vision.bases import find_base

FINGER_INCHES = 0.15


def main(scenes: list[Path]) -> None:
    random = np.random.default_rng(0)
    misses: dict[str, list[float]] = {"no snapping": [], "size known": [], "size unknown": []}
    right_size, on_ground, seconds = [], [], []
    for scene in scenes:
        scenario, image = load_scenario(scene / "scenario.toml"), cv2.imread(str(scene / "photo.jpg"))
        assert image is not None
        board = scenario.board
        camera = find_camera(image, board.table, load_lens(scene / "lens.yml")).camera
        truth = json.loads((scene / "truth.json").read_text())["pieces"]
        for each in truth:
            piece, place = scenario.roster[each["name"]], np.array([each["x"], each["y"]])
            ground = board.ground_height(*place)
            if not piece.is_round or each.get("body", 1) < 0.8 or abs(each["z"] - ground) > 0.3:
                continue
            touched = camera.pixel_from_table([*place, ground + random.uniform(0, piece.height)])
            x, y = camera.table_from_pixel(touched, ground)[:2] + random.normal(0, FINGER_INCHES, 2)
            began = time.process_time()
            unknown = find_base(image, camera, board, (x, y))
            seconds.append(time.process_time() - began)
            known = find_base(image, camera, board, (x, y), [piece.base[0] * MM_PER_INCH], piece.height)
            for found, listed in zip(((x, y), known, unknown), misses.values(), strict=True):
                listed.append(np.hypot(*(found[:2] - place)) * MM_PER_INCH if found else np.nan)
            if unknown:
                right_size.append(abs(2 * unknown.radius - piece.base[0]) < 0.1)
        places = np.array([(each["x"], each["y"]) for each in truth])
        for x, y in random.uniform(0, (board.table.width, board.table.depth), (20, 2)):
            if np.hypot(*(places - (x, y)).T).min() > 2.5:
                on_ground.append(find_base(image, camera, board, (x, y)) is not None)
    for label, listed in misses.items():
        mm = np.array(listed)
        print(
            f"{label}: {np.mean(mm < 3):.0%} of {len(mm)} within 3 mm, "
            f"{np.mean(np.isnan(mm)):.0%} not snapped, {np.mean(mm > 10):.0%} over 10 mm out, "
            f"median {np.nanmedian(mm):.1f} mm"
        )
    print(f"size right: {np.mean(right_size):.0%}")
    print(f"taps far from any figure that snap: {np.mean(on_ground):.0%}")
    print(f"{np.median(seconds) * 1000:.0f} ms a tap")


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
