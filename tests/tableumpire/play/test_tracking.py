"""The live loop, fed by hand with frames of the simulated table."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import Stance
from tableumpire.cli.demo import RAID
from tableumpire.devices import Optics
from tableumpire.play.picture import _marked
from tableumpire.play.tracking import _Epoch
from tableumpire.play.umpire import Umpire
from tableumpire.rules.engine.commands import Act, Drag, Refusal
from tableumpire.rules.engine.state import Errand, new_game
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.simulation import SimulatedTable
from tableumpire.vision.evidence import Evidence
from tests.filming import Filming
from tests.rules.playing import yard


@pytest.fixture
def umpire(tmp_path):
    umpire = Umpire(tmp_path)
    umpire.start(yard())
    yield umpire
    umpire.close()


@pytest.fixture
def camera(umpire):
    camera = Filming(umpire, SimulatedTable(yard()))
    camera.watch()
    return camera


def until(umpire, holds):
    now, end = umpire.snapshot(), time.monotonic() + 60
    while not holds(now):
        assert time.monotonic() < end, now.camera
        now = umpire.wait(now.serial, 1)
    return now


def test_a_carried_miniature_becomes_one_provisional_move(umpire, camera):
    camera.table.carry("Ash", 10, 14, 90)
    camera.watch()
    assert umpire.snapshot().game.pieces["Ash"].move.to.point == pytest.approx((10, 14), abs=0.1)
    assert len(umpire.steps()) == 2


def test_a_table_at_rest_writes_and_sends_nothing(umpire, camera):
    camera.watch(1)
    before = umpire.snapshot()
    camera.watch(5)
    assert umpire.snapshot().serial == before.serial
    assert before.camera.state == "tracking"


def test_play_goes_on_by_dragging_when_the_camera_is_pulled(umpire, camera):
    camera.trouble = "The camera is unplugged."
    assert until(umpire, lambda now: now.camera.state == "lost").camera.trouble == camera.trouble
    umpire.tap(Drag(piece="Ash", to=(10, 14)), "a", None)
    camera.table.put("Ash", 10, 14)
    camera.trouble = None
    camera.watch()
    now = umpire.snapshot()
    assert (now.camera.state, now.game.pieces["Ash"].missing) == ("tracking", False)
    assert now.game.place("Ash").point == pytest.approx((10, 14), abs=0.1)


def test_a_fault_in_the_vision_thread_is_shown_and_survived(umpire, camera, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("tableumpire.vision.observer.Observer.observe", lambda *_: 1 / 0)
        camera.watch(0.1)
        assert "ZeroDivisionError" in umpire.snapshot().camera.trouble
    camera.table.put("Ash", 10, 14)
    camera.watch()
    now = umpire.snapshot()
    assert (now.camera.trouble, round(now.game.place("Ash").y)) == (None, 14)


def test_pausing_keeps_a_photo_and_stops_tracking(umpire, camera):
    umpire.tap(Act(action="table:pause"), "a", None)
    camera.table.put("Ash", 10, 14)
    camera.watch()
    assert round(umpire.snapshot().game.place("Ash").y) == 8
    assert cv2.imdecode(np.frombuffer(umpire.photos()["pause"], np.uint8), cv2.IMREAD_COLOR).shape[0] > 500


def test_a_game_opened_again_counts_no_moves_until_continue(umpire, camera):
    first = umpire.snapshot().game_id
    umpire.start(yard())
    camera.table.put("Ash", 10, 14)
    umpire.resume(first)
    camera.watch()
    umpire.tap(Act(action="table:continue"), "a", None)
    game = umpire.snapshot().game
    assert (game.pieces["Ash"].move, [errand.piece for errand in game.errands]) == (None, ["Ash"])


def test_with_no_camera_a_photo_updates_the_board(umpire):
    table = SimulatedTable(yard())
    table.put("Ash", 10, 14)
    umpire.take_photo(cv2.imencode(".jpg", table.draw(0))[1].tobytes())
    assert umpire.snapshot().game.place("Ash").point == pytest.approx((10, 14), abs=0.15)
    with pytest.raises(BadInput, match="anchor"):
        umpire.take_photo(cv2.imencode(".jpg", np.zeros((480, 640, 3), np.uint8))[1].tobytes())


@pytest.mark.parametrize("name", ["table.png", "table.avi"])
def test_a_photo_or_a_video_file_serves_as_the_camera(umpire, tmp_path, name):
    table, path = SimulatedTable(yard()), str(tmp_path / name)
    table.put("Ash", 10, 14)
    if name.endswith("png"):
        cv2.imwrite(path, table.draw(0))
    else:
        video = cv2.VideoWriter(path, cv2.VideoWriter.fourcc(*"MJPG"), 3, table.lens.size)
        for _ in range(60):
            video.write(table.draw(0))
        video.release()
    umpire.devices.open(path, Optics(lens=table.lens))
    assert round(until(umpire, lambda now: now.game.pieces["Ash"].move).game.place("Ash").y) == 14


def photo_of(table):
    return cv2.imencode(".jpg", table.draw(0))[1].tobytes()


def test_a_photo_that_is_read_again_does_not_put_back_what_was_dragged_since(umpire):
    table, photos = SimulatedTable(yard()), umpire.devices.photos
    umpire.take_photo(photo_of(table))
    umpire.tap(Drag(piece="Ash", to=(10, 14)), "a", None)
    look = photos.look
    photos.place(replace(photos.optics, camera_height=90))
    until(umpire, lambda _: photos.look is not look)
    with umpire.tracking.looking_away():
        assert umpire.snapshot().game.place("Ash").point == (10, 14)
    table.put("Ash", 12, 18)
    umpire.take_photo(photo_of(table))
    assert umpire.snapshot().game.place("Ash").point == pytest.approx((12, 18), abs=0.15)


def test_a_photo_from_before_a_pause_is_not_read_after_it(umpire):
    umpire.take_photo(photo_of(SimulatedTable(yard())))
    umpire.tap(Drag(piece="Ash", to=(10, 14)), "a", None)
    for action in "pause", "resume", "continue":
        umpire.tap(Act(action=f"table:{action}"), action, None)
    umpire.tracking.take(umpire.devices.photos, None)
    assert umpire.snapshot().game.place("Ash").point == (10, 14)


def test_a_tap_waits_for_a_move_that_is_still_settling(umpire, camera, monkeypatch):
    monkeypatch.setattr("tableumpire.play.tracking._LONGEST_WAIT", 600)
    monkeypatch.setattr("tableumpire.play.tracking._SILENCE", 60)
    camera.table.put("Birch", 20, 10)
    camera.watch()
    camera.table.carry("Ash", 10, 14)
    while not umpire.tracking.beliefs.settling:
        camera.step()
    moment = umpire.snapshot().moment
    with ThreadPoolExecutor() as screens:
        taps = [screens.submit(umpire.tap, Act(action="confirm-all"), key, moment) for key in "ab"]
        time.sleep(0.2)
        camera.watch()
    ash = umpire.snapshot().game.pieces["Ash"]
    assert (ash.move, round(ash.at.y)) == (None, 14)
    # The same tap on a second screen was meant for the same moment, and is not applied after it.
    (refusal,) = filter(None, (tap.exception() for tap in taps))
    assert isinstance(refusal, Refusal) and refusal.code == "stale"


def test_a_lull_of_one_frame_in_a_move_does_not_let_a_tap_through():
    epoch = _Epoch(1, "yard", new_game(yard()), None)
    epoch.tracker, settling = SimpleNamespace(), []
    for frame, names in enumerate(["", "Ash", "", "Ash", "", "", "", "", ""]):
        epoch.tracker.beliefs = SimpleNamespace(settling=names)
        epoch.note_settling(Evidence("camera", frame / 8))
        settling.append(epoch.is_settling)
    assert settling == [False] + [True] * 6 + [False] * 2


def test_a_tap_does_not_wait_for_ever_on_a_camera_that_has_fallen_silent(umpire, camera):
    camera.table.put("Birch", 20, 10)
    camera.watch()
    camera.table.carry("Ash", 10, 14)
    while not umpire.tracking.beliefs.settling:
        camera.step()
    umpire.tap(Act(action="confirm-all"), "a", None)
    assert umpire.snapshot().game.pieces["Birch"].move is None


def test_a_lost_piece_that_is_dragged_is_held_there_until_it_is_seen(umpire, camera):
    camera.table.lift("Ash")
    camera.watch()
    assert umpire.snapshot().tracks["Ash"] == "missing"
    umpire.tap(Drag(piece="Ash", to=(10, 14)), "a", None)
    camera.watch()
    now = umpire.snapshot()
    assert (now.tracks["Ash"], now.game.place("Ash").point) == ("covered", (10, 14))


@pytest.mark.parametrize("last_leg", [0, 0.02, 0.2, 3])
def test_a_guided_move_is_drawn_however_short_its_last_leg(umpire, last_leg):
    umpire.take_photo(photo_of(SimulatedTable(yard())))
    start, to = Stance(10, 8, 0, 0), Stance(10, 12 + last_leg, 0, 90)
    errand = Errand(piece="Ash", start=start, to=to, why="", path=(start.point, (10, 12), to.point))
    game, seen = umpire.snapshot().game, (umpire.devices.photos.look, umpire.tracking.beliefs)
    assert _marked(*seen, game.but(errands=(errand,))) != _marked(*seen, game)


def test_a_second_copy_of_a_tag_is_pointed_out_and_moves_nobody(umpire, camera):
    camera.table.put_copy("Ash", 26, 26)
    camera.watch(3)
    now = umpire.snapshot()
    assert "Ash is on the table more than once" in str(now.camera.notices[0])
    assert (now.camera.state, now.game.pieces["Ash"].move) == ("tracking", None)


def test_in_the_demo_a_turn_waits_for_the_hand_and_a_lost_raider_can_be_placed(umpire, monkeypatch):
    monkeypatch.setattr("tableumpire.play.tracking._LONGEST_WAIT", 600)
    monkeypatch.setattr("tableumpire.play.tracking._SILENCE", 60)
    umpire.start(load_scenario(RAID))
    umpire.simulate(helping_hand=False)
    until(umpire, lambda now: all(state.seen for state in now.game.pieces.values()))
    umpire.tap(Act(action="start"), "a", None)
    behind_the_station = Drag(piece="Bravo 1", to=(23, 31.6))
    umpire.tap(behind_the_station, "b", None)
    until(umpire, lambda now: now.game.pieces["Bravo 1"].missing and not umpire.demo.table.busy)
    umpire.tap(behind_the_station, "c", None)
    now = umpire.snapshot()
    assert (now.game.place("Bravo 1").point, now.tracks["Bravo 1"]) == ((23, 31.6), "covered")
    umpire.tap(Act(action="table:take-back", piece="Bravo 1"), "d", None)
    umpire.tap(Act(action="table:done", piece="Bravo 1"), "e", None)

    x, y = umpire.snapshot().game.place("Bravo 2").point
    umpire.tap(Drag(piece="Bravo 2", to=(x, y + 2)), "f", None)
    umpire.tap(Act(action="end-turn"), "g", umpire.snapshot().moment)
    game = umpire.snapshot().game
    assert game.pieces["Bravo 2"].at.point == pytest.approx((x, y + 2), abs=0.1)
