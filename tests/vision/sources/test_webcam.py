import re
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from tableumpire.board.inputs.errors import BadInput
from tableumpire.cli import cli, doctor
from tableumpire.devices import Devices, main_thread
from tableumpire.devices.main_thread import MainThread
from tableumpire.vision.sources import Webcam, list_cameras, listing, live, open_source, webcam
from tests.vision.sources.conftest import eventually
from tests.vision.sources.webcams import IN_FOCUS, MJPG

pytestmark = pytest.mark.usefixtures("computer")


def test_cameras_are_listed_without_being_switched_on(computer):
    assert list_cameras() == [Webcam(0, "Lid camera"), Webcam(2, "Table cam C920")]
    assert computer.opens == []


@pytest.mark.parametrize("spec", ["2", "c920", "/dev/video2"])
def test_only_the_named_camera_is_opened_and_on_the_calling_thread(computer, spec):
    with closing(open_source(spec)) as source:
        assert source.name == "Table cam C920"
    assert computer.opens == [(2, cv2.CAP_V4L2, threading.current_thread())]
    eventually(lambda: not computer.captures[0].opened)


@pytest.mark.parametrize("nearest", [True, False])
def test_it_asks_for_mjpg_and_gets_the_largest_size(computer, nearest):
    computer.nearest = nearest
    with closing(open_source("2")) as source:
        assert source.read(10).image.shape == (1080, 1920, 3)
    assert computer.captures[0].get(cv2.CAP_PROP_FOURCC) == MJPG


def test_a_small_slow_camera_that_ignores_focus_is_reported_as_it_is(computer, monkeypatch):
    monkeypatch.setattr(webcam, "FOCUS_SECONDS", 0)
    computer.sizes, computer.intervals, computer.holds_focus = [(640, 480)], {(640, 480): 0.16}, False
    with closing(open_source("2")) as source:
        source.note_table(True)
        eventually(lambda: source.health.rate)
        health = source.health
    assert health.size == (640, 480)
    assert health.rate < 6.5
    assert all(words in " ".join(health.advice) for words in ("640×480", "frames a second", "focus"))


def test_sharpness_falls_with_blur_and_not_with_light():
    sharp = np.random.default_rng(0).integers(0, 256, (40, 40, 3), np.uint8).repeat(6, 0).repeat(6, 1)
    assert live.sharpness(cv2.GaussianBlur(sharp, (0, 0), 2)) < 0.8 * live.sharpness(sharp)
    assert live.sharpness(sharp // 2) == pytest.approx(live.sharpness(sharp), rel=0.05)


def test_a_slow_reader_gets_the_newest_frame(computer):
    with closing(open_source("2")) as source:
        eventually(lambda: source.health.dropped >= 5)
        assert source.read(10).image[0, 0, 0] > 5


@pytest.mark.parametrize("fault", ["fails", "blocks", "repeats"])
def test_a_pulled_camera_is_reported_and_resumes_by_itself(computer, fault):
    with closing(open_source("2")) as source:
        before = eventually(lambda: source.health.dropped > 10 and source.read(10))
        computer.fault = fault
        assert "Table cam C920" in eventually(lambda: source.trouble)
        computer.fault = None
        eventually(lambda: source.trouble is None)
        assert source.read(10).seconds > before.seconds


def test_the_lid_camera_is_not_opened_when_it_inherits_the_number(computer):
    with closing(open_source("2")) as source:
        computer.plugged, computer.fault = {2: "Lid camera"}, "fails"
        eventually(lambda: "unplugged" in (source.trouble or ""))
        computer.plugged, computer.fault = {2: "Lid camera", 4: "Table cam C920"}, None
        eventually(lambda: source.trouble is None)
    assert [index for index, _, _ in computer.opens] == [2, 4]


def test_closing_does_not_wait_for_a_read_that_blocks(computer):
    computer.fault = "blocks"
    source = open_source("2")
    closer = threading.Thread(target=source.close)
    closer.start()
    closer.join(10)
    assert not closer.is_alive()
    assert source.read(10) is None


def test_on_macos_it_tries_again_while_permission_is_asked(computer):
    computer.platform, computer.refusals = "darwin", 2
    with closing(open_source("0")) as source:
        assert source.read(10)
    assert [thread for _, _, thread in computer.opens] == [threading.current_thread()] * 3


def test_on_windows_a_slow_open_offers_directshow(computer, monkeypatch):
    computer.platform = "win32"
    monkeypatch.setattr(webcam, "_SLOW_OPEN_SECONDS", -1)
    with closing(open_source("2")) as source:
        source.read(10)
        assert "--camera 702" in source.health.advice[0]
    open_source("702").close()
    assert computer.opens[-1][:2] == (2, cv2.CAP_DSHOW)


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("7", r"Camera 7 was not found.*2 \(Table cam"),
        ("brio", 'no camera or file called "brio"'),
        ("cam", "More than"),
    ],
)
def test_a_wrong_camera_is_answered_with_those_there_are(spec, words):
    with pytest.raises(BadInput, match=words):
        open_source(spec)


def test_with_no_camera_it_says_how_to_play_without(computer):
    computer.plugged = {}
    with pytest.raises(BadInput, match="--camera none"):
        open_source("0")


def test_a_busy_camera_says_to_close_other_programs(computer):
    computer.refusals = 1
    with pytest.raises(BadInput, match="close other programs"):
        open_source("2")


def test_an_address_without_its_scheme_is_not_repeated():
    with pytest.raises(BadInput, match="begins with http") as refusal:
        open_source("admin:hunter2@127.0.0.1/video.mjpg")
    assert "hunter2" not in str(refusal.value)


