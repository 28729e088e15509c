"""The folder of saved games."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from platformdirs import user_data_path

from tableumpire.board.inputs.errors import BadInput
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


class SavedGames:
    def __init__(self, data_dir: Path) -> None:
        self.folder = data_dir / "games"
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
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        words = "-".join(re.findall(r"[a-z0-9]+", plain))[:40] or "game"
        return self.folder / f"{datetime.now():%Y-%m-%d}-{words}-{token_hex(3)}{SUFFIX}"

    def path_of(self, game_id: str) -> Path:
        """Looked up among the files that are there, so that an id can never name another path."""
        path = next((each for each in self.folder.glob(f"*{SUFFIX}") if each.stem == game_id), None)
        if path is None:
            raise BadInput("There is no such saved game. Choose one from the list.")
        return path

    def listed(self, known: dict[str, Summary] | None = None) -> list[Saved]:
        """The last played first. `known` has the game that this program holds locked."""
        found = []
        for path in self.folder.glob(f"*{SUFFIX}"):
            # A link to a drive that is unplugged, or a game deleted this moment, must not hide the others.
            with suppress(OSError):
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
