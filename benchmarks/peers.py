"""How general tag detectors fare on the scenes that `scan` is scored on.

    python benchmarks/peers.py SCENE_FOLDER ...

A scene folder holds photo.jpg, scenario.toml, lens.yml and truth.json; QR scenes are passed over. A piece
counts when 90% of its tag shows, and is found when placed within a quarter inch. With "full pose" a detector
is given Table Umpire's camera and each tag's true height, so that only the finding of tags is compared.
Locus comes with the `bench` extra.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import locus
import numpy as np

from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.table import Table
from tableumpire.calibration.anchors import SQUARE
from tableumpire.calibration.aruco import Tag, opencv_dictionary
from tableumpire.calibration.lens_file import load_lens
from tableumpire.calibration.pose import find_camera
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.vision.readings import Image
from tableumpire.vision.tags import TagFinder

FAMILIES = {"DICT_4X4_100": locus.TagFamily.ArUco4x4_100, "DICT_APRILTAG_16h5": locus.TagFamily.AprilTag16h5}
NEAR_MM = MM_PER_INCH / 4


def opencv_tags(image: Image, table: Table, tuned: bool) -> list[Tag]:
    settings = cv2.aruco.DetectorParameters()
    if tuned:
        settings.minMarkerPerimeterRate = 30 / max(image.shape)
        settings.adaptiveThreshWinSizeStep = 4
        settings.perspectiveRemovePixelPerCell = 8
        settings.perspectiveRemoveIgnoredMarginPerCell = 0.3
        settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    corners, ids, _ = cv2.aruco.ArucoDetector(opencv_dictionary(table.dictionary), settings).detectMarkers(
        image
    )
    return [Tag(int(np.ravel(ids)[n]), quad.reshape(4, 2).astype(float)) for n, quad in enumerate(corners)]


def doubled(image: Image) -> Image:
    return cv2.resize(
        cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC
    )


def opencv_doubled_tags(image: Image, table: Table) -> list[Tag]:
    return [
        Tag(code, (quad + 0.5) / 2 - 0.5) for code, quad in opencv_tags(doubled(image), table, tuned=True)
    ]


def locus_tags(image: Image, table: Table) -> list[Tag]:
    found = locus.Detector(families=[FAMILIES[table.dictionary]]).detect(doubled(image))
    # Its pixel centres lie at halves.
    return [Tag(int(code), quad / 2 - 0.5) for code, quad in zip(found.ids, found.corners, strict=True)]


def base_centre(corners: np.ndarray, behind: float) -> np.ndarray:
    """All four corners have a say in which way the tag's top points."""
    ahead = 1j * (corners @ [1, 1j]) @ (SQUARE @ [1, -1j])
    return corners.mean(0) + behind * np.array([ahead.real, ahead.imag]) / abs(ahead)


def misses_mm(scene: Path) -> Iterator[tuple[str, float]]:
    """For each method and each piece in view, how far off it was placed; infinite if it was not found."""
    image, scenario = cv2.imread(str(scene / "photo.jpg")), load_scenario(scene / "scenario.toml")
    table, pieces = scenario.table, {piece.name: piece for piece in scenario.pieces}
    if any(piece.qr for piece in scenario.pieces):
        return
    camera = find_camera(image, table, load_lens(scene / "lens.yml")).camera
    default = opencv_tags(image, table, tuned=False)
    cards = [(quad.mean(0), table.anchor_centres()[code]) for code, quad in default if code < 8]
    table_from_pixel, _ = cv2.findHomography(*np.transpose(cards, (1, 0, 2)), cv2.RANSAC, 0.5)
    by_pose = {
        "OpenCV's defaults, full pose": default,
        "OpenCV tuned, full pose": opencv_tags(image, table, tuned=True),
        "OpenCV tuned at twice the size, full pose": opencv_doubled_tags(image, table),
        "Locus at twice the size, full pose": locus_tags(image, table),
    }
    ours = TagFinder(camera, scenario.board, scenario.pieces).find(image).pieces
    for twin in json.loads((scene / "truth.json").read_text())["pieces"]:
        if twin["visible"] < 0.9:
            continue
        piece = pieces[twin["name"]]
        flat = [
            cv2.perspectiveTransform(quad[None], table_from_pixel)[0]
            for code, quad in default
            if code == piece.aruco
        ]
        places = {"OpenCV's defaults, homography": [base_centre(each, piece.tag_behind) for each in flat]}
        for method, tags in by_pose.items():
            raised = [
                camera.table_from_pixel(quad, twin["z"] + piece.tag_lift)
                for code, quad in tags
                if code == piece.aruco
            ]
            places[method] = [base_centre(each[:, :2], piece.tag_behind) for each in raised]
        places["Table Umpire"] = [np.array(each.stance.point) for each in ours if each.name == piece.name]
        for method, found in places.items():
            gaps = [np.linalg.norm(place - (twin["x"], twin["y"])) for place in found]
            yield method, float(min(gaps, default=np.inf)) * MM_PER_INCH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenes", nargs="+", type=Path)
    by_method = defaultdict(list)
    for scene in parser.parse_args().scenes:
        for method, miss in misses_mm(scene):
            by_method[method].append(miss)
    print(f"{'':44}{'pieces':>8}{'found %':>9}{'p95 mm':>8}")
    for method, misses in by_method.items():
        near = [miss for miss in misses if miss <= NEAR_MM]
        worst = np.percentile(near, 95) if near else np.nan
        print(f"{method:44}{len(misses):8}{100 * len(near) / len(misses):9.1f}{worst:8.2f}")


if __name__ == "__main__":
    main()
