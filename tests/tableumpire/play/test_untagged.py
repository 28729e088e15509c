"""Figures with no tag, in a game in play."""

from contextlib import closing
from secrets import token_hex

import pytest

from tableumpire.play.demo_table import DemoTable
from tableumpire.play.umpire import Umpire
from tableumpire.rules.engine.commands import Act, Drag
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.simulation import SimulatedTable
from tests.filming import Filming

PATROL = scenario_from(
    {
        "ruleset": "stealth",
        "table": {"width": 24, "depth": 18},
        "pieces": [
            {"name": "Ash", "side": "infiltrators", "at": [6, 5]},
            {
                "name": "Rover",
                "side": "defenders",
                "at": [10, 13],
                "sentry": "patrol",
                "route": [1, 2],
                "next": 2,
            },
        ],
        "patrol_points": [{"number": 1, "at": [7, 13]}, {"number": 2, "at": [19, 13]}],
    }
)


def test_an_untagged_raider_is_followed_and_a_sentrys_guided_move_ticks_off(tmp_path):
    with closing(Umpire(tmp_path)) as umpire:

        def act(action):
            umpire.tap(Act(action=action), token_hex(), umpire.snapshot().moment)

        umpire.start(PATROL)
        camera = Filming(umpire, SimulatedTable(PATROL, (960, 720)))
        camera.watch()
        act("start")
        camera.table.put("Ash", 8, 4.5)
        camera.watch(1)
        assert umpire.snapshot().game.pieces["Ash"].move.to.point == pytest.approx((8, 4.5), abs=0.15)
        act("end-turn")
        (errand,) = umpire.snapshot().game.errands
        camera.table.put("Rover", *errand.to.point, errand.to.facing)
        camera.watch(1)
        assert umpire.snapshot().game.errands == ()


def test_a_figure_dragged_before_his_miniature_is_moved_is_found_where_he_was_sent(tmp_path):
    with closing(Umpire(tmp_path)) as umpire:
        umpire.start(PATROL)
        camera = Filming(umpire, SimulatedTable(PATROL, (960, 720)))
        camera.watch()
        umpire.tap(Drag(piece="Ash", to=(11, 6)), token_hex(), None)
        camera.watch(0.5)
        camera.table.put("Ash", 11.3, 6)
        camera.watch(1)
        assert umpire.snapshot().game.place("Ash").point == pytest.approx((11.3, 6), abs=0.15)


@pytest.mark.parametrize(("facing", "is_left_to_the_camera"), [(0, True), (40, False)])
def test_the_demo_tells_the_game_of_a_drag_only_if_it_turns_him(tmp_path, facing, is_left_to_the_camera):
    with closing(Umpire(tmp_path)) as umpire:
        umpire.start(PATROL.but(pieces=(PATROL.pieces[0].but(facing=0), PATROL.pieces[1])))
        Filming(umpire, SimulatedTable(PATROL, (960, 720))).watch()
        now, drag = umpire.snapshot(), Drag(piece="Ash", to=(11, 6), facing=facing)
        assert DemoTable(now.game, None).carry(drag, now) is is_left_to_the_camera


def test_twins_who_were_taken_for_each_other_both_change_places_at_one_answer(tmp_path):
    ash = PATROL.pieces[0]
    twins = PATROL.but(pieces=(ash, ash.but(name="Elm", at=(8.4, 5)), PATROL.pieces[1]))
    with closing(Umpire(tmp_path)) as umpire:
        umpire.start(twins)
        camera = Filming(umpire, SimulatedTable(twins, (960, 720)))
        camera.watch()
        camera.table.put("Ash", 14, 4.5)
        camera.table.put("Elm", 14, 6.5)
        camera.watch(1)
        assert len(umpire.snapshot().camera.doubts) == 2
        before = [umpire.snapshot().game.place(name).point for name in ("Ash", "Elm")]
        umpire.tap(Drag(piece="Ash", to=before[1]), token_hex(), None)
        camera.watch(0.5)
        now = umpire.snapshot()
        assert [now.game.place(name).point for name in ("Elm", "Ash")] == [
            pytest.approx(each, abs=0.15) for each in before
        ]
        assert not now.camera.doubts
