"""Keeps what the cameras see: the last minute in memory, and on request everything in a folder."""

import math
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from tableumpire.board.inputs.errors import BadInput
from tableumpire.devices.device import Device
from tableumpire.devices.recording import RecordingWriter, Shot
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.vision.frames import Frame
from tableumpire.vision.jpegs import jpeg
from tableumpire.vision.readings import Image

MINUTE_BYTES, FOLDER_BYTES = 200_000_000, 2_000_000_000
_QUALITY = 85
# Of the frames that the observer looks at: nearly all while anything stirs and for a while after, else few.
_BUSY_SECONDS, _QUIET_SECONDS, _AFTERMATH_SECONDS = 0.09, 0.95, 3.0
# Grey levels, in a thumbnail whose every pixel averages the noise of many away.
_STIR = 12


@dataclass(frozen=True)
class Saved:
    folder: str
    seconds: int
    megabytes: int


class _Pace:
    """Which of one device's frames are worth keeping."""

    def __init__(self, offset: float) -> None:
        self.offset = offset  # from its clock to the recorder's
        self._looked = self._kept = self._stirred = -math.inf
        self._thumbnail: Image | None = None

    def keeps(self, frame: Frame) -> bool:
        now, before = frame.seconds, self._thumbnail
        if now - self._looked < _BUSY_SECONDS:
            return frame.still
        self._looked, thumbnail = now, _thumbnail_of(frame.image)
        if before is None or cv2.absdiff(before, thumbnail).max() > _STIR:
            self._stirred = now
        if now - self._stirred > _AFTERMATH_SECONDS and now - self._kept < _QUIET_SECONDS:
            return frame.still
        self._kept, self._thumbnail = now, thumbnail
        return True


class Recorder:
    def __init__(self, saves: Path) -> None:
        self.trouble: str | None = None
        self._saves = saves
        self._lock = threading.Lock()
        self._paces: WeakKeyDictionary[Device, _Pace] = WeakKeyDictionary()
        self._game, self._now = "", 0.0
        self._minute: deque[Shot] = deque()
        self._folder: Path | None = None
        self._writer: RecordingWriter | None = None
        self._written: deque[tuple[Path, int]] = deque()
        self._written_bytes = 0

    @property
    def is_recording(self) -> bool:
        return self._folder is not None

    def record_to(self, folder: Path) -> None:
        """Past `FOLDER_BYTES` the oldest pictures make way, so the folder must hold nobody else's."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
            used = any(folder.iterdir())
        except OSError as error:
            raise BadInput(f"{folder}: cannot be recorded in: {error.strerror}. Name another.") from None
        if used:
            raise BadInput(f"{folder}: is not empty. Record in a new folder.")
        self._folder = folder

    def keep(self, device: Device, frame: Frame, game: str, scenario: Scenario) -> None:
        with self._lock:
            if game != self._game:
                self._game, self._writer = game, None
                self._minute.clear()
                self._paces.clear()
            pace = self._paces.setdefault(device, _Pace(self._now + _BUSY_SECONDS - frame.seconds))
        if device.passed_over(frame) or not pace.keeps(frame):
            return
        seconds, data = frame.seconds + pace.offset, jpeg(frame.image, _QUALITY)
        pose = device.look.pose if device.look else None
        tracks = device.beliefs.pieces if device.beliefs else ()
        shot = Shot(
            device.name, seconds, data, frame.still, scenario, tracks, device.lens, device.optics, pose
        )
        with self._lock:
            self._now = max(self._now, seconds)
            self._minute.append(shot)
            size = sum(len(each.jpeg) for each in self._minute)
            while len(self._minute) > 1 and (size > MINUTE_BYTES or self._minute[0].seconds < seconds - 60):
                size -= len(self._minute.popleft().jpeg)
            if self._folder:
                self._write(shot, self._folder)

    def save_the_minute(self) -> Saved:
        with self._lock:
            shots = list(self._minute)
            if not shots:
                raise BadInput("The camera has seen nothing of this game yet, so there is nothing to save.")
            writer = RecordingWriter(_unused(self._saves, f"{datetime.now():%Y-%m-%d-%H%M}"))
            writer.add(shots[0])
        for shot in shots[1:]:
            writer.add(shot)
        seconds, size = shots[-1].seconds - shots[0].seconds, sum(len(shot.jpeg) for shot in shots)
        return Saved(str(writer.folder), round(seconds), math.ceil(size / 1e6))

    def _write(self, shot: Shot, folder: Path) -> None:
        # A recording has one scenario, so a further game gets a folder inside the first's.
        self._writer = self._writer or RecordingWriter(_unused(folder, "game") if self._written else folder)
        try:
            self._written.append((self._writer.add(shot), len(shot.jpeg)))
        except BadInput as error:
            self._folder, self.trouble = None, f"Recording has stopped. {error}"
            return
        self._written_bytes += len(shot.jpeg)
        while self._written_bytes > FOLDER_BYTES:
            path, size = self._written.popleft()
            self._written_bytes -= size
            with suppress(OSError):
                path.unlink()


def _thumbnail_of(image: Image) -> Image:
    sampled = cv2.resize(image, (480, 272), interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.resize(sampled, (120, 68), interpolation=cv2.INTER_AREA), np.uint8)


def _unused(parent: Path, stem: str) -> Path:
    return next(path for number in count(1) if not (path := parent / f"{stem}-{number}").exists())
