import itertools
import ssl
import subprocess
import sys
from contextlib import closing

import cv2
import numpy as np
import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.vision.sources import live, open_source, spec_to_show
from tableumpire.vision.sources.jpeg_stream import decoded, take_jpeg
from tableumpire.web.certificate import certificate_in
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


@pytest.mark.parametrize(
    ("path", "kind"), [("video", ""), ("shot.jpg", "image/jpeg"), ("shot.jpg", "image/jpg")]
)
def test_a_stream_or_a_snapshot_address_gives_frame_after_frame(camera, path, kind):
    camera.snapshot = kind
    with closing(open_source(f"http://{camera.host}/{path}")) as source:
        first, second = source.read(10), source.read(10)
    assert second.image.mean() == pytest.approx(200, abs=2)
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


@pytest.mark.parametrize("digest", [None, "MD5", "MD5-sess", "SHA-256", "SHA-256-sess"])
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


@pytest.mark.parametrize("between", [", ", "\r\nWWW-Authenticate: "])
def test_digest_is_used_when_it_is_offered_after_basic(camera, between):
    camera.login, camera.digest = b"admin:hunter2", "MD5"
    camera.offers = f'WWW-Authenticate: Basic realm="camera"{between}{{}}'
    with closing(open_source(f"http://admin:hunter2@{camera.host}/video")) as source:
        assert source.read(10)


@pytest.mark.parametrize("stream", ["/video", "/?action=stream", "/stream"])
def test_the_address_of_an_apps_web_page_leads_to_its_stream(camera, stream):
    camera.stream = stream
    with closing(open_source(f"http://{camera.host}")) as source:
        assert source.read(10)


def test_a_page_with_no_stream_behind_it_is_called_a_page(camera):
    camera.stream = "/elsewhere"
    with pytest.raises(BadInput, match="sends a page"):
        open_source(f"http://{camera.host}")


def test_a_stream_may_take_longer_to_start_than_it_may_stall(camera):
    camera.delay = 1.5 * live.STALL_SECONDS
    with closing(open_source(f"http://{camera.host}/video")) as source:
        assert source.read(10)


def test_a_stream_that_repeats_one_picture_is_reported_until_it_changes(camera):
    moving, camera.pictures = camera.pictures, itertools.repeat(jpeg(200))
    with closing(open_source(f"http://{camera.host}/video")) as source:
        eventually(lambda: "same picture" in (source.trouble or ""))
        connections = camera.connections
        eventually(lambda: camera.connections > connections + 1)
        assert "same picture" in source.trouble
        camera.pictures = moving
        eventually(lambda: source.trouble is None)


def detailed(seed):
    patches = np.random.default_rng(seed).integers(0, 256, (6, 8, 3), np.uint8)
    return cv2.imencode(".jpg", cv2.resize(patches, (160, 120)))[1].tobytes()


@pytest.mark.parametrize("cut", [3, 5, 30, 100, 200, 400, 620, 1500])
def test_a_picture_that_is_cut_short_does_not_take_the_next_with_it(cut):
    whole = detailed(0)
    buffer = bytearray(b"\r\n--frame\r\n\r\n".join([whole[:cut], whole] * 20))
    taken = list(iter(lambda: take_jpeg(buffer), None))
    assert [each for each in taken if decoded(each) is not None] == [whole] * 20


def test_pictures_with_a_part_lost_are_left_out_and_it_says_so(camera):
    damaged = [each[:1000] + each[2000:] for each in map(detailed, range(2))]
    camera.pictures = itertools.cycle([jpeg(200), damaged[0], jpeg(201), damaged[1]])
    with closing(open_source(f"http://{camera.host}/video")) as source:
        assert all(source.read(10).image.min() > 190 for _ in range(10))
        assert "damaged" in " ".join(source.health.advice)
        camera.pictures = itertools.cycle(damaged)
        eventually(lambda: "damaged" in (source.trouble or ""))


def test_padding_at_the_end_of_a_picture_is_no_damage():
    assert decoded(detailed(0)[:-2] + bytes(400) + b"\xff\xd9") is not None


def test_rtsps_works_with_a_certificate_that_is_trusted(tmp_path, monkeypatch):
    certificate = certificate_in(tmp_path, ["127.0.0.1"])
    with serving(Rtsp) as camera:
        camera.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        camera.tls.load_cert_chain(certificate)
        camera.video = write_video(tmp_path / "live.ts", 250, 25, "mpg2").read_bytes()
        with pytest.raises(BadInput, match="cannot be trusted"):
            open_source(f"rtsps://{camera.host}/live")
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with closing(open_source(f"rtsps://{camera.host}/live")) as source:
            assert source.read(10).size == (64, 48)


def test_rtsp_is_decoded_by_few_threads_as_each_holds_a_frame_back(monkeypatch):
    asked, real = [], cv2.VideoCapture
    monkeypatch.setattr(cv2, "VideoCapture", lambda *given: asked.extend(given[2]) or real())
    with serving(Rtsp) as camera, pytest.raises(BadInput):
        open_source(f"rtsp://{camera.host}/live")
    assert dict(zip(asked[::2], asked[1::2], strict=True))[cv2.CAP_PROP_N_THREADS] <= 2
