"""Small helpers for sentences."""

from collections.abc import Iterable, Sequence

from tableumpire.rules.skirmish.fighting.chances import Need

# The most dice that anybody would tap in, or read.
HANDFUL = 60


def count_of(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def thrown(rolled: Sequence[int], need: Need) -> str:
    faces = ", ".join(map(str, rolled)) if len(rolled) <= HANDFUL else f"{len(rolled)} dice"
    return f"rolled {faces}, needing {need}"
