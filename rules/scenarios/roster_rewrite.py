"""Changes the pieces in a scenario's text, and leaves its comments and layout as the player had them."""

import contextlib
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import ParseError
from tomlkit.items import Array, InlineTable, Null, Table

from tableumpire.board.inputs.spelling import slug
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import scenario_toml


def with_pieces_rewritten(text: str, before: Scenario, after: Scenario) -> str:
    """`text` is that of `before`. `after` has the same pieces first, changed or not, then any new ones."""
    sections = list(_sections(text))
    if after.table.dictionary != before.table.dictionary:
        _put(_under("table", sections)[0], "dictionary", after.table.dictionary)
    lists = _under("pieces", sections)
    entries = [entry for listed in lists for entry in listed]
    whole = tomllib.loads(scenario_toml(after))
    fresh = whole["pieces"]
    for old, new, entry, wanted in zip(before.pieces, after.pieces, entries, fresh, strict=False):
        for key in (key for key, value in new if value != getattr(old, key)):
            if key in wanted:
                _put(entry, key, wanted[key])
            else:
                del entry[_as_spelt(entry, key)]
    added = fresh[len(before.pieces) :]
    if lists and isinstance(lists[0], Array):
        lists[0].extend(added)
        added = []
    armoury = _weapons_rewritten(_under("weapons", sections), whole.get("weapons", {}))
    rewritten = "".join(map(tomlkit.dumps, sections))
    if armoury:
        rewritten = f"{rewritten.rstrip()}\n\n{tomlkit.dumps({'weapons': armoury})}"
    if not added:
        return rewritten
    # At the very end, where they cannot come between a comment and what it speaks of.
    heading = _as_spelt(tomllib.loads(text), "pieces")
    return f"{rewritten.rstrip()}\n\n{tomlkit.dumps({heading: added})}"


def _weapons_rewritten(tables: list[Any], wanted: dict[str, Any]) -> dict[str, Any]:
    """Gives the new weapons, unless there is a [weapons] heading to put them under."""
    plain = next((each for each in tables if not (isinstance(each, Table) and each.is_super_table())), None)
    left = {}
    for name, weapon in wanted.items():
        holder = next((each for each in tables if name in each), plain)
        if holder is None:
            left[name] = weapon
        elif name not in holder:
            _put(holder, name, _inline(weapon))
        elif not isinstance(holder[name], Mapping):
            _put(holder, name, weapon["range"])
        elif "range" in weapon and holder[name].get("range") != weapon["range"]:
            _put(holder[name], "range", weapon["range"])
    return {name: _inline(weapon) for name, weapon in left.items()}


def _inline(keys: dict[str, Any]) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(keys)
    return table


def _sections(text: str) -> Iterator[tomlkit.TOMLDocument]:
    """Each heading with what is under it. Given the whole, tomlkit moves like headings together."""
    pending = ""
    for part in re.split(r"""(?m)^(?=[ \t]*\[\[?[ \t]*["']?[A-Za-z])""", text.rstrip("\n") + "\n"):
        pending += part
        # What looked like a heading may be a line of a longer note.
        with contextlib.suppress(ParseError):
            section, pending = tomlkit.parse(pending), ""
            yield section


def _under(key: str, sections: list[tomlkit.TOMLDocument]) -> list[Any]:
    return [section[spelt] for section in sections if (spelt := _as_spelt(section, key)) in section]


def _put(table: Any, key: str, value: object) -> None:
    """A new key goes above the table's last comments, which speak of whatever comes next."""
    body = table.value.body if isinstance(table, Table) else []
    remarks = []
    while body and body[-1][0] is None and not isinstance(body[-1][1], Null):
        remarks.append(body.pop())
    table[_as_spelt(table, key)] = value
    body.extend(reversed(remarks))


def _as_spelt(table: Mapping[str, Any], key: str) -> str:
    return next((written for written in table if slug(written) == slug(key)), key)
