"""The demo's hands. They move simulated miniatures; only the camera tells the game."""

import threading

from tableumpire.board.pieces import Stance
from tableumpire.play.live import Live
from tableumpire.rules.engine.commands import Drag, Refusal
from tableumpire.rules.engine.state import Errand, Game
from tableumpire.simulation import SimulatedSource, SimulatedTable
from tableumpire.web.backend import Snapshot


class DemoTable:
    def __init__(self, game: Game) -> None:
        self.table = SimulatedTable(game.scenario)
        self.source = SimulatedSource(self.table)
        self._tagged = {figure.name for figure in game.scenario.pieces if figure.code is not None}
        for name in self._tagged:
            state = game.pieces[name]
            if state.place and not state.secret:
                self.table.put(name, *state.place.point, state.place.facing)
            else:
                self.table.lift(name)
        self._stopped = threading.Event()

    def carry(self, drag: Drag, snapshot: Snapshot) -> bool:
        """Moves the miniature. False if the camera cannot follow it, so the game must be told as well."""
        game = snapshot.game
        if game is None or drag.piece not in self._tagged & game.pieces.keys():
            return False
        state = game.pieces[drag.piece]
        if state.secret or state.out:
            return False
        if not game.scenario.table.holds(*drag.to):
            raise Refusal("off-table", "That is off the table. To take a piece out of play, select it.")
        kept = state.place.facing if state.place else 0.0
        self.table.carry(drag.piece, *drag.to, kept if drag.facing is None else drag.facing)
        return bool(game.pause) or not state.missing

    def run_errands(self, live: Live) -> None:
        """From now on a hand does what the page asks, one miniature at a time."""
        threading.Thread(target=self._run, args=(live,), name="demo hand", daemon=True).start()

    def _run(self, live: Live) -> None:
        done: set[tuple[str, Stance | None]] = set()
        while not self._stopped.wait(0.4):
            game = live.snapshot().game
            if game is None or game.pause or self.table.busy:
                continue
            done &= {(errand.piece, errand.to) for errand in game.errands}
            if errand := next((each for each in game.errands if (each.piece, each.to) not in done), None):
                done.add((errand.piece, errand.to))
                self._do(errand)

    def _do(self, errand: Errand) -> None:
        if errand.piece not in self._tagged:
            return
        if errand.to:
            self.table.carry(errand.piece, *errand.to.point, errand.to.facing)
        else:
            self.table.lift(errand.piece)

    def close(self) -> None:
        self._stopped.set()
