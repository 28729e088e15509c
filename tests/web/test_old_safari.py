"""No Safari is at hand, so the pages are searched for the likelier things that 15.4 lacks."""

import re
from pathlib import Path

import pytest

from tableumpire import web

# One of these in a script stops the page, and in a style sheet loses its rule.
LATER = {
    ".js": r"\(\?<[=!]|\bstatic \{|\.(toSorted|toReversed|toSpliced|groupBy|withResolvers|fromAsync|roundRect"
    r"|requestSubmit|checkVisibility|showPopover|canParse|union|intersection|isSubsetOf)\("
    r"|AbortSignal\.(timeout|any)|OffscreenCanvas|requestIdleCallback|\binert\b|scrollend"
    r"|\.(keys|values|entries)\(\)\.(map|filter|find|some|every|reduce|toArray)\(",
    ".css": r"color-mix\(|light-dark\(|\(from |@container|@property|@scope|\dcq[whib]|\dr?lh\b|subgrid"
    r"|overflow(-[xy])?: clip|@media[^{]*[<>]|(?m:^\s*&)|(?<!-webkit-)backdrop-filter",
}


@pytest.mark.parametrize("suffix", LATER)
def test_the_pages_use_nothing_that_came_after_it(suffix):
    files = list(Path(web.__file__).parent.rglob(f"*{suffix}"))
    found = [(each.name, re.search(LATER[suffix], each.read_text(encoding="utf-8"))) for each in files]
    assert files and [(name, use[0]) for name, use in found if use] == []
