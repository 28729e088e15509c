"""The folder of saved games."""

import glob
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter
from pathlib import Path
from secrets import token_hex

from platformdirs import user_data_path

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.file_names import file_stem
from tableumpire.board.inputs.files import delete
from tableumpire.rules.storage.journal import InUse, Summary, summary_of

SUFFIX = ".umpire"


def usual_data_dir() -> Path:
    return user_data_path("table-umpire", appauthor=False)


@dataclass(frozen=True)
class Saved:
    id: str
    played: float  # seconds since 1970
    summary: Summary | None
    fault: str = ""  # why there is no summary

    @property
    def name(self) -> str:
        return self.summary.name if self.summary else self.id

    @property
    def about(self) -> str:
        if self.summary is None:
            return self.fault
        return self.summary.outcome or (f"turn {self.summary.turn}" if self.summary.turn else "setting up")


def unfinished(games: Iterable[Saved]) -> Saved | None:
    """The latest. A camera moves things in a game that nobody meant to play, so one with taps comes first."""
    ranked = [
        ((summary.played, each.played), each)
        for each in games
        if (summary := each.summary) and not summary.outcome and (summary.played or summary.moved)
    ]
    return max(ranked, key=itemgetter(0))[1] if ranked else None


class SavedGames:
    def __init__(self, data_dir: Path) -> None:
        self.folder = data_dir / "games"
        self._elsewhere: dict[str, Path] = {}
        self._make_the_folder()

    def _make_the_folder(self) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(
                f"{self.folder}: games cannot be saved there: {error.strerror}. Choose another --data-dir."
            ) from None

    def new_path(self, name: str) -> Path:
        # Deleting the folder is how old games are cleared away.
        self._make_the_folder()
        return self.folder / f"{datetime.now():%Y-%m-%d}-{file_stem(name, 'game')}-{token_hex(3)}{SUFFIX}"

    def include(self, path: Path) -> str:
        """A game from anywhere, which is played where it lies. Gives its id."""
        self._elsewhere[path.stem] = path
        return path.stem

    def _paths(self) -> dict[str, Path]:
        return {each.stem: each for each in self.folder.glob(f"*{SUFFIX}")} | self._elsewhere

    def delete(self, game_id: str) -> None:
        path = self.path_of(game_id)
        try:
            summary_of(path)
        except InUse:
            raise
        except BadInput:
            pass  # A damaged game can be deleted too.
        # With any copy that was kept when it was brought up to date.
        for each in (path, *path.parent.glob(f"{glob.escape(path.stem)}.original-*")):
            delete(each)
        self._elsewhere.pop(game_id, None)

    def path_of(self, game_id: str) -> Path:
        """Looked up among the files that are there, so that an id can never name another path."""
        path = self._paths().get(game_id)
        if path is None:
            raise BadInput("There is no such saved game. Choose one from the list.")
        return path

    def listed(self, known: dict[str, Summary] | None = None) -> list[Saved]:
        """The last played first. `known` has the game that this program holds locked."""
        found = []
        for path in self._paths().values():
            # A link to a drive that is unplugged, or a game deleted this moment, must not hide the others.
            with suppress(OSError):
                if path.stat().st_size:
                    found.append(_saved(path, (known or {}).get(path.stem)))
        return sorted(found, key=lambda each: -each.played)


def _saved(path: Path, summary: Summary | None) -> Saved:
    played = path.stat().st_mtime
    try:
        return Saved(path.stem, played, summary or summary_of(path))
    except InUse:
        return Saved(path.stem, played, None, "open in another copy of Table Umpire")
    except BadInput as error:
        return Saved(path.stem, played, None, str(error).removeprefix(f"{path}: "))
