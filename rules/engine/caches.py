"""A cache for values worked out from immutable state that is too large to hash."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

Given = TypeVar("Given")
Found = TypeVar("Found")

_KEPT = 4


def by_identity(work: Callable[[Given], Found]) -> Callable[[Given], Found]:
    """Remembers the results for the last few objects. The list is replaced whole, so threads may share it."""
    recent: list[tuple[Given, Found]] = []

    @wraps(work)
    def remembered(given: Given) -> Found:
        nonlocal recent
        for each, found in recent:
            if each is given:
                return found
        found = work(given)
        recent = [(given, found), *recent[: _KEPT - 1]]
        return found

    return remembered
