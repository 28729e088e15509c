"""Rosters as spreadsheets save them. The columns are the keys of a scenario's `[[pieces]]`."""

import csv
import difflib
import io
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.complaints import Complaint, checked
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.inputs.spelling import slug
from tableumpire.board.wording import Text, say
from tableumpire.rules.scenarios.keys import any_figure, plain_figure
from tableumpire.rules.scenarios.roster_cells import cell_value, is_blank, shows_decimal_commas
from tableumpire.rules.scenarios.roster_weapons import Armoury
from tableumpire.rules.scenarios.scenario import Data, Figure

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
MOST_COLUMNS = 200
_COLUMNS = {slug(key): key for key in (*any_figure().model_fields, "x", "y", "count", "range")} | {
    "tag": "aruco", "tag-id": "aruco", "aruco-id": "aruco", "qr-code": "qr", "tag-size": "tag_mm",
    "base": "base_mm", "base-size": "base_mm", "height": "height_mm", "weapon": "weapons", "note": "notes",
    "at-x": "x", "at-y": "y", "models": "count", "qty": "count", "quantity": "count", "ranges": "range",
    "weapon-range": "range", "m": "move", "w": "wounds",
}  # fmt: skip
# These give a key only where no column is called that.
_SPARE_TITLES = {"faction": "side", "army": "side", "force": "side", "unit": "name", "model": "name"}
# A sheet with any of these is an army list, and may leave its side unsaid.
_OF_AN_ARMY = {"count", "move", "range", "wounds"}
# A last row of our own, which a quote that is never closed swallows.
_END = "\x1a\x04"
# No miniature is as small as this in millimetres, and few are as large in inches.
_LEAST_MM = 8

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells


@dataclass(frozen=True)
class Entry:
    """One figure. `keys` holds only what its row gave; an `aruco` of None asks for no tag."""

    figure: Figure
    keys: Data
    row: int = 0  # 0 in an army list, which has none
    blanks: frozenset[str] = frozenset()  # the keys whose column is there, and empty in its row


@dataclass(frozen=True)
class Roster:
    name: str  # what messages call the file
    entries: tuple[Entry, ...]
    warnings: tuple[Text, ...]
    ranges: dict[str, float] = field(default_factory=dict)  # of weapons, for the scenario's [weapons]
    is_army: bool = False  # it is from a list builder, and so for a player's own rules


def parse_roster(text: str, name: str, notes: tuple[str, ...] = ()) -> Roster:
    (row, titles), rows = _table(text, name)
    keys = _keys(titles, f"{name}, row {row}")
    figures: list[tuple[int, dict[str, str]]] = []
    for row, cells in rows:
        if cells != [_END] and any(cell.endswith(_END) for cell in cells):
            raise _open_quote(name, row)
        # A long list may repeat its header.
        if _is_remark(cells) or is_header(cells):
            continue
        if len(figures) == limits.PIECES:
            raise _too_many(name)
        if any(cells[len(keys) :]):
            raise BadInput(
                f"{name}, row {row}: has more cells than the header has columns. "
                'Put quotes round any cell that holds the separator: "rifle, pistol".'
            )
        figures.append(
            (row, {key: cell for key, cell in itertools.zip_longest(keys, cells, fillvalue="") if key})
        )
    decimal_commas = any(shows_decimal_commas(*each) for _, given in figures for each in given.items())
    armoury, entries = Armoury(name), list[Entry]()
    side = {} if "side" in keys else {"side": PurePath(name).stem[: limits.NAME_LETTERS]}
    for row, given in figures:
        entries += _entries(row, side | given, name, decimal_commas, armoury)
        if len(entries) > limits.PIECES:
            raise _too_many(name)
    if not entries:
        raise BadInput(f"{name}: has a header and no figures. Add one row for each figure.")
    _no_twins(entries, name)
    ignored = (title[:40] for title, key in zip(titles, keys, strict=True) if title and not key)
    warnings = [
        f'{name}: the column "{title}" is not a key of a piece, and was left out.' for title in ignored
    ]
    doubts = (*_doubtful_sides(entries, name), *_doubtful_sizes(entries, name), *armoury.doubts)
    return Roster(name, tuple(entries), (*notes, *warnings, *doubts), armoury.ranges)


