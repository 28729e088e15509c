import threading
import time
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.vision.sources import Webcam, list_cameras, live, open_source, webcam
from tests.vision.sources.conftest import eventually

MJPG = cv2.VideoWriter.fourcc(*"MJPG")
WIDTH, HEIGHT = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT


class Computer:
    """Its cameras behave as drivers are known to."""

    def __init__(self):
        self.plugged = {0: "Lid camera", 2: "Table cam C920"}
        self.sizes = [(640, 480), (1280, 720), (1920, 1080)]
        self.nearest = True
        self.holds_focus = True
        self.refusals = 0
        self.fault = None
        self.interval = 0.005
        self.opens = []
        self.captures = []
        self.unblocked = threading.Event()

    def listing(self, _backend):
        return [SimpleNamespace(index=index, name=name) for index, name in self.plugged.items()]

    def open(self, index, backend):
        self.opens.append((index, backend, threading.current_thread()))
        self.refusals -= 1
        self.captures.append(Capture(self, index in self.plugged and self.refusals < 0))
        return self.captures[-1]


class Capture:
    def __init__(self, computer, opened):
        self.computer, self.opened, self.count = computer, opened, 0
        self.settings = {WIDTH: 640, HEIGHT: 480}

    def isOpened(self):
        return self.opened

    def set(self, key, value):
        if key == HEIGHT:
            fits = [size for size in self.computer.sizes if size[1] <= value]
            size = fits[-1] if self.computer.nearest or fits[-1][1] == value else (640, 480)
            self.settings[WIDTH], self.settings[HEIGHT] = size
        elif key != WIDTH and (key != cv2.CAP_PROP_AUTOFOCUS or value or self.computer.holds_focus):
            self.settings[key] = value

    def get(self, key):
        return self.settings.get(key, 0)

    def read(self):
        time.sleep(self.computer.interval)
        if self.computer.fault == "blocks":
            self.computer.unblocked.wait()
        if self.computer.fault == "fails":
            return False, None
        self.count += self.computer.fault != "repeats"
        return True, np.full((self.settings[HEIGHT], self.settings[WIDTH], 3), self.count % 256, np.uint8)

    def release(self):
        self.opened = False


@pytest.fixture(autouse=True)
def computer(monkeypatch):
    fake = Computer()
    monkeypatch.setattr(cv2, "VideoCapture", fake.open)
    monkeypatch.setattr(webcam, "enumerate_cameras", fake.listing)
    monkeypatch.setattr(webcam, "sys", SimpleNamespace(platform="linux"))
    yield fake
    fake.unblocked.set()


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
    computer.sizes, computer.interval, computer.holds_focus = [(640, 480)], 0.16, False
    with closing(open_source("2")) as source:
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
        before = source.read(10)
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
    webcam.sys.platform, computer.refusals = "darwin", 2
    with closing(open_source("0")) as source:
        assert source.read(10)
    assert [thread for _, _, thread in computer.opens] == [threading.current_thread()] * 3


def test_on_windows_a_slow_open_offers_directshow(computer, monkeypatch):
    webcam.sys.platform = "win32"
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
