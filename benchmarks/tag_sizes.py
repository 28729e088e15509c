"""Which tag size for which table and camera. Every figure is from simulated pictures.

python benchmarks/tag_sizes.py             the advised size and smaller ones, on the simulated table
python benchmarks/tag_sizes.py SCENE...    tags found in ray-traced scenes, shrunk, by pixels to a cell
"""

import json
import math
import sys
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from tableumpire.board.inputs.fields import Point
from tableumpire.board.table import Table
from tableumpire.calibration.advice import QR_CELLS, advise
from tableumpire.calibration.aruco import cells_across
from tableumpire.calibration.lens_file import load_lens
from tableumpire.calibration.pose import find_camera
from tableumpire.calibration.tag_choice import most_distinct
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import load_scenario, scenario_from
from tableumpire.simulation import SimulatedTable
from tableumpire.vision.readings import Scan
from tableumpire.vision.scan import scan

TABLES = [(24, 24), (36, 36), (48, 48), (60, 44), (72, 48)]
CAMERAS = {"720p": (1280, 720), "1080p": (1920, 1080), "4K": (3840, 2160)}
FIGURES, LAYOUTS = 36, 2
SHRINKS = (1, 0.85, 0.7)
BIN_PX = 0.2


def is_found(found: Scan, name: str, at: Point) -> bool:
    return any(each.name == name and math.dist(each.stance.point, at) < 0.25 for each in found.pieces)


def layout(table: Table, tag_mm: int, seed: int) -> Scenario:
    random = np.random.default_rng(seed)
    places = [(x, y) for x in np.linspace(5, table.width - 5, 6) for y in np.linspace(5, table.depth - 5, 6)]
    pieces = [
        {"name": str(tag), "side": "red", "aruco": tag, "tag_mm": tag_mm, "at": at, "facing": facing}
        for tag, at, facing in zip(
            most_distinct(table.dictionary, [], FIGURES), places, random.uniform(0, 360, FIGURES), strict=True
        )
    ]
    return scenario_from({"table": table, "pieces": pieces})


def found_on_table(table: Table, picture: tuple[int, int], tag_mm: int) -> int:
    total = 0
    for seed in range(LAYOUTS):
        scenario = layout(table, tag_mm, seed)
        found = scan(SimulatedTable(scenario, picture, seed).draw(0), scenario.board, scenario.pieces)
        total += sum(is_found(found, piece.name, piece.at) for piece in scenario.pieces if piece.at)
    return total


def by_table() -> None:
    print(f"table, camera, height: advised size, then two thirds of it (found of {FIGURES * LAYOUTS})")
    for width, depth in TABLES:
        for camera, picture in CAMERAS.items():
            table = Table(width=width, depth=depth)
            advice = advise(table, picture)
            sizes = (advice.tag_mm, round(advice.tag_mm * 2 / 3))
            results = ", ".join(f"{mm} mm {found_on_table(table, picture, mm)}" for mm in sizes)
            print(f"{width}x{depth} {camera} {advice.height:.0f} in: {results}", flush=True)


def by_cell(scenes: list[Path]) -> None:
    """Counts the tags of which nine tenths show."""
    tallies = defaultdict(list)
    for folder, shrink in ((folder, shrink) for folder in scenes for shrink in SHRINKS):
        scenario, truth = load_scenario(folder / "scenario.toml"), (folder / "truth.json").read_text()
        photo = cv2.imread(str(folder / "photo.jpg"))
        assert photo is not None
        image = np.asarray(
            cv2.resize(photo, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA), np.uint8
        )
        camera = find_camera(image, scenario.table, load_lens(folder / "lens.yml")).camera
        found = scan(image, scenario.board, scenario.pieces, camera=camera)
        pieces = {piece.name: piece for piece in scenario.pieces}
        for true in (each for each in json.loads(truth)["pieces"] if each["visible"] >= 0.9):
            piece, at = pieces[true["name"]], (true["x"], true["y"])
            px_per_inch = math.sqrt(abs(np.linalg.det(camera.slopes(np.array([(*at, 0)]))[1][0, :, :2])))
            cells = QR_CELLS if piece.qr else cells_across(scenario.table.dictionary)
            cell_px = min(piece.tag_size * px_per_inch / cells, 3.1) // BIN_PX * BIN_PX
            tallies["QR" if piece.qr else "ArUco", cell_px].append(is_found(found, piece.name, at))
    for (kind, cell_px), hits in sorted(tallies.items()):
        print(f"{kind} from {cell_px:.1f} px a cell: {sum(hits)} of {len(hits)}, {np.mean(hits):.1%}")


if __name__ == "__main__":
    by_cell([Path(each) for each in sys.argv[1:]]) if sys.argv[1:] else by_table()