def _too_many(name: str) -> BadInput:
    return BadInput(f"{name}: lists more than the limit of {limits.PIECES} figures. Split it up.")


def _rows(text: str, delimiter: str, name: str) -> Iterator[Row]:
    row = 0
    try:
        reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=delimiter, skipinitialspace=True)
        for row, cells in enumerate(reader, 1):
            yield row, [cell and _tidy(cell) for cell in cells]
    except csv.Error:
        raise _open_quote(name, row + 1) from None


def _open_quote(name: str, row: int) -> BadInput:
    return BadInput(f"{name}, row {row}: a cell never ends. Look for a quote that is not closed.")


def _tidy(cell: str) -> str:
    cell = re.sub("[\u200b\u2060\ufeff]", "", cell).replace("\xa0", " ").strip()
    # Excel's way to keep a cell as text.
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _key(title: str) -> str | None:
    """`Base (mm)` and `baseMm` are both `base_mm`."""
    words = slug(re.sub(r"\W+", " ", re.sub(r"(?<=[a-z])(?=Mm|MM)", " ", title[:80])))
    return _COLUMNS.get(words) or _COLUMNS.get(
        re.sub(r"-(mm|in|inches)$" if words.startswith(("move", "range")) else "-mm$", "", words)
    )


def is_header(cells: list[str]) -> bool:
    keys = set(_titled(cells[:MOST_COLUMNS]))
    return "name" in keys and bool(keys & {"side", *_OF_AN_ARMY})


def _titled(titles: list[str]) -> list[str | None]:
    keys = [_key(title) for title in titles]
    for n, title in enumerate(titles):
        if (key := _SPARE_TITLES.get(title.casefold())) and key not in keys:
            keys[n] = key
    return keys


def _is_remark(cells: list[str]) -> bool:
    """An empty row, a ruled line, a comment, or a sum under the list."""
    filled = [cell for cell in cells if cell.strip("-=:_")]
    if not filled or (len(filled) == 1 and filled[0].startswith(("#", "```", "\x1a"))):
        return True
    is_sum = filled[0].casefold().rstrip(":") in ("total", "totals", "sum")
    return is_sum and not any(letter.isalpha() for cell in filled[1:] for letter in cell)


def _table(text: str, name: str) -> tuple[Row, Iterator[Row]]:
    """The header and the rows below it, by whichever separator shows the most known columns."""
    best, most = None, 0
    for delimiter in _DELIMITERS:
        filled = (each for each in _rows(text, delimiter, name) if any(each[1]))
        for row, cells in itertools.islice(filled, _ROWS_ABOVE_HEADER):
            known = len(set(_titled(cells[:MOST_COLUMNS])) - {None})
            if known > most:
                best, most = (delimiter, row, cells), known
    if best is None:
        raise BadInput(
            f"{name}: has no header. Above the figures put a row that names the columns, such as: name, side."
        )
    delimiter, row, cells = best
    return (row, cells), itertools.islice(_rows(text, delimiter, name), row, None)


def _keys(titles: list[str], where: str) -> list[str | None]:
    if any(titles[MOST_COLUMNS:]):
        raise BadInput(f"{where}: has more than the limit of {MOST_COLUMNS} columns. Is it the right file?")
    keys = _titled(titles)
    for title, key in zip(titles[:MOST_COLUMNS], keys, strict=False):
        if key and keys.count(key) > 1:
            raise BadInput(f'{where}: two columns give "{key}". Keep one.')
        # A slip seldom changes the first letter: "bounds" is not meant for "wounds".
        alike = [column for column in _COLUMNS if column[0] == title[:1].casefold()]
        near = difflib.get_close_matches(slug(title[:80]), alike, n=1, cutoff=0.75)
        if not key and title.casefold() not in _SPARE_TITLES and near and _COLUMNS[near[0]] not in keys:
            raise BadInput(
                f'{where}: the column "{title[:40]}" is not known. Did you mean "{_COLUMNS[near[0]]}"?'
            )
    for needed in ("name",) if _OF_AN_ARMY.intersection(keys) else ("name", "side"):
        if needed not in keys:
            raise BadInput(f'{where}: there is no column "{needed}". Add it: every figure needs one.')
    return keys


