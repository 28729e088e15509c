"""Where scenarios are kept: the samples, the players' own, and the one being set up."""

import contextlib
import itertools
import threading
from pathlib import Path

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.file_names import file_stem
from tableumpire.board.inputs.files import delete, write_atomically
from tableumpire.board.table import Table
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import load_scenario, save_scenario, scenario_toml

_SAMPLES = Path(__file__).parent.parent / "samples"
EMPTY = Scenario(table=Table(width=36, depth=36))


class Shelf:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "scenarios"
        self._draft = data_dir / "draft.toml"
        self._saved: dict[Path, tuple[str, bytes]] = {}  # by whom, and what
        self._lock = threading.Lock()
        self.trouble: str | None = None

    def scenarios(self) -> dict[str, Scenario]:
        """By an id that begins `sample/` or `saved/`."""
        return self.read()[0]

    def read(self) -> tuple[dict[str, Scenario], list[str]]:
        """The scenarios, and what is wrong with each file that is left out."""
        found, faults = {}, []
        for kind, folder in (("saved", self._folder), ("sample", _SAMPLES)):
            for path in sorted(folder.glob("[!.]*.toml")):
                try:
                    found[f"{kind}/{path.stem}"] = load_scenario(path)
                except BadInput as error:
                    faults.append(str(error))
        return found, faults

    def save(self, scenario: Scenario, owner: str | None = None) -> Path:
        """Over nothing but what the same `owner`, a draft or a game, last saved under that name."""
        text, stem = scenario_toml(scenario).encode(), file_stem(scenario.name, "scenario")
        stems = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
        with self._lock:
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                for path in (self._folder / f"{each}.toml" for each in stems):
                    held = path.read_bytes() if path.exists() else None
                    is_own = self._saved.get(path) == (owner, held)
                    if is_own or held in (None, text):
                        break
            except OSError as error:
                raise BadInput(
                    f"{self._folder}: cannot be used: {error.strerror}. Nothing was saved."
                ) from None
            write_atomically(path, text)
            # A file that two scenarios share belongs to neither.
            self._saved.pop(path, None)
            if owner and (is_own or held is None):
                self._saved[path] = owner, text
        return path

    def keep(self, scenario: Scenario, owner: str | None = None) -> None:
        """Saves it unless it is empty, a sample, or here already."""
        if scenario != EMPTY and scenario not in self.scenarios().values():
            self.save(scenario, owner)

    def delete(self, name: str) -> None:
        """By its id, which is looked up so that it can never name another path."""
        for path in self._folder.glob("*.toml"):
            if name == f"saved/{path.stem}":
                delete(path)

    def draft(self) -> Scenario:
        if not self._draft.exists():
            return EMPTY
        try:
            return load_scenario(self._draft)
        except BadInput as error:
            self.trouble = str(error)
            return EMPTY

    def keep_draft(self, scenario: Scenario) -> None:
        with contextlib.suppress(OSError):
            self._draft.parent.mkdir(parents=True, exist_ok=True)
            if self.trouble:
                self._draft.replace(self._draft.with_suffix(".unread.toml"))
        save_scenario(scenario, self._draft)
        self.trouble = None
