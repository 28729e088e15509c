"""The picture under the map, the bases that taps on it snap to, and terrain that has moved in it."""

import math
import threading
import time
import zlib
from operator import is_not

import numpy as np

from tableumpire.board.ground import Board
from tableumpire.board.inputs.fields import MM_PER_INCH, Point
from tableumpire.board.table import Table
from tableumpire.calibration.camera import Camera, radius_95
from tableumpire.devices import Devices, Look
from tableumpire.play.live import Live
from tableumpire.vision.bases import Base, find_base
from tableumpire.vision.jpegs import jpeg
from tableumpire.vision.knocks import Knock, KnockWatch
from tableumpire.vision.overhead import lean, overhead
from tableumpire.vision.readings import Image
from tableumpire.web.backend import PictureState

# Between looks for knocked terrain, however many screens ask.
_KNOCK_SECONDS = 2.0


class TablePicture:
    """Implements `web.table_picture.Pictured`, from the device that sees best."""

    def __init__(self, live: Live, devices: Devices) -> None:
        self._live, self._devices = live, devices
        self._drawing = threading.Lock()
        self._drawn: tuple[Image, Camera, Board, bytes] | None = None
        self._watching = threading.Lock()
        self._watched, self._watch, self._looked = "", KnockWatch(), -math.inf
        self._knocks: list[Knock] = []

    def jpeg(self) -> bytes | None:
        """Drawn once for each frame, however many screens ask."""
        with self._drawing:
            if (seen := self._seen()) is None:
                return None
            if self._drawn is None or any(map(is_not, seen, self._drawn)):
                self._drawn = *seen, jpeg(overhead(*seen))
            return self._drawn[3]

    def base_at(self, tap: Point, name: str | None) -> Base | None:
        game = self._live.snapshot().game
        if game is None or (seen := self._seen()) is None or not game.scenario.table.holds(*tap):
            return None
        if (piece := game.scenario.roster.get(name or "")) is None:
            return find_base(*seen, tap)
        return find_base(*seen, tap, [piece.base[0] * MM_PER_INCH], piece.height) if piece.is_round else None

    def knocks(self) -> list[Knock]:
        with self._watching:
            if (seen := self._seen()) is None:
                return []
            if (game_id := self._live.snapshot().game_id) != self._watched:
                self._watched, self._watch, self._looked = game_id, KnockWatch(), -math.inf
            if time.monotonic() - self._looked >= _KNOCK_SECONDS:
                self._looked, self._knocks = time.monotonic(), self._watch.look(*seen)
            return [knock for knock in self._knocks if knock.feature in seen[2].terrain]

    def share(self, shared: bool) -> None:
        self._live.share_the_picture(shared)

    def _seen(self) -> tuple[Image, Camera, Board] | None:
        game, look = self._live.snapshot().game, _best_look(self._devices)
        return (look.image, look.pose.camera, game.board) if game and look and look.pose else None


def picture_state(devices: Devices, table: Table) -> PictureState | None:
    """Each change of it goes to every screen, so a live camera's is rounded."""
    look = _best_look(devices)
    if look is None or look.pose is None:
        return None
    camera = look.pose.camera
    grid = np.array([(x * table.width / 4, y * table.depth / 4, 0) for x in range(5) for y in range(5)])
    error = None if look.pose.cards else round(float(radius_95(camera.doubt(grid)).max()), 1)
    is_photo = look is devices.photos.look
    photo = zlib.crc32(look.image[::32, ::32].tobytes() + camera.position.tobytes()) if is_photo else None
    return PictureState(lean=round(lean(camera, table), 1), corners_error=error, photo=photo)


def _best_look(devices: Devices) -> Look | None:
    return next((look for look in devices.looks() if look.pose), None)
