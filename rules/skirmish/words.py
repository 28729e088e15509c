"""Small helpers for sentences."""

from collections.abc import Iterable


def count_of(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def faces(rolled: Iterable[int]) -> str:
    return ", ".join(map(str, rolled))
