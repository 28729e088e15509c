"""Where conventions are kept: those that come with a ruleset, and the players' own."""

import itertools
from importlib.resources.abc import Traversable
from pathlib import Path

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.file_names import file_stem
from tableumpire.board.inputs.files import decode_text, delete, read_text, write_atomically
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.scenarios.convention_file import (
    ConventionSet,
    checked_conventions,
    conventions_toml,
    parse_conventions,
)
from tableumpire.web.setup.guide import Json


class ConventionShelf:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "conventions"

    def listed(self, ruleset: str) -> Json:
        """`own` is the name of a player's file."""
        found: list[Json] = [
            parse_conventions(each.read_text("utf-8"), each.name).model_dump() for each in _shipped(ruleset)
        ]
        faults = []
        for path in self._own():
            try:
                if (own := parse_conventions(read_text(path), str(path))).ruleset == ruleset:
                    found.append({**own.model_dump(), "own": path.name})
            except BadInput as error:
                faults.append(error.text)
        return {"conventions": found, "faults": faults}

    def keep(self, conventions: ConventionSet) -> ConventionSet:
        """Never over another file."""
        conventions = checked_conventions(conventions)
        text, stem = conventions_toml(conventions).encode(), file_stem(conventions.name, "conventions")
        paths = (self._folder / f"{stem}{f'-{n}' * (n > 1)}.toml" for n in itertools.count(1))
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            path = next(path for path in paths if not path.exists() or path.read_bytes() == text)
        except OSError as error:
            raise BadInput(f"{self._folder}: cannot be used: {error.strerror}. Nothing was saved.") from None
        write_atomically(path, text)
        return conventions

    def take_in(self, data: bytes, name: str) -> ConventionSet:
        return self.keep(parse_conventions(decode_text(data, name), name))

    def file(self, own: str) -> bytes:
        return read_text(self._path(own)).encode()

    def forget(self, own: str) -> None:
        delete(self._path(own))

    def _own(self) -> list[Path]:
        return sorted(self._folder.glob("[!.]*.toml"))

    def _path(self, own: str) -> Path:
        path = next((each for each in self._own() if each.name == own), None)
        if path is None:
            raise BadInput("Those conventions are not here any more.")
        return path


def _shipped(ruleset: str) -> list[Traversable]:
    folder = ruleset_named(ruleset).convention_files
    return sorted(folder.iterdir(), key=lambda each: each.name, reverse=True) if folder else []
