"""The running program: the game, the camera and the demo's table, as the page and the guide see them."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.rig_file import load_rig
from tableumpire.guide.host import Optics, SavedGame
from tableumpire.main_thread import MainThread
from tableumpire.play.demo_table import DemoTable
from tableumpire.play.live import Live
from tableumpire.play.lookout import Lookout
from tableumpire.rules.engine.commands import Drag, Refusal, Tap
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.storage.history import Step
from tableumpire.saved_games import Saved, SavedGames
from tableumpire.vision.frames import Frame, FrameSource
from tableumpire.vision.photos import decode_photo
from tableumpire.vision.sources import open_source
from tableumpire.web.backend import Snapshot

_TAP_AGAIN = "With no anchor cards, tap the corners on each photo: Menu, Change the set-up, Calibrate."


class Umpire:
    """Implements `web.backend.Backend` and `tableumpire.guide.host.Host`."""

    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        self.live = Live(SavedGames(data_dir))
        self.lookout = Lookout(self.live, data_dir / "rig.toml")
        self.live.photographer = self.lookout.keepsake
        self.main_thread = MainThread()
        self.demo: DemoTable | None = None
        self._helping_hand = False

    def close(self) -> None:
        self._end_demo()
        self.live.close()
        self.lookout.close()

    # The game

    def snapshot(self) -> Snapshot:
        return self.live.snapshot()

    def wait(self, serial: int, timeout: float) -> Snapshot | None:
        return self.live.wait(serial, timeout)

    def tap(self, tap: Tap, key: str, moment: int | None) -> int:
        now = self.snapshot()
        if isinstance(tap, Drag) and self.demo and self.demo.carry(tap, now):
            return now.revision
        return self.live.tap(tap, key, moment)

    def steps(self) -> Sequence[Step]:
        return self.live.steps()

    def photos(self) -> Mapping[str, bytes]:
        return self.live.photos()

    def scenario(self) -> Scenario | None:
        game = self.snapshot().game
        return game.scenario if game else None

    def is_watched(self) -> bool:
        game = self.snapshot().game
        return bool(game and self.source() and not (game.pause or game.outcome))

    def start(self, scenario: Scenario, optics: Optics | None = None, photo: Frame | None = None) -> None:
        with self.lookout.looking_away():
            self.live.start(scenario)
            if optics and self.source():
                self.set_optics(optics)
            elif optics:
                self.lookout.use(None, optics)
                self.lookout.frame = photo
            self._lay_the_demo_afresh()

    def resume(self, game: str) -> None:
        with self.lookout.looking_away():
            before = self.snapshot().game_id
            self.live.resume(game)
            if game != before and not self.source():
                # The last photo is of the other game's table.
                self.lookout.use(None, self.optics().for_another_photo())
            self._lay_the_demo_afresh()

    def amend(self, scenario: Scenario) -> None:
        with self.lookout.looking_away():
            self.live.amend(scenario)
            self._lay_the_demo_afresh()

    def saved_games(self) -> list[SavedGame]:
        return [
            SavedGame(each.id, each.summary.name if each.summary else each.id, _about(each), each.played)
            for each in self.live.saved_games()
        ]

    # The camera

    def use_camera(self, spec: str | None, optics: Optics | None = None) -> None:
        optics = optics or Optics()
        # Most systems will not open a webcam twice, so the old one goes first.
        self.use_source(None, optics)
        if spec is not None:
            lens = optics.lens
            source = self.main_thread.call(lambda: open_source(spec, lens))
            # The lookout reports a damaged rig file.
            with suppress(BadInput):
                optics = optics.recalling(load_rig(self.data_dir / "rig.toml").device(source.name))
            self.use_source(source, optics)

    def use_source(self, source: FrameSource | None, optics: Optics | None = None) -> None:
        self._end_demo()
        self.lookout.use(source, optics or Optics())

    def source(self) -> FrameSource | None:
        return self.lookout.source

    def frame(self) -> Frame | None:
        return self.lookout.frame

    def optics(self) -> Optics:
        return self.lookout.optics

    def set_optics(self, optics: Optics) -> None:
        self.lookout.optics = optics

    def picture(self) -> bytes | None:
        return self.lookout.picture()

    def show_photo(self, data: bytes) -> None:
        self._read_photo(data)

    def take_photo(self, data: bytes) -> None:
        now = self.snapshot()
        if now.game and now.game.pause == "paused":
            raise Refusal("paused", "The game is paused. Resume it first.")
        if now.camera.state == "tracking":
            raise Refusal("camera-watching", "The camera is watching the table, so no photo is needed.")
        tapped = self.optics().corners and not self.source()
        if trouble := self._read_photo(data):
            raise BadInput(_TAP_AGAIN if tapped else trouble)

    def _read_photo(self, data: bytes) -> str | None:
        # With a camera chosen, the lens is that camera's and not the phone's.
        image, lens = decode_photo(data, "The photo", None if self.source() else self.optics().lens)
        with self.lookout.looking_away():
            if not self.source():
                self.set_optics(self.optics().for_another_photo())
            return self.lookout.show_photo(Frame(image, time.monotonic(), still=True, lens=lens))

    # The demo

    def simulate(self, *, helping_hand: bool = True) -> DemoTable:
        """Lays the game out on the simulated table, which then stands in for a camera."""
        game = self.snapshot().game
        assert game, "start a game first"
        self._end_demo()
        self.demo, self._helping_hand = DemoTable(game), helping_hand
        self.lookout.use(self.demo.source, Optics(lens=self.demo.table.lens), simulated=True)
        if helping_hand:
            self.demo.run_errands(self.live)
        return self.demo

    def _lay_the_demo_afresh(self) -> None:
        if self.demo:
            self.simulate(helping_hand=self._helping_hand)

    def _end_demo(self) -> None:
        if self.demo:
            self.demo.close()
        self.demo = None


def _about(saved: Saved) -> str:
    if saved.summary is None:
        return saved.fault
    return saved.summary.outcome or (f"turn {saved.summary.turn}" if saved.summary.turn else "setting up")
