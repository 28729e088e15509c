"""The game in play, shared between the camera's thread and the server's. All changes pass through here."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from random import SystemRandom

from tableumpire.board.inputs.errors import BadInput
from tableumpire.rules.engine.commands import Amend, DiceSeen, Refusal, Seen, Tap
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.storage.history import Step
from tableumpire.rules.storage.journal import NotSaved
from tableumpire.rules.storage.sitting import Sitting
from tableumpire.saved_games import Saved, SavedGames
from tableumpire.vision.tracks import TrackState
from tableumpire.web.backend import CameraHealth, Snapshot, Throw

_LOG_LINES = 200


class Live:
    """`epoch` rises when the table must be read afresh: another game is opened, or this one resumed."""

    def __init__(self, games: SavedGames) -> None:
        self.epoch = 0
        self.photographer: Callable[[], bytes | None] = lambda: None
        self.games = games
        self._sitting: Sitting | None = None
        self._camera = CameraHealth()
        self._tracks: Mapping[str, TrackState] = {}
        self._trouble: str | None = None
        self._picture_shared = False
        self._throw: Throw | None = None
        self._thrown_for: tuple[int, int] | None = None  # the epoch and the moment
        self._unsettled_turn: int | None = None  # its photo was taken with errands still to run
        self._writer = threading.RLock()
        # Apart from the writer's lock, so that a slow disk never holds up a screen.
        self._news = threading.Condition()
        self._snapshot = Snapshot(0)
        self._closed = False

    def snapshot(self) -> Snapshot:
        return self._snapshot

    def wait(self, serial: int, timeout: float) -> Snapshot | None:
        with self._news:
            self._news.wait_for(lambda: self._closed or self._snapshot.serial != serial, timeout)
            return None if self._closed else self._snapshot

    def start(self, scenario: Scenario) -> None:
        with self._writer:
            self._take(Sitting.begin(scenario, self.games.new_path(scenario.name), SystemRandom()))

    def resume(self, game_id: str) -> None:
        with self._writer:
            if game_id == self._snapshot.game_id:
                return
            sitting = Sitting.restore(self.games.path_of(game_id), SystemRandom())
            if self._camera.state != "none" or any(state.seen for state in sitting.game.pieces.values()):
                # With a full disk the game may still be looked at.
                with suppress(NotSaved):
                    sitting.check_the_table()
            self._take(sitting)

    def delete(self, game_id: str) -> None:
        with self._writer:
            if game_id == self._snapshot.game_id:
                self._take(None)
            self.games.delete(game_id)

    def _take(self, sitting: Sitting | None) -> None:
        if self._sitting:
            self._sitting.journal.close()
        self._sitting, self._tracks, self._trouble = sitting, {}, sitting.warning if sitting else None
        self._picture_shared, self._unsettled_turn = False, None
        self.epoch += 1
        self._publish()

    def saved_games(self) -> list[Saved]:
        with self._writer:
            known = {self._snapshot.game_id: self._sitting.summary} if self._sitting else None
        return self.games.listed(known)

    def is_played(self) -> bool:
        with self._writer:
            return bool(self._sitting and self._sitting.summary.played)

    def tap(self, tap: Tap | Amend, key: str | None = None, moment: int | None = None) -> int:
        with self._writer:
            if self._sitting is None:
                raise Refusal("no-game", "No game is open.")
            before = self._sitting.game
            try:
                revision = self._sitting.tell(tap, key, moment)
            except NotSaved as error:
                self.warn(str(error))
                raise
            if self._sitting.game.pause == "resuming" and before.pause == "paused":
                self.epoch += 1
                self._tracks = {}
            self._trouble = None
            self._publish()
            self._keep_a_photo(before, self._sitting)
            return revision

    def amend(self, scenario: Scenario) -> None:
        try:
            self.tap(Amend(scenario=scenario))
        except Refusal as refusal:
            raise BadInput(refusal.text) from None

    def hear(self, readings: Sequence[Seen | DiceSeen], epoch: int) -> bool:
        """What the camera has to tell. False if it was not taken in, and should be told again."""
        with self._writer:
            sitting = self._sitting
            if sitting is None or epoch != self.epoch or sitting.game.pause == "paused":
                return False
            before = sitting.game
            try:
                for reading in readings:
                    # The roster may have changed while the frame was being read.
                    with suppress(Refusal):
                        sitting.tell(reading)
            except NotSaved as error:
                self.warn(str(error))
                return False
            finally:
                if sitting.revision != self._snapshot.revision:
                    self._publish()
            self._keep_a_photo(before, sitting)
            return True

    def show_camera(self, camera: CameraHealth, tracks: Mapping[str, TrackState]) -> None:
        if (camera, tracks) != (self._camera, self._tracks):
            with self._writer:
                self._camera, self._tracks = camera, tracks
                self._publish()

    def share_the_picture(self, shared: bool) -> None:
        """Until another game is opened."""
        with self._writer:
            self._picture_shared = shared
            self._publish()

    def show_throw(self, throw: Throw, asked: Snapshot) -> None:
        """For as long as the roll that was being asked for in that snapshot is."""
        with self._writer:
            if asked.game_id == self._snapshot.game_id:
                self._throw, self._thrown_for = throw, (self.epoch, asked.moment)
                self._publish()

    def warn(self, trouble: str) -> None:
        """Shown on the umpire's screen until the next tap that succeeds."""
        with self._writer:
            if trouble != self._trouble:
                self._trouble = trouble
                self._publish()

    def steps(self) -> list[Step]:
        with self._writer:
            return list(self._sitting.history.done) if self._sitting else []

    def photos(self) -> dict[str, bytes]:
        with self._writer:
            return self._sitting.journal.photos() if self._sitting else {}

    def close(self) -> None:
        with self._news:
            self._closed = True
            self._news.notify_all()
        with self._writer:
            if self._sitting:
                self._sitting.journal.close()
            self._sitting = None

    def _keep_a_photo(self, before: Game, sitting: Sitting) -> None:
        after = sitting.game
        if after.turn < before.turn:
            self._unsettled_turn = None
        if after.pause == "paused" and not before.pause:
            label = "pause"
        elif after.turn > before.turn or (after.outcome and not before.outcome):
            label = f"turn-{before.turn}"
            self._unsettled_turn = before.turn if after.errands else None
        elif self._unsettled_turn is not None and not after.errands:
            label, self._unsettled_turn = f"turn-{self._unsettled_turn}", None
        else:
            return
        if jpeg := self.photographer():
            # The command is already safe; a picture is not worth refusing it for.
            with suppress(NotSaved):
                sitting.journal.keep_photo(label, jpeg)

    def _publish(self) -> None:
        serial, sitting = self._snapshot.serial + 1, self._sitting
        snapshot = Snapshot(serial, camera=self._camera, trouble=self._trouble)
        if sitting:
            history = sitting.history
            snapshot = Snapshot(
                serial,
                game=sitting.game,
                game_id=sitting.journal.path.stem,
                revision=sitting.revision,
                moment=sitting.moment,
                can_undo=len(history.done) > 1 and not sitting.game.pause,
                can_redo=bool(history.undone) and not sitting.game.pause,
                log=list(islice(history.newest_events(), _LOG_LINES))[::-1],
                log_length=sum(len(step.events) for step in history.done),
                tracks=self._tracks,
                throw=self._throw if self._thrown_for == (self.epoch, sitting.moment) else None,
                camera=self._camera,
                trouble=self._trouble,
                picture_shared=self._picture_shared,
            )
        with self._news:
            self._snapshot = snapshot
            self._news.notify_all()
