"""The set-up guide: from an empty table to a game."""

from pathlib import Path

from tableumpire.board.inputs.errors import BadInput
from tableumpire.guide.cameras import Cameras
from tableumpire.guide.convention_shelf import ConventionShelf
from tableumpire.guide.my_terrain import MyTerrain
from tableumpire.guide.new_raid import NewRaid
from tableumpire.guide.shelf import EMPTY, Shelf
from tableumpire.guide.workbench import GameInPlay, NextGame, Workbench, shown
from tableumpire.play.umpire import Umpire
from tableumpire.rules.engine.rolling import Difficulty
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.saved_games import Saved, unfinished
from tableumpire.web.setup.edits import Delete, JustMeasure
from tableumpire.web.setup.guide import Json


class Guide:
    def __init__(self, host: Umpire, data_dir: Path) -> None:
        self._host, self._shelf = host, Shelf(data_dir)
        self.my_terrain = MyTerrain(data_dir)
        self.conventions = ConventionShelf(data_dir)
        self._next = NextGame(host, self._shelf)
        self._in_play = GameInPlay(host, self._shelf, Cameras(host, in_play=True))
        self._new_raid = NewRaid(is_closing=lambda: host.wait(-1, 0) is None)

    def workbench(self, new: bool) -> Workbench:
        return self._next if new or self._host.scenario() is None else self._in_play

    def workbench_showing(self, id: str) -> Workbench | None:
        if id == self._next.id:
            return self._next
        return self._in_play if self._next.started.get(id, id) == self._in_play.id else None

    def games(self) -> Json:
        saved = self._host.live.saved_games()
        draft = self._next.scenario
        scenarios, faults = self._shelf.read()
        return {
            "saved": [_listed(game) for game in saved],
            "unfinished": None if self._host.scenario() else _listed(unfinished(saved)),
            "scenarios": [{"id": name, "scenario": shown(scenario)} for name, scenario in scenarios.items()],
            "unread": faults,
            "draft": None if draft == EMPTY else draft.name,
            "watched": self._host.is_watched(),
            "trouble": self._shelf.trouble,
        }

    def just_measure(self, asked: JustMeasure) -> None:
        self._next.just_measure(asked)

    def resume(self, game: str) -> None:
        self._host.resume(game)

    def on_offer(self) -> Json:
        return {"game": _listed(self._host.on_offer())}

    def delete(self, unwanted: Delete) -> None:
        if unwanted.kind == "game":
            self._host.delete(unwanted.id)
        else:
            self._shelf.delete(unwanted.id)

    def start(self) -> None:
        self._next.start()

    def new_raid(self, new: bool) -> Json:
        bench = self.workbench(new)
        return self._new_raid.state(bench.id, bench.scenario)

    def roll_raid(self, new: bool, difficulty: Difficulty) -> None:
        bench = self.workbench(new)
        before = self._position(bench)

        def start(raid: Scenario) -> None:
            if self._position(bench) != before:
                self._shelf.save(raid)
                raise BadInput(
                    f'The game or its set-up has changed meanwhile, so "{raid.name}" was not started. '
                    "It is among your scenarios, under Other games."
                )
            bench.play(raid)

        self._new_raid.roll(bench.id, bench.scenario, difficulty, start)

    def stop_rolling(self) -> None:
        self._new_raid.stop()

    def _position(self, bench: Workbench) -> object:
        """A new raid must not take the place of a game that the players have turned to while they waited."""
        now = self._host.snapshot()
        playing = now.game and (now.game.scenario, now.game.turn, now.game.outcome)
        return now.game_id, playing, bench is self._next and bench.scenario


def _listed(game: Saved | None) -> Json | None:
    return {"id": game.id, "name": game.name, "about": game.about, "played": game.played} if game else None
