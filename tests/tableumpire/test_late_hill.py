"""A hill that is traced after figures have been put on it."""

from contextlib import closing

import cv2
import pytest

from tableumpire.devices import Optics
from tableumpire.play.umpire import Umpire
from tableumpire.rules.engine.commands import Act
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.simulation import SimulatedTable
from tests.filming import Filming

PLACES = {"Fox": (5, 18), "Post": (5, 25)}
REAL = scenario_from(
    {
        "ruleset": "stealth",
        "table": {"width": 36, "depth": 36},
        "terrain": [
            {"name": "hill", "kind": "hill", "height": 2, "outline": [[1, 13], [9, 13], [9, 29], [1, 29]]}
        ],
        "pieces": [
            {"name": "Fox", "side": "infiltrators", "aruco": 11, "at": PLACES["Fox"]},
            {"name": "Post", "side": "defenders", "aruco": 21, "at": PLACES["Post"], "facing": 90},
        ],
    }
)


@pytest.mark.parametrize("by", ["camera", "photo"])
def test_its_figures_come_to_their_true_places_at_no_cost(tmp_path, by):
    table = SimulatedTable(REAL, seed=1)
    with closing(Umpire(tmp_path)) as umpire:
        umpire.start(REAL.but(terrain=()))
        if by == "camera":
            look = Filming(umpire, table).watch
        else:
            photo = cv2.imencode(".jpg", table.draw(0))[1].tobytes()
            umpire.devices.photos.place(Optics(lens=table.lens))
            look = lambda: umpire.show_photo(photo)  # noqa: E731
        look()
        umpire.tap(Act(action="start"), "start", None)
        before = umpire.snapshot().game
        umpire.amend(REAL)
        look()
        game = umpire.snapshot().game
    assert before.place("Fox").error > 2 * game.place("Fox").error
    for name, at in PLACES.items():
        assert game.place(name)[:3] == pytest.approx((*at, 2), abs=0.12)
    assert not game.errands and not game.pieces["Fox"].move
