from pathlib import Path

import pytest

import tableumpire
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.simulation import SimulatedTable
from tableumpire.vision.figures.footing import shown_at, stance_of
from tableumpire.vision.scan import scan
from tests.tableumpire.guide.tables import camera_over


def test_the_camera_tells_the_loft_from_a_doorway_and_a_hillside():
    raid = load_scenario(Path(tableumpire.__file__).parent / "samples" / "raid.toml")
    table = SimulatedTable(raid)
    table.put("Bravo 1", 29.6, 10.6, 180, z=2)
    table.put("Bravo 2", 31.88, 8.4, 0)
    table.put("Bravo 3", 19, 8.9, 0)
    found = {
        each.name: each.stance
        for each in scan(table.draw(0), raid.board, raid.pieces, lens=table.lens).pieces
    }
    for name in ("Bravo 1", "Bravo 2", "Bravo 3"):
        assert found[name][:3] == pytest.approx(table.stances[name][:3], abs=0.1)
    assert [table.stances[f"Bravo {n}"].z for n in (1, 2, 3)] == pytest.approx([2, 0, 0.8], abs=0.1)


def test_a_figure_with_no_tag_is_put_on_the_loft_and_not_on_the_ground_that_it_hides():
    raid = load_scenario(Path(tableumpire.__file__).parent / "samples" / "raid.toml")
    camera = camera_over(SimulatedTable(raid, (960, 720)))
    stance = stance_of(raid.board, camera, shown_at(camera, 30.4, 10.8, 2), rim=0.5, spread=0)
    assert stance[:3] == pytest.approx((30.4, 10.8, 2))
    assert stance.error < 0.3
