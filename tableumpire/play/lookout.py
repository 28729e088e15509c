"""The vision thread: frames from the source, through the tracker, into the game."""

import logging
import threading
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from tableumpire.board.ground import Board, board_of
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import Piece
from tableumpire.calibration.pose import camera_from_corners
from tableumpire.calibration.rig_file import load_rig
from tableumpire.guide.cameras import PHOTOS, size_of
from tableumpire.guide.host import Optics
from tableumpire.play.live import Live
from tableumpire.play.news import News
from tableumpire.play.picture import marked_jpeg, plain_jpeg
from tableumpire.rules.engine.moves import NUDGE
from tableumpire.rules.engine.state import Game
from tableumpire.vision.frames import Frame, FrameSource
from tableumpire.vision.readings import Image
from tableumpire.vision.tracks import Tracked
from tableumpire.vision.watcher import Watcher
from tableumpire.web.backend import CameraHealth, UnknownTag

_log = logging.getLogger(__name__)

_REST_AFTER_A_FAULT = 0.5
_NOTHING = Tracked(None)
_OLD_CORNERS = (
    "The table's corners are as you tapped them last time. "
    "If the camera has moved, tap them again: Menu, Change the set-up, Calibrate."
)


@dataclass
class _Watch:
    """A watcher, with what it was set up for and what the game has heard from it."""

    watcher: Watcher
    news: News
    made_for: tuple[object, ...]
    board: Board
    pieces: tuple[Piece, ...]