def _entries(
    row: int, cells: dict[str, str], name: str, decimal_commas: bool, armoury: Armoury
) -> list[Entry]:
    """A row with a `count` is a unit of that many."""
    keys = _values(row, cells, name, decimal_commas)
    count, where = keys.pop("count", 1), f"{name}, row {row}"
    armoury.take(keys, row)
    blanks = {"at" if key in ("x", "y") else key for key in cells} - {"count", "range"}
    one = replace(checked_entry(keys, where), row=row, blanks=frozenset(blanks.difference(keys)))
    if not isinstance(count, int) or not 1 <= count <= limits.PIECES:
        raise BadInput(f"{where}, count: should be a whole number from 1 to {limits.PIECES}, not {count}.")
    if count == 1:
        return [one]
    if single := next((key for key in ("aruco", "qr", "at") if keys.get(key) is not None), None):
        raise BadInput(
            f"{where}: {count} figures cannot share one {single}. Leave it empty, or give each a row."
        )
    unit = {"team": one.figure.name, **keys}
    alike = (checked_entry({**unit, "name": f"{one.figure.name} {n + 1}"}, where) for n in range(count))
    return [replace(each, row=row, blanks=one.blanks - {"team"}) for each in alike]


def _values(row: int, cells: dict[str, str], name: str, decimal_commas: bool) -> Data:
    keys: Data = {}
    for key, cell in cells.items():
        if key != "notes" and cell.count("\n") > 1 and re.search(r"\n.*[,;\t].*\n", cell):
            raise _open_quote(name, row)
        # A side is matched letter for letter, so a stray full stop would found a new one.
        cell = unicodedata.normalize("NFKC", cell).rstrip(". ") if key == "side" else cell
        try:
            if not is_blank(key, cell):
                keys[key] = cell_value(key, cell, decimal_commas)
        except ValueError as error:
            raise BadInput(f"{name}, row {row}, {key}: {error}") from None
    if "x" in keys or "y" in keys:
        if "at" in keys or not ("x" in keys and "y" in keys):
            raise BadInput(f"{name}, row {row}: give a position as both x and y, or else as at.")
        keys["at"] = [keys.pop("x"), keys.pop("y")]
    return keys


def checked_entry(keys: Data, where: str) -> Entry:
    try:
        figure = checked(any_figure(), keys)
    except Complaint as complaint:
        raise BadInput(say("in-row", "{text}, {text}", where, complaint.text)) from None
    return Entry(plain_figure(figure), figure.model_dump(mode="json", include=set(keys)))


def _no_twins(entries: list[Entry], name: str) -> None:
    first_row: dict[str, int] = {}
    for entry in entries:
        figure = entry.figure
        marks = [
            f'are named "{figure.name}"',
            *([] if figure.code is None else [f"have tag {figure.code!r}"]),
        ]
        for mark in marks:
            if first_row.setdefault(mark, entry.row) != entry.row:
                raise BadInput(f"{name}, rows {first_row[mark]} and {entry.row}: both {mark}. Change one.")


def _doubtful_sides(entries: list[Entry], name: str) -> Iterator[str]:
    """A side of one figure, spelt almost as another, is likelier a slip than a faction."""
    counts = Counter(entry.figure.side.casefold() for entry in entries)
    usual = [side for side, count in counts.most_common(20) if count > 1]
    for entry in entries:
        side = entry.figure.side
        near = difflib.get_close_matches(side.casefold(), usual, n=1, cutoff=0.85)
        if near and counts[side.casefold()] == 1:
            yield f'{name}, row {entry.row}: "{side}" is a side of its own. Did you mean "{near[0]}"?'


def _doubtful_sizes(entries: list[Entry], name: str) -> Iterator[str]:
    """One warning is enough: the whole column is likely to be in inches or centimetres."""
    for entry in entries:
        base, height = entry.figure.base_mm, entry.figure.height_mm
        for key, size in (("base_mm", max(base) if isinstance(base, tuple) else base), ("height_mm", height)):
            if size < _LEAST_MM:
                yield (
                    f"{name}, row {entry.row}, {key}: was taken as {size:g} mm. "
                    f"If it is in inches, write {size * MM_PER_INCH:.0f}."
                )
                return
