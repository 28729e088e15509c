import subprocess
import sys
from contextlib import closing

import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.vision.sources import open_source, spec_to_show
from tableumpire.vision.sources.mjpeg import take_jpeg
from tests.vision.sources.conftest import eventually
from tests.vision.sources.servers import Http, Rtsp, jpeg, serving
from tests.vision.sources.test_files import write_video


@pytest.fixture
def camera():
    with serving(Http) as server:
        yield server


@pytest.fixture
def bystander():
    with serving(Http) as server:
        yield server
    assert server.connections == 0


@pytest.mark.parametrize(("path", "grey"), [("video", 200), ("shot.jpg", 90)])
def test_a_stream_or_a_snapshot_address_gives_frame_after_frame(camera, path, grey):
    with closing(open_source(f"http://{camera.host}/{path}")) as source:
        first, second = source.read(10), source.read(10)
    assert second.image.mean() == pytest.approx(grey, abs=2)
    assert second.seconds >= first.seconds


def test_a_stream_that_stops_is_reported_and_resumes_by_itself(camera):
    with closing(open_source(f"http://{camera.host}/video")) as source:
        assert source.read(10)
        camera.on = False
        assert camera.host in eventually(lambda: source.trouble)
        source.read(0)
        assert source.read(0.1) is None
        camera.on = True
        assert source.read(10)
        assert source.trouble is None


@pytest.mark.parametrize("digest", [False, True])
def test_the_password_logs_in_and_is_never_shown(camera, digest):
    camera.login, camera.digest = b"admin:hunter2/@", digest
    with closing(open_source(f"http://admin:hunter2%2F@@{camera.host}/video?pwd=hunter2")) as source:
        assert source.read(10)
        camera.on = False
        assert "hunter2" not in source.name + eventually(lambda: source.trouble)


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("http://admin:hunter2x@{}/video", "another name or password"),
        ("http://admin:hunter2@{}/hunter2", "error 404"),
        ("http://admin:hunter2/x@{}/video", "%2F"),
        ("http://admin:hunter2@{}x/video", "cannot be understood"),
        ("ftp://admin:hunter2@{}/video", "rtsp://"),
    ],
)
def test_a_bad_address_is_explained_without_its_password(camera, url, words):
    camera.login = b"admin:hunter2"
    with pytest.raises(BadInput, match=words) as refusal:
        open_source(url.format(camera.host))
    assert "hunter2" not in str(refusal.value) + spec_to_show(url.format(camera.host))


def test_a_redirect_within_the_camera_is_followed(camera):
    camera.redirect = "/video"
    with closing(open_source(f"http://{camera.host}/moved")) as source:
        assert source.read(10)


@pytest.mark.parametrize(("path", "words"), [("moved", "redirects"), ("list.m3u8", "MJPEG address")])
def test_no_redirect_or_playlist_leads_to_another_server(camera, bystander, path, words):
    camera.redirect = f"http://{bystander.host}/video"
    with pytest.raises(BadInput, match=words):
        open_source(f"http://{camera.host}/{path}")


def test_a_playlist_file_is_not_followed(tmp_path, bystander):
    path = tmp_path / "game.mp4"
    path.write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://{bystander.host}/video.ts\n")
    with pytest.raises(BadInput, match=r"game\.mp4"):
        open_source(str(path))


def test_no_proxy_is_used(camera, bystander, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://{bystander.host}")
    monkeypatch.setenv("no_proxy", "")
    with closing(open_source(f"http://{camera.host}/video")) as source:
        assert source.read(10)


def test_a_picture_with_a_thumbnail_is_taken_whole_however_it_arrives():
    small, large = jpeg(10), jpeg(200)
    whole = large[:2] + b"\xff\xe1" + (len(small) + 2).to_bytes(2) + small + large[2:]
    buffer, taken = bytearray(), []
    for byte in (b"--frame\r\n\r\n" + whole) * 2:
        buffer.append(byte)
        taken.append(take_jpeg(buffer))
    assert [each for each in taken if each] == [whole, whole]


def test_an_rtsp_camera_gives_frames(tmp_path):
    with serving(Rtsp) as camera:
        camera.login = b"admin:hunter2/"
        camera.video = write_video(tmp_path / "live.ts", 250, 25, "mpg2").read_bytes()
        with closing(open_source(f"rtsp://admin:hunter2%2F@{camera.host}/live")) as source:
            assert source.read(10).image.shape == (48, 64, 3)


def test_an_rtsp_redirect_is_refused(bystander):
    with serving(Rtsp) as camera:
        camera.redirect = f"rtsp://{bystander.host}/live"
        with pytest.raises(BadInput, match="redirects"):
            open_source(f"rtsp://{camera.host}/live")


def test_ffmpeg_and_opencv_write_nothing_when_a_camera_refuses():
    program = (
        "import sys, vision.sources as s\ntry: s.open_source(sys.argv[1])\nexcept Exception as e: print(e)"
    )
    with serving(Rtsp) as camera:
        camera.login = b"admin:other"
        url = f"rtsp://admin:hunter2@{camera.host}/live"
        run = subprocess.run([sys.executable, "-c", program, url], capture_output=True, text=True, check=True)
    assert (
        run.stdout
        == f"rtsp://{camera.host}: sends no video. Check the name, the password and the end of the address.\n"
    )
    assert run.stderr == ""