C920 = [(640, 480), (1280, 720), (1920, 1080), (2304, 1536)]


def settled_size(source, frames=25):
    return [source.read(10).size for _ in range(frames)][-1]


def test_a_size_that_is_too_slow_gives_way_to_the_next(computer):
    computer.platform, computer.sizes, computer.intervals = "win32", C920, {(2304, 1536): 0.3}
    with closing(open_source("2")) as source:
        assert source.read(10).size == (2304, 1536)
        assert settled_size(source) == (1920, 1080)
        assert "Add light" not in " ".join(source.health.advice)


def test_in_poor_light_no_pixels_are_given_up_for_nothing(computer):
    computer.intervals = dict.fromkeys(computer.sizes, 0.15)
    with closing(open_source("2")) as source:
        assert settled_size(source, 13) == (1920, 1080)


def test_the_size_that_the_player_chose_is_used_at_once_and_next_time(computer, tmp_path):
    for evening in "first", "second":
        with closing(Devices(tmp_path)) as devices:
            device = devices.open("2")
            if evening == "first":
                eventually(lambda device=device: device.frame)
                device.choose_size((1280, 720))
            eventually(lambda device=device: device.frame and device.frame.size == (1280, 720))


@pytest.mark.parametrize(("platform", "spec"), [("linux", "2"), ("win32", "2"), ("win32", "702")])
def test_focus_is_held_once_the_table_is_found_and_given_back_at_the_end(
    computer, monkeypatch, platform, spec
):
    monkeypatch.setattr(webcam, "FOCUS_SECONDS", 0)
    computer.platform = platform
    with closing(open_source(spec)) as source:
        settled_size(source)
        assert computer.automatic
        source.note_table(True)
        eventually(lambda: not computer.automatic)
        settled_size(source, 3)
        assert (computer.lens, source.health.advice) == (IN_FOCUS, ())
        source.note_table(False)
        source.focus_again()
        eventually(lambda: computer.automatic)
        source.note_table(True)
        eventually(lambda: not computer.automatic)
    eventually(lambda: computer.automatic)


def test_a_focus_that_was_set_by_hand_is_put_back(computer):
    computer.automatic, computer.lens = False, 80
    open_source("2").close()
    eventually(lambda: not computer.captures[0].opened)
    assert (computer.automatic, computer.lens) == (False, 80)


def test_on_macos_it_says_that_focus_cannot_be_held(computer, monkeypatch):
    monkeypatch.setattr(webcam, "FOCUS_SECONDS", 0)
    computer.platform = "darwin"
    with closing(open_source("2")) as source:
        source.note_table(True)
        eventually(lambda: "will not hold its focus" in " ".join(source.health.advice))


def test_on_macos_a_camera_plugged_in_later_is_listed(computer, monkeypatch):
    """The system hands over its news only while the main thread's run loop turns."""

    def turn(_until):
        computer.plugged[4] = "Latecomer"

    def stop():
        raise KeyboardInterrupt

    loop = SimpleNamespace(currentRunLoop=lambda: SimpleNamespace(runUntilDate_=turn))
    monkeypatch.setitem(
        sys.modules, "Foundation", SimpleNamespace(NSRunLoop=loop, NSDate=SimpleNamespace(date=int))
    )
    monkeypatch.setattr(main_thread, "sys", computer)
    computer.platform = "darwin"
    with pytest.raises(KeyboardInterrupt):
        MainThread().serve(stop)
    assert list_cameras()[-1].name == "Latecomer"


def test_on_linux_an_infrared_node_is_no_second_camera_but_a_twin_is(computer, monkeypatch, tmp_path):
    computer.plugged = dict.fromkeys([0, 2, 4, 6], "BRIO")
    for index, interface in {0: "1-2/1-2:1.0", 2: "1-2/1-2:1.2", 4: "1-3/1-3:1.0", 6: "1-3/1-3:1.0"}.items():
        (tmp_path / interface).mkdir(parents=True, exist_ok=True)
        (tmp_path / f"video{index}").mkdir()
        (tmp_path / f"video{index}" / "device").symlink_to(tmp_path / interface)
    monkeypatch.setattr(listing, "_NODES", tmp_path)
    assert list_cameras() == [Webcam(0, "BRIO"), Webcam(4, "BRIO (2)")]
    open_source("brio").close()
    assert computer.opens[0][0] == 0


def test_a_raspberry_pis_module_is_not_listed_and_it_says_how_to_stream_it(computer):
    computer.plugged = {
        0: "unicam-image",
        1: "rp1-cfe-csi2_ch0",
        14: "bcm2835-isp-capture0",
        20: "pispbe-output0",
    }
    assert list_cameras() == []
    with pytest.raises(BadInput, match="Stream it"):
        open_source("0")


def test_the_doctor_says_what_the_chosen_camera_really_gives(computer, monkeypatch, tmp_path):
    monkeypatch.setattr(doctor, "_TRIAL_SECONDS", 1.5)
    monkeypatch.setattr(doctor, "_vision", lambda: "not tried")
    computer.sizes, computer.intervals = [(640, 480)], {(640, 480): 0.2}
    said = CliRunner().invoke(cli, ["doctor", "--data-dir", str(tmp_path), "--camera", "c920"])
    assert re.search(r"C920 gives 640×480 at [1-5] frames a second.*too few pixels", said.output)
    computer.fault = "fails"
    said = CliRunner().invoke(cli, ["doctor", "--data-dir", str(tmp_path), "--camera", "c920"])
    assert said.exit_code and "has stopped sending" in said.output
