"""The running program as the page and the guide see it: the game, and the devices that watch its table."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import Stance
from tableumpire.devices import Devices, Optics
from tableumpire.play.demo_table import DemoTable
from tableumpire.play.live import Live
from tableumpire.play.picture import Pictures
from tableumpire.play.tracking import LiveTracking
from tableumpire.rules.engine.commands import Act, Drag, Refusal, Tap
from tableumpire.rules.engine.last_word import ASIDES
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.storage.history import Step
from tableumpire.saved_games import Saved, SavedGames, unfinished
from tableumpire.web.backend import Snapshot

_TAP_AGAIN = "With no anchor cards, tap the corners on each photo: Menu, Change the set-up, Calibrate."


class Umpire:
    """Implements `web.backend.Backend`."""

    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        self.live = Live(SavedGames(data_dir))
        self.devices = Devices(data_dir)
        self.tracking = LiveTracking(self.live, self.devices)
        self._pictures = Pictures(self.live, self.devices, self.tracking)
        self.live.photographer = self._pictures.keepsake
        self._tapping = threading.Lock()
        self._offer: tuple[str, Saved] | None = None  # the new game's id, and the game that was cut short

    def close(self) -> None:
        self.live.close()
        self.devices.close()

    # The game

    def snapshot(self) -> Snapshot:
        return self.live.snapshot()

    def wait(self, serial: int, timeout: float) -> Snapshot | None:
        return self.live.wait(serial, timeout)

    def tap(self, tap: Tap, key: str, moment: int | None) -> int:
        with self._tapping:
            now, demo = self.snapshot(), self.demo
            if isinstance(tap, Drag) and demo and demo.carry(tap, now):
                return now.revision
            if isinstance(tap, Act) and tap.action not in ASIDES and moment in (None, now.moment):
                # A move that was made before the tap belongs before it, and does not make it stale.
                self.tracking.await_rest(lambda: bool(demo and demo.is_carrying))
                moment = None
            with self.tracking.looking_away():
                before = self.snapshot()
                revision = self.live.tap(tap, key, moment)
                if before.game and revision > before.revision and (after := self.snapshot().game):
                    self.tracking.take_word(dict(_places_said(tap, before.game, after)))
            return revision

    def correct_throw(self, number: int, die: int | None, value: int | None) -> None:
        self.tracking.throws.correct(number, die, value)

    def steps(self) -> Sequence[Step]:
        return self.live.steps()

    def photos(self) -> Mapping[str, bytes]:
        return self.live.photos()

    def scenario(self) -> Scenario | None:
        game = self.snapshot().game
        return game.scenario if game else None

    def is_watched(self) -> bool:
        """Whether what happens on the table now would reach an unfinished game."""
        game = self.snapshot().game
        return bool(game and self.devices.cameras and not (game.pause or game.outcome))

    def start(self, scenario: Scenario, *, as_drafted: bool = False) -> None:
        """`as_drafted`: with the optics and the photo that the guide was given for the next game."""
        with self.tracking.looking_away():
            self.live.start(scenario)
            if as_drafted:
                self.devices.adopt_drafts()
            self._lay_the_demo_afresh()

    def resume(self, game: str) -> None:
        with self.tracking.looking_away():
            before, offered = self.snapshot().game_id, self.on_offer()
            self.live.resume(game)
            if offered and offered.id == game:
                # Nobody wanted the new one.
                self.live.delete(before)
            if game != before:
                # The last photo is of the other game's table.
                self.devices.photos.forget_photo()
            self._lay_the_demo_afresh()

    def amend(self, scenario: Scenario) -> None:
        with self.tracking.looking_away():
            self.live.amend(scenario)
            self._offer = None
            self._lay_the_demo_afresh()

    def delete(self, game: str) -> None:
        with self.tracking.looking_away():
            if game == self.snapshot().game_id:
                self.devices.photos.forget_photo()
            self.live.delete(game)

    def restart(self, scenario: Scenario) -> Saved | None:
        """Starts a game as the program opens. Gives the one of that name that was cut short."""
        earlier = unfinished(each for each in self.live.saved_games() if each.name == scenario.name)
        self.start(scenario)
        self._offer = (self.snapshot().game_id, earlier) if earlier else None
        return earlier

    def on_offer(self) -> Saved | None:
        """Until the players make this game theirs, by a tap or a change to its set-up."""
        if self._offer is None or self._offer[0] != self.snapshot().game_id or self.live.is_played():
            return None
        return self._offer[1]

    # Pictures

    def picture(self, camera: str | None = None) -> bytes | None:
        return self._pictures.marked(camera)

    def why_unseen(self, name: str) -> Mapping[str, object]:
        return self._pictures.why_unseen(name)

    def save_the_minute(self) -> Mapping[str, object]:
        return asdict(self.devices.recorder.save_the_minute())

    def take_photo(self, data: bytes) -> None:
        now, photos = self.snapshot(), self.devices.photos
        if now.game and now.game.pause == "paused":
            raise Refusal("paused", "The game is paused. Resume it first.")
        if now.camera.state == "tracking":
            raise Refusal("camera-watching", "The camera is watching the table, so no photo is needed.")
        tapped = photos.optics.corners
        self.show_photo(data)
        if photos.look and photos.look.trouble:
            raise BadInput(_TAP_AGAIN if tapped else photos.look.trouble)

    def show_photo(self, data: bytes) -> None:
        """The board is updated from it, if the table can be found in it."""
        with self.tracking.looking_away():
            self.tracking.take(self.devices.photos, self.devices.photos.take_photo(data))
            self.tracking.report()

    # The demo

    @property
    def demo(self) -> DemoTable | None:
        source = self.devices.first.source
        return source if isinstance(source, DemoTable) else None

    def simulate(self, *, helping_hand: bool = True) -> DemoTable:
        """Lays the game out on the simulated table, which then stands in for a camera."""
        game = self.snapshot().game
        assert game, "start a game first"
        demo = DemoTable(game, self.live if helping_hand else None)
        self.devices.attach(demo, Optics(lens=demo.table.lens))
        return demo

    def _lay_the_demo_afresh(self) -> None:
        if demo := self.demo:
            self.simulate(helping_hand=demo.helping_hand)


def _places_said(tap: Tap, before: Game, after: Game) -> Iterator[tuple[str, Stance | None]]:
    """Where that tap says that miniatures now stand: by a drag, or by Done at the end of an errand."""
    if isinstance(tap, Drag):
        for each in tap.placings:
            place = after.pieces[each.piece].place
            facing = place.facing if place else 0.0
            yield (
                each.piece,
                after.stance_at(each.piece, each.to, facing if each.facing is None else each.facing),
            )
    elif isinstance(tap, Act) and tap.action in ASIDES and not before.pause:
        yield from ((errand.piece, errand.to) for errand in before.errands if errand not in after.errands)
