from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import PIL.Image
import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.lens import Lens
from tableumpire.vision.sources import files, open_source
from tableumpire.vision.sources.files import video_frames


def write_video(path, frames, rate, codec="MJPG"):
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), rate, (64, 48))
    for number in range(frames):
        writer.write(np.full((48, 64, 3), number * 10 % 256, np.uint8))
    writer.release()
    return path


@pytest.mark.parametrize(("name", "codec"), [("a.avi", "MJPG"), ("a.mp4", "mp4v"), ("a.mkv", "MJPG")])
def test_every_frame_of_a_video_comes_with_its_own_time(tmp_path, name, codec):
    frames = video_frames(write_video(tmp_path / name, 6, 5, codec))
    assert [frame.seconds for frame in frames] == pytest.approx([0, 0.2, 0.4, 0.6, 0.8, 1])


def test_a_video_plays_in_real_time_and_says_when_it_has_ended(tmp_path, monkeypatch):
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(files, "time", SimpleNamespace(monotonic=lambda: clock.now))
    with closing(open_source(str(write_video(tmp_path / "game.avi", 10, 1)))) as source:
        assert source.read(0).seconds == 0
        assert source.read(0) is None
        clock.now += 4.5
        assert (source.read(0).seconds, source.health.dropped) == (4, 3)
        clock.now += 60
        assert (source.read(0).seconds, source.trouble) == (9, None)
        assert source.read(0) is None
        assert "game.avi has ended" in source.trouble


def test_a_photo_is_one_still_frame_until_it_is_saved_again(tmp_path):
    path = tmp_path / "table.png"
    cv2.imwrite(str(path), np.zeros((48, 64, 3), np.uint8))
    with closing(open_source(str(path))) as source:
        assert source.read(0).still
        assert (source.read(0), source.trouble) == (None, None)
        path.write_bytes(b"half written")
        assert source.read(0) is None
        assert "table.png" in source.trouble
        cv2.imwrite(str(path), np.zeros((96, 64, 3), np.uint8))
        assert (source.read(0).image.shape, source.trouble) == ((96, 64, 3), None)


def test_a_sideways_photo_brings_its_lens_turned_with_it(tmp_path):
    exif = PIL.Image.Exif()
    exif[274] = 6
    PIL.Image.new("RGB", (64, 48)).save(tmp_path / "phone.jpg", exif=exif)
    lens = Lens(np.array([[50.0, 0, 32], [0, 50, 24], [0, 0, 1]]), np.zeros(5), (64, 48))
    frame = open_source(str(tmp_path / "phone.jpg"), lens).read(0)
    assert (frame.image.shape[:2], frame.lens.size) == ((64, 48), (48, 64))


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "no such file"), (b"", "is empty"), (b"\0\0\0\x18ftypisom cut", "not a video")],
)
def test_a_bad_video_is_named(tmp_path, content, words):
    path = tmp_path / "game.mp4"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(BadInput, match=rf"game\.mp4: .*{words}"):
        open_source(str(path))


@pytest.mark.parametrize("name", ["game.avi", "game.mkv"])
def test_a_video_cut_off_half_way_gives_its_frames_and_then_says_so(tmp_path, name):
    path = write_video(tmp_path / name, 200, 100)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames = []
    with pytest.raises(BadInput, match=r"cut off or damaged after [01]\.\d of its 2\.0 seconds"):
        frames.extend(video_frames(path))
    assert len(frames) > 50
    with closing(open_source(str(path))) as source:
        while not source.trouble:
            source.read(0.1)
        assert "cut off" in source.trouble
