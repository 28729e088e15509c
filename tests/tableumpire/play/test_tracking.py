"""The live loop, fed by hand with frames of the simulated table."""

import time

import cv2
import numpy as np
import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.devices import Optics
from tableumpire.play.umpire import Umpire
from tableumpire.rules.engine.commands import Act, Drag
from tableumpire.simulation import SimulatedTable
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
