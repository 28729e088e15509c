"""Each side's colour and shape, and the letters on a piece's token: the same on every page and in reports."""

import re
from collections.abc import Iterator
from itertools import count

from tableumpire.board.inputs.fields import Record
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.scenarios.scenario import Scenario


class Look(Record):
    colour: str
    shape: str  # an SVG outline about a unit circle, so that sides differ without colour too


_LOOKS = [
    Look(colour="blue", shape="M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0"),
    Look(
        colour="red",
        shape="M-.2-1.1Q0-1.3.2-1.1L1.1-.2Q1.3 0 1.1.2L.2 1.1Q0 1.3-.2 1.1L-1.1.2Q-1.3 0-1.1-.2Z",
    ),
    Look(colour="yellow", shape="M-.88-.88H.88V.88H-.88Z"),
    Look(colour="purple", shape="M-1.1 0L-.55-.95H.55L1.1 0L.55.95H-.55Z"),
    Look(colour="green", shape="M-.92-.85H.92V.3L0 1.15L-.92.3Z"),
    Look(colour="white", shape="M0-1.2L1.15.8H-1.15Z"),
    Look(colour="black", shape="M0-1.15L1.1-.35L.68.95H-.68L-1.1-.35Z"),
]


def looks_of(scenario: Scenario) -> dict[str, Look]:
    """By side. One that is named for a colour gets it."""
    fixed, looks = ruleset_named(scenario.ruleset).fixed_sides, dict[str, Look]()

    def free() -> list[Look]:
        return [look for look in _LOOKS if look not in looks.values()]

    for side in scenario.sides:
        words = [fixed.get(side), *re.split("[^a-z]+", side.lower())]
        if named := [look for look in free() if look.colour in words]:
            looks[side] = named[0]
    for number, side in enumerate(scenario.sides):
        looks.setdefault(side, next(iter(free()), _LOOKS[number % len(_LOOKS)]))
    return looks


@by_identity
def initials_of(scenario: Scenario) -> dict[str, str]:
    """By piece. No two are alike, and a secret piece takes none from one that is in plain view."""
    found: dict[str, str] = {}
    taken: set[str] = set()
    figures = sorted(scenario.pieces, key=lambda figure: figure.secret)
    # Everybody's first choice goes before anybody's second.
    for figure in figures:
        if (first := next(_initials(figure.name))) not in taken:
            found[figure.name] = first
            taken.add(first)
    for figure in (each for each in figures if each.name not in found):
        found[figure.name] = next(each for each in _initials(figure.name) if each not in taken)
        taken.add(found[figure.name])
    return found


def _initials(name: str) -> Iterator[str]:
    """The best first: "guard-1" is G1, "guard-12" is 12, and "Vasquez" is Va."""
    first, words = name[0].upper(), re.findall(r"[^\W\d_]+", name)
    if number := re.search(r"\d{1,2}$", name):
        yield number[0] if len(number[0]) > 1 or number[0] == name else first + number[0]
        yield from (word[0].upper() + number[0] for word in reversed(words))
        yield first + name[1:2] + number[0]
    else:
        yield first + name[1:2]
    yield from (first + word[0].upper() for word in words[1:])
    yield from (first + letter for letter in "".join(words)[3:] + "".join(words)[2:3])
    yield from (f"{first}{n}" for n in count(2))
