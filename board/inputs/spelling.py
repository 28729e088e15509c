"""Words as people type them."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping

_AMERICAN = {"armor": "armour", "armored": "armoured", "defense": "defence"}
# Words that people reach for, which look nothing like ours or look like the wrong one.
_MEANT = {"tag": "aruco", "id": "aruco", "type": "kind", "length": "depth", "height": "depth", "roof": "top"}


def slug(text: str) -> str:
    """`Power Armor` becomes `power-armour`."""
    plain = unicodedata.normalize("NFKC", text).strip().casefold()
    return "-".join(_AMERICAN.get(word, word) for word in re.split(r"[\s_-]+", plain))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else all of them."""
    by_slug = {slug(each): each for each in known}
    meant = _MEANT.get(slug(word), "")
    if near := difflib.get_close_matches(meant if meant in by_slug else slug(word), by_slug, n=1, cutoff=0.6):
        return f'Did you mean "{by_slug[near[0]]}"?'
    return f"Use one of: {', '.join(by_slug.values())}."


def pick(word: object, known: Collection[str], also: Mapping[str, str] | None = None) -> str:
    """The known word that was meant, whatever its case and spacing. `also` gives other names for them."""
    meant = {**(also or {}), **{slug(each): each for each in known}}.get(slug(str(word)))
    if meant is None:
        raise ValueError(f'"{word}" is not known. {did_you_mean(str(word), known)}')
    return meant
