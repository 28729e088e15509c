"""What `tableumpire survey` costs for seven photos, from start-up to its answer.

    python benchmarks/survey.py [FOLDER ...]

A folder holds scenario.toml, lens.yml, photo.jpg and phone-*.jpg. With none, simulated tables of 3×3 ft and
6×4 ft are photographed, the larger with as many more pixels and features as it has area.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import cv2

from tableumpire.rules.scenarios.scenario_file import load_scenario, save_scenario, scenario_from
from tableumpire.simulation import SimulatedTable


def photograph(folder: Path, width: int, depth: int, size: tuple[int, int]) -> Path:
    folder.mkdir()
    places = product(range(5, width - 6, 9), range(5, depth - 6, 9))
    terrain = [
        {"name": f"block {n}", "kind": ("building", "woods", "wall")[n % 3]}
        | {"outline": [(x, y), (x + 5, y), (x + 5, y + (4, 5, 0.3)[n % 3]), (x, y + (4, 5, 0.3)[n % 3])]}
        for n, (x, y) in enumerate(places)
    ]
    scenario = scenario_from({"table": {"width": width, "depth": depth}, "terrain": terrain})
    save_scenario(scenario, folder / "scenario.toml")
    table = SimulatedTable(scenario, size)
    cv2.imwrite(str(folder / "photo.jpg"), table.draw(0))
    for n in range(6):
        cv2.imwrite(str(folder / f"phone-{n}.jpg"), table.photo_from(10 + 60 * n))
    return folder


def cost(folder: Path) -> str:
    photos = [folder / "photo.jpg", *sorted(folder.glob("phone-*.jpg"))]
    lens = ["--lens", folder / "lens.yml"] if (folder / "lens.yml").exists() else []
    scenario = folder / "scenario.toml"
    call = [sys.executable, "-m", "tableumpire", "survey", *photos, "--scenario", scenario, *lens, "--json"]
    began = time.perf_counter()
    with subprocess.Popen(call, stdout=subprocess.PIPE) as process:
        assert process.stdout
        found = len(json.load(process.stdout)["terrain"])
        used = os.wait4(process.pid, 0)[2]
    table, seconds = load_scenario(scenario).table, used.ru_utime + used.ru_stime
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return (
        f"{folder.name:10} {time.perf_counter() - began:5.1f} s  {seconds:5.1f} s of CPU  "
        f"{seconds * 144 / table.width / table.depth:4.2f} a square foot  {megabytes:4.0f} MB  {found} parts"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        for folder in parser.parse_args().folders or (
            photograph(Path(scratch, "3x3"), 36, 36, (1920, 1440)),
            photograph(Path(scratch, "6x4"), 72, 48, (3200, 2400)),
        ):
            print(cost(folder), flush=True)
