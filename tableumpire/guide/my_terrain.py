"""Scenery that is described once and stamped in later games: the player's own, and a few common pieces."""

from pathlib import Path
from typing import Annotated

import tomlkit
from pydantic import Field

from tableumpire.board.groups import group_of, moved
from tableumpire.board.inputs.complaints import Complaint, checked
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import Name, Typed
from tableumpire.board.inputs.file_names import file_stem
from tableumpire.board.inputs.files import read_text, write_atomically
from tableumpire.board.inputs.toml_text import parse_toml
from tableumpire.board.terrain import Terrain
from tableumpire.guide.forces import free_name
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.web.setup.guide import Json

_COMMON = Path(__file__).parent.parent / "samples" / "terrain"


class _Stamp(Typed):
    format: Annotated[int, Field(ge=1, le=1)] = 1
    name: Name
    terrain: Annotated[tuple[Terrain, ...], Field(min_length=1, max_length=50)]


class MyTerrain:
    """A file for each, so that one can be shared, and a damaged one costs no other."""

    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "terrain"

    def listed(self) -> Json:
        (own, faults), (common, _) = _read(self._folder), _read(_COMMON)
        stamps = [
            {**stamp.model_dump(mode="json"), "own": path in own} for path, stamp in (own | common).items()
        ]
        return {"stamps": stamps, "unread": faults}

    def keep(self, scenario: Scenario, name: str) -> None:
        """With its walls and floors. Another of the same name is not written over."""
        feature = next((each for each in scenario.terrain if each.name == name), None)
        if feature is None:
            raise BadInput(f'There is no "{name}" any more. It may have been changed on another screen.')
        group = tuple(
            each.but(objective=False) for each in moved(group_of(feature, scenario.terrain), (0, 0))
        )
        kept = _read(self._folder)[0].values()
        if any(stamp.terrain == group for stamp in kept):
            return
        name = free_name(name, {stamp.name for stamp in kept})
        features = [
            {**each.model_dump(mode="json", exclude_defaults=True), "height": each.height} for each in group
        ]
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            stem = free_name(
                file_stem(name, "terrain"), {path.stem.casefold() for path in self._folder.iterdir()}
            )
        except OSError as error:
            raise BadInput(f"{self._folder}: cannot be used: {error.strerror}. Nothing was kept.") from None
        text = tomlkit.dumps({"format": 1, "name": name, "terrain": features})
        write_atomically(self._folder / f"{stem}.toml", text.encode())

    def forget(self, name: str) -> None:
        for path in [path for path, stamp in _read(self._folder)[0].items() if stamp.name == name][:1]:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise BadInput(f"{path}: cannot be deleted: {error.strerror}.") from None


def _read(folder: Path) -> tuple[dict[Path, _Stamp], list[str]]:
    """The stamps, and what is wrong with each file that is left out."""
    found, faults = {}, []
    for path in sorted(folder.glob("[!.]*.toml")):
        try:
            found[path] = checked(_Stamp, parse_toml(read_text(path), str(path)))
        except BadInput as error:
            faults.append(f"{path}: {error}" if isinstance(error, Complaint) else str(error))
    return found, faults
