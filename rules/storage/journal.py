"""One game's file: a SQLite database of entries, each on the disk before it is acknowledged."""

import json
import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import field_validator

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import Record
from tableumpire.board.wording import STORED, say
from tableumpire.rules.engine.state import Event
from tableumpire.rules.storage.changes import Change

FORMAT = 2
_APPLICATION = int.from_bytes(b"TUmp")
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE summary (only INTEGER PRIMARY KEY CHECK (only = 1), json TEXT NOT NULL);
CREATE TABLE entries (revision INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER NOT NULL);
CREATE TABLE photos (label TEXT PRIMARY KEY, jpeg BLOB NOT NULL);
COMMIT;
"""

# step: can be undone. aside: bookkeeping that goes with the step before it.
Kind = Literal["step", "aside", "undo", "redo"]


class Entry(Record):
    revision: int
    kind: Kind
    key: str | None = None  # of the tap that caused it
    commands: list[Any]  # for the record only: restoring never reads them
    events: tuple[Event, ...]
    changes: list[Change]

    @field_validator("events", mode="before")
    @classmethod
    def _format_1_has_sentences(cls, events: Any) -> Any:
        return [
            {**each, "text": say("unread", "{text}", each["text"])}
            if isinstance(each, dict) and isinstance(each.get("text"), str)
            else each
            for each in events
        ]


class Summary(Record):
    """Enough to offer a saved game without restoring it."""

    name: str
    ruleset: str
    turn: int
    outcome: str | None
    played: bool  # something has been tapped
    moved: bool = False  # or at least something has happened that can be undone


class InUse(BadInput):
    pass


class NotSaved(BadInput):
    pass


class _Unreadable(BadInput):
    pass


class Journal:
    """Holds its file locked until it is closed, so a second copy of the program cannot write to it."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        if not create and not path.is_file():
            raise BadInput(f"{path}: there is no such saved game.")
        self._salvaged = False
        try:
            self._open(create)
        except _Unreadable:
            self._db, self._salvaged = _behind_a_sound_first_page(path), True
            if next(self.entries(), None) is None:
                self._db.close()
                raise

    def _open(self, create: bool) -> None:
        path = self.path
        with _opening(path):
            self._db = sqlite3.connect(path, timeout=0.5, isolation_level=None, check_same_thread=False)
            try:
                # Without this, SQLite refuses the whole of a file whose end is cut off.
                self._db.execute("PRAGMA writable_schema = ON")
                self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
                self._db.execute("PRAGMA synchronous = FULL")
                self._db.execute("PRAGMA fullfsync = ON")
                if create:
                    self._db.executescript(_SCHEMA)
                _check_format(self._db, path)
                self._db.executescript("BEGIN EXCLUSIVE; ROLLBACK;")
                if not create and next(self.entries(), None) is None:
                    raise _Unreadable(
                        f"{path}: is damaged from its first entry. The file has been left as it is."
                    )
            except BaseException:
                self._db.close()
                if create:
                    path.unlink(missing_ok=True)
                raise

    def entries(self) -> Iterator[Entry]:
        """In order, up to the first that is damaged."""
        try:
            for revision in range(1, 2**31):
                # One at a time: a cursor reads ahead, and would lose the row before a bad page.
                query = "SELECT CAST(json AS BLOB), crc FROM entries WHERE revision = ?"
                row = self._db.execute(query, [revision]).fetchone()
                if row is None or zlib.crc32(row[0]) != row[1]:
                    return
                yield Entry.model_validate(json.loads(row[0]))
        except (sqlite3.DatabaseError, ValueError, TypeError):
            return

    def is_whole(self, entries_read: int) -> bool:
        try:
            (count,) = self._db.execute("SELECT count(*) FROM entries").fetchone()
            tables = self._db.execute("SELECT sql FROM sqlite_master WHERE type = 'table'").fetchall()
            return bool(
                count == entries_read
                and not self._salvaged
                and [sql for (sql,) in tables] == re.findall("CREATE[^;]+", _SCHEMA)
                and self._db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            )
        except (sqlite3.DatabaseError, ValueError):
            return False

    def append(self, entries: list[Entry], summary: Summary) -> None:
        texts = [(entry.revision, entry.model_dump_json(context=STORED)) for entry in entries]
        with self._writing():
            rows = [(revision, text, zlib.crc32(text.encode())) for revision, text in texts]
            self._db.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
            self._db.execute("REPLACE INTO summary VALUES (1, ?)", [summary.model_dump_json()])

    def keep_photo(self, label: str, jpeg: bytes) -> None:
        with self._writing():
            self._db.execute("REPLACE INTO photos VALUES (?, ?)", [label, jpeg])

    def photos(self) -> dict[str, bytes]:
        """Those that can be read."""
        query = "SELECT label, jpeg FROM photos WHERE typeof(label) = 'text' AND typeof(jpeg) = 'blob'"
        found: dict[str, bytes] = {}
        with suppress(sqlite3.DatabaseError, ValueError):
            found.update(self._db.execute(query))
        return found

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self._db:
                self._db.execute("BEGIN")
                yield
        except sqlite3.Error as error:
            cure = "Free some space" if error.sqlite_errorcode == sqlite3.SQLITE_FULL else "Check the disk"
            raise NotSaved(
                f"That was not saved, so it has not happened: {error}. The game so far is safe in "
                f"{self.path.name}. {cure} and try again."
            ) from None


def summary_of(path: Path) -> Summary:
    with _opening(path), closing(sqlite3.connect(path, timeout=0.05)) as db:
        _check_format(db, path)
        row = db.execute("SELECT json FROM summary").fetchone()
        return Summary.model_validate_json(row[0] if row else "")


def _behind_a_sound_first_page(path: Path) -> sqlite3.Connection:
    """A copy in memory. The first page only says where the tables are, which is the same in every game."""
    with closing(sqlite3.connect(":memory:")) as blank:
        blank.executescript(_SCHEMA)
        (size,) = blank.execute("PRAGMA page_size").fetchone()
        data = bytearray(blank.serialize()[:size])
    with suppress(OSError):
        data += path.read_bytes()[size:]
    data[28:32] = (len(data) // size).to_bytes(4)  # the count of pages
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    copy.deserialize(data)
    return copy


def _check_format(db: sqlite3.Connection, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise _Unreadable(f"{path}: is not a Table Umpire game.")
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise BadInput(
            f"{path}: is in game format {version}, and this program reads format {FORMAT}. "
            "Update Table Umpire."
        )


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, ValueError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            raise InUse(f"{path}: is open in another copy of Table Umpire. Close that one first.") from None
        if code in (
            sqlite3.SQLITE_FULL,
            sqlite3.SQLITE_CANTOPEN,
            sqlite3.SQLITE_READONLY,
            sqlite3.SQLITE_IOERR,
        ):
            raise NotSaved(
                f"{path}: cannot be written: {error}. Free some space, or use --data-dir."
            ) from None
        raise _Unreadable(
            f"{path}: is damaged and cannot be read. The file has been left as it is."
        ) from None