class Lookout:
    def __init__(self, live: Live, rig_path: Path) -> None:
        self.source: FrameSource | None = None
        self.optics = Optics()
        self.frame: Frame | None = None
        self.simulated = False
        self._live, self._rig_path = live, rig_path
        self._watch: _Watch | None = None
        self._shown: tuple[Image, Tracked] | None = None
        self._picture: tuple[object, int, bytes] | None = None
        self._fault: str | None = None
        self._rate, self._rate_due = 0, 0.0
        self._looking = threading.RLock()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="vision", daemon=True)
        self._thread.start()

    def use(self, source: FrameSource | None, optics: Optics, *, simulated: bool = False) -> None:
        with self._looking:
            old, self.source, self.optics, self.simulated = self.source, source, optics, simulated
            self.frame = self._watch = self._shown = self._fault = None
            self._report()
        if old:
            old.close()

    def looking_away(self) -> AbstractContextManager[object]:
        """No frame is read inside this, so a game and its table can be changed together."""
        return self._looking

    def show_photo(self, frame: Frame) -> str | None:
        """Gives the reason if the board could not be updated from it."""
        with self._looking:
            self._look(frame, PHOTOS)
            self._report()
            return self._shown[1].trouble if self._shown and self._shown[1].camera is None else None

    def picture(self) -> bytes | None:
        """Drawn once for each frame, however many screens ask."""
        shown, now, kept = self._shown, self._live.snapshot(), self._picture
        if shown is None:
            return None
        if kept is None or kept[0] is not shown or kept[1] != now.revision:
            kept = self._picture = shown, now.revision, marked_jpeg(*shown, now.game)
        return kept[2]

    def keepsake(self) -> bytes | None:
        """The table with nothing drawn on it, unless the picture is out of date."""
        shown, now = self._shown, self._live.snapshot()
        if shown is None or now.game is None or now.camera.state == "lost":
            return None
        return plain_jpeg(shown[0], shown[1].camera, now.game.board)

    def close(self) -> None:
        self._stopped.set()
        if self.source:
            self.source.close()
        self._thread.join(0.4)

    def _run(self) -> None:
        while not self._stopped.is_set():
            try:
                self._take_a_frame()
            except Exception as error:
                self._survive(error)

    def _take_a_frame(self) -> None:
        source = self.source
        frame = source.read(0.2) if source else None
        if source is None:
            self._stopped.wait(0.1)
        with self._looking:
            if source is not self.source:
                return
            if frame and source:
                self._look(frame, source.name)
                self._fault = None
            elif self.frame and self.frame.still and self._is_behind(source):
                # A photo is not sent twice, so a new game or roster has to look at it again.
                self._look(self.frame, source.name if source else PHOTOS)
            self._report()

    def _survive(self, error: Exception) -> None:
        fault = str(error)
        if not isinstance(error, BadInput):
            fault = f"Tracking hit a fault ({type(error).__name__}) and is starting again. Play can go on."
            if fault != self._fault:
                _log.exception("Tracking hit a fault.")
        with self._looking:
            self._fault, self._watch = fault, None
            self._report()
        self._stopped.wait(_REST_AFTER_A_FAULT)

    def _is_behind(self, source: FrameSource | None) -> bool:
        game, watch = self._live.snapshot().game, self._watch
        if game is None or game.pause == "paused" or (game.pause and source is None):
            return False
        if watch is None:
            return True
        return watch.made_for[:2] != (self._live.epoch, self.optics) or watch.pieces != game.scenario.pieces

    def _look(self, frame: Frame, name: str) -> None:
        self.frame = frame
        epoch, game = self._live.epoch, self._live.snapshot().game
        if game is None or game.pause == "paused":
            self._shown = frame.image, _NOTHING
            return
        watch = self._watch_for(game, epoch, frame, name)
        tracked = watch.watcher.update(frame)
        self._shown = watch.watcher.picture if watch.watcher.picture is not None else frame.image, tracked
        if (news := watch.news.untold(tracked)) and self._live.hear(news, epoch):
            watch.news.told(news)
        for track in tracked.pieces:
            state = game.pieces[track.name]
            dragged = state.place and not state.seen and state.place.gap(track.stance) >= NUDGE
            if track.state != "seen" and state.place and dragged:
                watch.watcher.place(track.name, state.place)

    def _watch_for(self, game: Game, epoch: int, frame: Frame, name: str) -> _Watch:
        made_for = (epoch, self.optics, name, game.scenario.table, None if frame.still else size_of(frame))
        watch, board, pieces = self._watch, _as_built(game), game.scenario.pieces
        if watch is None or watch.made_for != made_for:
            watcher = self._watcher(board, pieces, name, frame)
            watch = self._watch = _Watch(watcher, News(), made_for, board, pieces)
        elif watch.board.terrain != board.terrain or watch.pieces != pieces:
            watch.watcher.change(board, pieces)
            watch.board, watch.pieces = board, pieces
        return watch

    def _watcher(self, board: Board, pieces: tuple[Piece, ...], name: str, frame: Frame) -> Watcher:
        # A photo that stands in for a failed camera shares none of its optics.
        optics, camera = Optics() if self.source and name == PHOTOS else self.optics, None
        lens = optics.lens or load_rig(self._rig_path).lens(name, size_of(frame))
        if corners := optics.corners_in(frame, board.table):
            pose = camera_from_corners(corners.pixels, corners.size, board.table, lens, optics.camera_height)
            camera = pose.camera
            if optics.recalled:
                self._live.warn(_OLD_CORNERS)
        return Watcher(board, pieces, lens, optics.camera_height, name, camera)

    def _report(self) -> None:
        source, game = self.source, self._live.snapshot().game
        tracked = self._shown[1] if self._shown else _NOTHING
        trouble = self._fault or (source.trouble if source else None)
        health = CameraHealth(
            name=source.name if source else "",
            trouble=trouble or tracked.trouble,
            simulated=self.simulated,
            has_picture=self._shown is not None,
            unknown_tags=tuple(
                UnknownTag(code=each.code, x=round(each.x), y=round(each.y)) for each in tracked.strangers
            ),
        )
        if trouble:
            health = health.but(state="lost")
        elif self.frame and self.frame.still:
            health = health.but(state="photo")
        elif source and game and game.pause == "paused":
            health = health.but(state="paused")
        elif source:
            state = "tracking" if tracked.camera and not tracked.trouble else "searching"
            health = health.but(state=state, rate=self._steady_rate(source))
        self._live.show_camera(health, {track.name: track.state for track in tracked.pieces})

    def _steady_rate(self, source: FrameSource) -> int:
        """Asked now and then, and changed only by a clear step: each change goes to every screen."""
        if time.monotonic() >= self._rate_due:
            self._rate_due = time.monotonic() + 2
            rate = source.health.rate or 0
            if abs(rate - self._rate) > 0.2 * self._rate:
                self._rate = round(rate)
        return self._rate


def _as_built(game: Game) -> Board:
    """Smoke exists only in the game, so the camera need not hear of it."""
    terrain = game.scenario.terrain
    if all(feature.kind != "smoke" for feature in terrain):
        return game.board
    return board_of(game.scenario.table, tuple(each for each in terrain if each.kind != "smoke"))
