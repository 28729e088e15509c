"""The game's one tracker: evidence comes in from every device and from the players, and commands go out."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace

import shapely

from tableumpire.board.ground import Board, board_of
from tableumpire.board.pieces import Stance
from tableumpire.devices import Device, Devices
from tableumpire.play.health import health_of
from tableumpire.play.live import Live
from tableumpire.play.news import News
from tableumpire.play.throws import Throws, dice_wanted
from tableumpire.play.untagged import errands_of, places_to_tell
from tableumpire.rules.engine.state import Game
from tableumpire.vision.evidence import Evidence, players_word
from tableumpire.vision.frames import Frame
from tableumpire.vision.tracking.tracker import Tracker
from tableumpire.vision.tracks import Beliefs

# Less than the page waits for an answer.
_LONGEST_WAIT = 6.0
# A camera that sends nothing for this long will settle nothing.
_SILENCE = 1.0
# Between a hand leaving a figure and its tag being found, nothing seems to be under way.
_LULL = 0.4
_OLD_CORNERS = (
    "The table's corners are as you tapped them last time. "
    "If the camera has moved, tap them again: Menu, Change the set-up, Calibrate."
)


class _Epoch:
    """All that is known of the table since a game was opened or resumed."""

    def __init__(self, number: int, game_id: str, game: Game, photo: Frame | None) -> None:
        self.number, self.game_id, self.scenario = number, game_id, game.scenario
        self.tracker, self.news = Tracker(_as_built(game), game.scenario.pieces), News()
        self.heard: dict[Device, Beliefs] = {}  # what each was last given
        self.spoken_for: set[str] = set()  # placed by the players since the last photo
        self.is_settling = False
        self._settling_at: dict[str, float] = {}  # by each source's own clock
        # One from before a pause says nothing of the table that is set out after it.
        self.old_photo = photo if game.pause else None

    def note_settling(self, evidence: Evidence) -> None:
        source, now = evidence.source, evidence.seconds
        if self.tracker.beliefs.settling:
            self._settling_at[source] = now
        self.is_settling = 0 <= now - self._settling_at.get(source, -math.inf) < _LULL and not evidence.final

    def keep_up_with(self, game: Game) -> None:
        if game.scenario is self.scenario:
            return
        self.scenario = game.scenario
        beliefs, board, roster = self.tracker.beliefs, _as_built(game), game.scenario.pieces
        built = beliefs.board.table, beliefs.board.terrain
        if built != (board.table, board.terrain) or beliefs.roster != roster:
            # A tag's place is worked out from the ground under it, so these are forgotten and found again.
            stale = {
                name
                for name in _on_changed_ground(beliefs, board)
                if name in game.pieces and game.pieces[name].seen
            }
            self.tracker.change(board, [piece for piece in roster if piece.name not in stale])
            self.tracker.change(board, roster)
            self.news.await_afresh(stale)

    def is_behind(self, device: Device) -> bool:
        """A photo is not sent twice, so another game, roster or lens has to look at it again."""
        if device not in self.heard or not device.has_observed(self.number):
            return True
        then, now = self.heard[device], self.tracker.beliefs
        return (then.roster, then.board.terrain) != (now.roster, now.board.terrain)


class LiveTracking:
    def __init__(self, live: Live, devices: Devices) -> None:
        self._live, self._devices = live, devices
        self.throws = Throws(live)
        self._epoch: _Epoch | None = None
        self._weighed = threading.Condition()
        devices.on_frame, devices.on_change = self.take, self.report

    @property
    def beliefs(self) -> Beliefs | None:
        epoch = self._epoch
        return epoch.tracker.beliefs if epoch and epoch.number == self._live.epoch else None

    def looking_away(self) -> AbstractContextManager[object]:
        """No evidence is weighed inside this, so a game and its table can be changed together."""
        return self._weighed

    def take(self, device: Device, frame: Frame | None) -> None:
        """Devices observe side by side, and take turns only at the tracker."""
        with self._weighed:
            epoch, again = self._current(), frame is None
            if again and epoch and self._must_look_again(device, epoch):
                frame = device.frame
            beliefs = epoch.tracker.beliefs if epoch else None
        if frame is None:
            return
        if epoch is None or beliefs is None:
            device.glance(frame)
            return
        try:
            self._hear(device, frame, epoch, beliefs, again)
        finally:
            # The frames on which tracking fails are the ones most worth having.
            self._devices.recorder.keep(device, frame, epoch.game_id, epoch.scenario)

    def _hear(self, device: Device, frame: Frame, epoch: _Epoch, beliefs: Beliefs, again: bool) -> None:
        if dice_wanted(self._live.snapshot()):
            beliefs = replace(beliefs, roll_wanted=True)
        evidence = device.observe(frame, beliefs, epoch.number)
        with self._weighed:
            overtaken = frame.still and frame is not device.frame
            if epoch is not self._current() or device not in self._devices or overtaken:
                return
            if device.uses_old_corners and device not in epoch.heard:
                self._live.warn(_OLD_CORNERS)
            if again:
                evidence = _silent_on(evidence, epoch.spoken_for)
            elif frame.still:
                epoch.spoken_for.clear()
            epoch.heard[device] = beliefs
            if device.source and device.is_tracking and self._devices.photos.frame:
                self._devices.photos.forget_photo()
            if not frame.still and (game := self._live.snapshot().game):
                evidence.placed, evidence.bound_for = (
                    places_to_tell(game, epoch.tracker.beliefs),
                    errands_of(game),
                )
            self._weigh(epoch, evidence)

    def take_word(self, places: Mapping[str, Stance | None]) -> None:
        """After each tap: where the players have said that pieces stand, or None for off the table."""
        with self._weighed:
            if (epoch := self._current()) and places and (epoch.heard or self._devices.cameras):
                epoch.spoken_for.update(places)
                for name, stance in places.items():
                    epoch.tracker.weigh(players_word(name, stance))
                self.report()

    def await_rest(self, is_carrying: Callable[[], bool]) -> None:
        """Until the moves under way have reached the game, for as long as a tap can be kept waiting."""
        deadline = time.monotonic() + _LONGEST_WAIT
        with self._weighed:
            while is_carrying() or self._is_settling():
                if time.monotonic() > deadline or not self._weighed.wait(_SILENCE):
                    return

    def _is_settling(self) -> bool:
        epoch = self._current()
        return bool(self._devices.cameras and epoch and epoch.is_settling)

    def report(self) -> None:
        with self._weighed:
            if epoch := self._epoch:
                for device in [each for each in epoch.heard if each not in self._devices or each.trouble]:
                    del epoch.heard[device]
                    epoch.tracker.drop(device.name)
            beliefs, game = self.beliefs, self._live.snapshot().game
            paused = bool(game and game.pause == "paused")
            tracks = {track.name: track.state for track in beliefs.pieces} if beliefs and not paused else {}
            self._live.show_camera(health_of(self._devices, None if paused else beliefs, paused), tracks)

    def _current(self) -> _Epoch | None:
        """None while nothing on the table counts."""
        number, game = self._live.epoch, self._live.snapshot().game
        if game is None or game.pause == "paused":
            return None
        if self._epoch is None or self._epoch.number != number:
            self._epoch = _Epoch(number, self._live.snapshot().game_id, game, self._devices.photos.frame)
        self._epoch.keep_up_with(game)
        return self._epoch

    def _must_look_again(self, device: Device, epoch: _Epoch) -> bool:
        if device.source is None and (self._devices.cameras or device.frame is epoch.old_photo):
            return False
        return bool(device.frame and device.frame.still) and epoch.is_behind(device)

    def _weigh(self, epoch: _Epoch, evidence: Evidence) -> None:
        try:
            beliefs = epoch.tracker.weigh(evidence)
        except Exception:
            self._epoch = None
            raise
        for roll in beliefs.rolls:
            if self.throws.hear(roll):
                epoch.news.set_aside(roll)
        news = [] if evidence.blind else epoch.news.untold(beliefs)
        if news and self._live.hear(news, epoch.number):
            epoch.news.told(beliefs)
        epoch.note_settling(evidence)
        self._weighed.notify_all()


def _silent_on(evidence: Evidence, names: set[str]) -> Evidence:
    """What the players have said since a photo was taken is newer than it, however often it is read."""
    readings = [reading for reading in evidence.readings if reading.name not in names]
    spots = {name: spot for name, spot in evidence.spots.items() if name not in names}
    return replace(evidence, readings=readings, spots=spots)


def _on_changed_ground(beliefs: Beliefs, board: Board) -> Iterator[str]:
    """Those in sight that may stand on a feature that has come, gone or been altered."""
    changed = set(beliefs.board.terrain) ^ set(board.terrain)
    for track in beliefs.pieces:
        spot = shapely.Point(track.stance.point)
        if track.state == "seen" and any(each.footprint.distance(spot) <= each.height for each in changed):
            yield track.name


def _as_built(game: Game) -> Board:
    """Smoke exists only in the game, so the camera need not hear of it."""
    terrain = game.scenario.terrain
    if all(feature.kind != "smoke" for feature in terrain):
        return game.board
    return board_of(game.scenario.table, tuple(each for each in terrain if each.kind != "smoke"))
