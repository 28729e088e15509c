"""The difference between two states, as JSON. A journal replays these, so no old game is judged again."""

from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from tableumpire.board.wording import STORED, Message

# The keys that lead to a value, and the new value. With no value, the key is deleted.
Change = list[Any]


def changes_between(old: object, new: object, keys: tuple[str, ...] = ()) -> list[Change]:
    if old is new:
        return []
    if isinstance(old, BaseModel) and isinstance(new, BaseModel) and type(old) is type(new):
        old, new = dict(old), dict(new)
    if isinstance(old, dict) and isinstance(new, dict) and _keeps_its_order(old, new):
        found: list[Change] = [[[*keys, key]] for key in old if key not in new]
        for key, value in new.items():
            if key in old:
                found += changes_between(old[key], value, (*keys, key))
            else:
                found.append([[*keys, key], _stored(value)])
        return found
    return [] if old == new and not isinstance(new, dict) else [[list(keys), _stored(new)]]


def _stored(value: object) -> Any:
    return to_jsonable_python(value, context=STORED, fallback=Message.stored)


def _keeps_its_order(old: dict[Any, Any], new: dict[Any, Any]) -> bool:
    """Rules may go through a table in order, so one that was shuffled is stored whole."""
    kept = [key for key in old if key in new]
    return all(isinstance(key, str) for key in (*old, *new)) and list(new)[: len(kept)] == kept


def changed(data: Any, changes: list[Change]) -> Any:
    """A new value that shares all that did not change with `data`."""
    for keys, *value in changes:
        data = _with(data, keys, value)
    return data


def _with(data: Any, keys: list[str], value: list[Any]) -> Any:
    if not keys:
        return value[0]
    if len(keys) == 1 and not value:
        return {key: each for key, each in data.items() if key != keys[0]}
    # A field that a later version added is absent from an older game's first state.
    return {**data, keys[0]: _with(data.get(keys[0], {}), keys[1:], value)}
