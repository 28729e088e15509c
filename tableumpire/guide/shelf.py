"""Where scenarios are kept: the samples, the players' own, and the one being set up."""

import contextlib
import itertools
import re
import unicodedata
from pathlib import Path

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import write_atomically
from tableumpire.board.table import Table
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import load_scenario, save_scenario, scenario_toml

_SAMPLES = Path(__file__).parent.parent / "samples"
EMPTY = Scenario(table=Table(width=36, depth=36))


def file_stem(scenario: Scenario) -> str:
    """Safe on every system, whatever the scenario is called."""
    plain = unicodedata.normalize("NFKD", scenario.name).encode("ascii", "ignore").decode().casefold()
    stem = "-".join(re.findall(r"[a-z0-9]+", plain))[:60] or "scenario"
    # Windows keeps these names for devices.
    return f"{stem}-game" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem) else stem


class Shelf:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "scenarios"
        self._draft = data_dir / "draft.toml"
        self._saved_here: set[Path] = set()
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

    def save(self, scenario: Scenario) -> Path:
        """Never over a different scenario from an earlier day."""
        text, stem = scenario_toml(scenario).encode(), file_stem(scenario)
        stems = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
        paths = (self._folder / f"{each}.toml" for each in stems)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            path = next(p for p in paths if p in self._saved_here or not p.exists() or p.read_bytes() == text)
        except OSError as error:
            raise BadInput(f"{self._folder}: cannot be used: {error.strerror}. Nothing was saved.") from None
        write_atomically(path, text)
        self._saved_here.add(path)
        return path

    def begin_another(self) -> None:
        """The next scenario saved is not a later version of the last, even if it has the same name."""
        self._saved_here.clear()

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
