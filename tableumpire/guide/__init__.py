"""The set-up guide: from an empty table to a game."""

from dataclasses import asdict
from pathlib import Path

from tableumpire.guide.cameras import Cameras
from tableumpire.guide.shelf import EMPTY, Shelf
from tableumpire.guide.workbench import GameInPlay, NextGame, Workbench
from tableumpire.play.umpire import Umpire
from tableumpire.web.setup.guide import Json


class Guide:
    def __init__(self, host: Umpire, data_dir: Path) -> None:
        self._host, self._shelf = host, Shelf(data_dir)
        self._next = NextGame(host, self._shelf)
        self._in_play = GameInPlay(host, self._shelf, Cameras(host, in_play=True))

    def workbench(self, new: bool) -> Workbench:
        return self._next if new or self._host.scenario() is None else self._in_play

    def games(self) -> Json:
        draft = self._next.scenario
        scenarios, faults = self._shelf.read()
        return {
            "saved": [asdict(game) for game in self._host.saved_games()],
            "scenarios": [
                {"id": name, "scenario": scenario.model_dump(mode="json")}
                for name, scenario in scenarios.items()
            ],
            "unread": faults,
            "draft": None if draft == EMPTY else draft.name,
            "watched": self._host.is_watched(),
            "trouble": self._shelf.trouble,
        }

    def resume(self, game: str) -> None:
        self._host.resume(game)

    def start(self) -> None:
        self._next.start()
