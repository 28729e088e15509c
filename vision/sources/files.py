"""Videos and photos, standing in for a camera."""

import math
import threading
import time
from collections.abc import Generator
from pathlib import Path

import cv2
import numpy as np

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import read_bytes
from tableumpire.calibration.lens import Lens
from tableumpire.vision.frames import Frame, FrameSource, Health
from tableumpire.vision.photos import load_photo
from tableumpire.vision.sources.ffmpeg import open_capture

# How videos begin, and at which byte: MP4 and QuickTime, AVI, Matroska, FLV, Windows Media, Ogg, MPEG.
# FFmpeg also opens playlists, which name other files and addresses, so it is given nothing else.
_STATES_ITS_LENGTH = (
    (4, (b"ftyp", b"moov", b"mdat", b"wide", b"free")),
    (8, (b"AVI ",)),
    (0, (b"\x1aE\xdf\xa3", b"FLV\x01", b"0&\xb2u")),
)
_VIDEO_MARKS = (*_STATES_ITS_LENGTH, (0, (b"OggS", b"\0\0\x01", b"\0\0\0\x01", b"G@")), (4, (b"G@",)))
_PHOTO_BRANDS = (b"hei", b"hev", b"mif1", b"msf1", b"avif")
_USUAL_RATE = 30.0
# A video that was trimmed still counts its frames back to a key frame, and its sound may run on.
_TRIMMED_SECONDS = 2.0


def open_file(path: Path, lens: Lens | None = None) -> FrameSource:
    return VideoSource(path) if is_video(path) else PhotoSource(path, lens)


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            head = file.read(16)
    except OSError:
        head = b""
    # If it cannot be read, this says why in the usual words.
    return head or read_bytes(path)


def is_video(path: Path) -> bool:
    head = _head(path)
    if head.startswith(b"\xff\xd8"):
        return path.suffix.lower() in (".mjpg", ".mjpeg")
    return any(head.startswith(marks, at) for at, marks in _VIDEO_MARKS) and not head.startswith(
        _PHOTO_BRANDS, 8
    )


def video_frames(path: Path) -> Generator[Frame, None, None]:
    """Every frame, timed by the video's own clock. One that was cut off raises BadInput after its last."""
    unreadable = BadInput(f"{path}: is not a video that can be read. Save it as MP4, with H.264.")
    if not is_video(path):
        raise unreadable
    # An absolute path cannot be taken for one of FFmpeg's protocols.
    capture = open_capture(str(path.absolute()))
    try:
        if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > limits.PIXELS:
            raise BadInput(
                f"{path}: has frames of over {limits.PIXELS // 10**6} megapixels. Save a smaller copy."
            )
        rate = capture.get(cv2.CAP_PROP_FPS)
        interval = 1 / (rate if 0 < rate < math.inf else _USUAL_RATE)
        last, count, promised = None, 0, capture.get(cv2.CAP_PROP_FRAME_COUNT)
        while (result := capture.read())[0]:
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            # Some files have no clock, and some decoders give 0 for their last few frames.
            last = stamp if last is None or stamp > last else last + interval
            count += 1
            yield Frame(np.asarray(result[1], np.uint8), last)
        if last is None:
            raise unreadable
        # By the clock as well as the count, which some files only estimate from their length and rate.
        had, whole = max(last + interval, count * interval), promised * interval
        stated = any(_head(path).startswith(marks, at) for at, marks in _STATES_ITS_LENGTH)
        if stated and whole - had > min(_TRIMMED_SECONDS, whole / 4):
            raise BadInput(
                f"{path}: is cut off or damaged after {had:.1f} of its {whole:.1f} seconds. Copy it again."
            )
    finally:
        capture.release()


class VideoSource:
    """Played in real time. A reader that falls behind skips frames, as it would with a camera."""

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.trouble: str | None = None
        self._frames = video_frames(path)
        first = next(self._frames)
        self._next: Frame | None = first
        self._size = first.image.shape[1], first.image.shape[0]
        self._dropped = 0
        self._ending = f"{self.name} has ended."
        self._began: float | None = None
        self._closed = threading.Event()
        self._decoding = threading.Lock()

    @property
    def health(self) -> Health:
        return Health(self._size, dropped=self._dropped)

    def read(self, timeout: float) -> Frame | None:
        if (frame := self._next) is None:
            self.trouble = f"{self._ending} Go on by dragging, or choose another camera."
            self._closed.wait(timeout)
            return None
        if self._began is None:
            self._began = time.monotonic() - frame.seconds
        wait = self._began + frame.seconds - time.monotonic()
        if self._closed.wait(max(0.0, min(wait, timeout))) or wait > timeout:
            return None
        now = time.monotonic()
        with self._decoding:
            while (later := self._decode()) and later.seconds <= now - self._began:
                frame, self._dropped = later, self._dropped + 1
                if time.monotonic() > now + 0.2:
                    # Decoding alone cannot keep up, so the video plays slowly.
                    self._began = now - later.seconds
            self._next = later
        return frame

    def _decode(self) -> Frame | None:
        try:
            return next(self._frames, None)
        except BadInput as error:
            self._ending = str(error)
            return None

    def close(self) -> None:
        self._closed.set()
        with self._decoding:
            self._frames.close()


class PhotoSource:
    """One still frame, and another whenever the file is saved again."""

    def __init__(self, path: Path, lens: Lens | None = None) -> None:
        self.name = path.name
        self.trouble: str | None = None
        self._path, self._lens = path, lens
        self._began = time.monotonic()
        self._closed = threading.Event()
        self._saved = self._stamp()
        self._unread: Frame | None = self._load()

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    def _load(self) -> Frame:
        image, lens = load_photo(self._path, self._lens)
        self.health = Health((image.shape[1], image.shape[0]))
        return Frame(image, time.monotonic() - self._began, still=True, lens=lens)

    def read(self, timeout: float) -> Frame | None:
        frame, self._unread = self._unread, None
        if frame or self._closed.wait(timeout) or (saved := self._stamp()) == self._saved:
            return frame
        self._saved = saved
        try:
            frame, self.trouble = self._load(), None
        except BadInput as error:
            self.trouble = str(error)
        return frame

    def close(self) -> None:
        self._closed.set()
