"""A small simulated table, photographed from all round."""

from functools import cache

import cv2

from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.simulation import SimulatedTable


def box(left, near, right, far):
    return [[left, near], [right, near], [right, far], [left, far]]


SCENARIO = scenario_from(
    {
        "table": {"width": 24, "depth": 24},
        "terrain": [
            {
                "name": "barn",
                "kind": "building",
                "height": 2.7,
                "outline": [[4, 14], [7, 13], [8, 16], [5, 17]],
            },
            {"name": "wall", "kind": "wall", "height": 1.1, "outline": box(9, 11, 14, 11.35)},
            {"name": "knoll", "kind": "hill", "height": 1.2, "outline": box(17, 5.5, 19.5, 8)}
            | {"foot": box(14.5, 3.3, 22, 10)},
            {"name": "copse", "kind": "woods", "height": 3.2, "outline": box(3.5, 4, 9, 9)},
            {"name": "ruin", "kind": "wall", "height": 4}
            | {"outline": [[15, 19.7], [19.7, 19.7], [19.7, 15], [20, 15], [20, 20], [15, 20]]},
            {"name": "storey", "kind": "floor", "height": 2.4, "outline": box(15.5, 16, 19.7, 19.7)},
        ],
        "pieces": [
            {"name": "guard", "side": "red", "aruco": 17, "at": [11, 10.2], "facing": 90},
            {"name": "scout", "side": "red", "aruco": 18, "at": [12, 7]},
            {"name": "truck", "side": "blue", "aruco": 51, "at": [11.5, 16], "facing": 30}
            | {"mount": "top", "base_mm": [50, 70], "tag_mm": 30},
        ],
    }
)
BARE = SCENARIO.but(terrain=())
BEARINGS = (10, 70, 130, 190, 250, 310)


@cache
def photo_from(bearing, elevation=52):
    table = SimulatedTable(SCENARIO, (1280, 960))
    table.put_die("red", 3, 3, 20)
    return table.photo_from(bearing, elevation)


def jpeg_from(bearing):
    return cv2.imencode(".jpg", photo_from(bearing))[1].tobytes()
