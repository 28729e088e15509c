"""A simulated table that the guide is told nothing about."""

from tableumpire.calibration.pose import find_camera
from tableumpire.calibration.tag_choice import most_distinct
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.simulation import SimulatedTable

# The guide hands out the first of these; the last is a stranger's.
*TAGS, STRANGER = most_distinct("DICT_4X4_100", [], 6)
PLACES = [(8, 6), (14, 5), (20, 7), (12, 24), (19, 29)]
STRANGER_AT = (29, 9)
BARN = [(26, 26), (32, 26), (32, 31), (26, 31)]
BARN_HEIGHT = 3.5
WOOD = [(4, 14), (7, 12), (11, 13), (12, 17), (9, 20), (5, 19)]


def real_table(size=(1920, 1080)):
    figures = zip([*TAGS, STRANGER], [*PLACES, STRANGER_AT], strict=True)
    scenario = {
        "table": {"width": 36, "depth": 36},
        "terrain": [
            {"name": "barn", "kind": "building", "height": BARN_HEIGHT, "outline": BARN},
            {"name": "wood", "kind": "woods", "outline": WOOD},
            {"name": "wall", "kind": "wall", "outline": [(18, 16), (27, 18), (27, 18.3), (18, 16.3)]},
        ],
        "pieces": [
            {"name": str(tag), "side": "red" if at[1] < 18 else "blue", "aruco": tag, "at": at, "facing": 90}
            for tag, at in figures
        ],
    }
    return SimulatedTable(scenario_from(scenario), size)


def camera_over(table):
    return find_camera(table.draw(0), table.board.table, table.lens).camera
