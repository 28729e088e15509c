"""A raid's name and its two lines of briefing. All may read them, so they name no figure."""

from tableumpire.board.inputs import limits
from tableumpire.board.table import Table
from tableumpire.rules.stealth.mission.edges import home_edge
from tableumpire.rules.stealth.mission.keys import Kind
from tableumpire.rules.stealth.setup.keys import INFILTRATORS

MARKERS: dict[Kind, tuple[str, ...]] = {
    "sabotage": ("the radio mast", "the fuel dump", "the generator", "the searchlight", "the shell stack"),
    "rescue": ("the stockade", "the holding pen", "the prisoners' tent"),
    "steal": ("the command tent", "the courier's crate", "the strongbox"),
}
PRIZES = (
    "the code book",
    "the cipher key",
    "the minefield map",
    "the prototype",
    "the pay chest",
    "the serum",
)

_STORIES: dict[Kind, tuple[str, ...]] = {
    "sabotage": (
        "Our attack goes in tomorrow, and their whole defence leans on {site}.",
        "Two air raids have missed {site}, so it will have to be done on foot.",
        "Half the garrison has marched out, and {site} will never be so thinly held again.",
    ),
    "rescue": (
        "One of ours was taken last night, and is being held at {site}.",
        "Your scout is a prisoner at {site}, and the interrogator comes in the morning.",
        "The last patrol came back one short, and a deserter says to look at {site}.",
    ),
    "steal": (
        "A courier has left {prize} at {site} for one night only.",
        "Headquarters would give a battalion for {prize}, and it is lying at {site}.",
        "They captured {prize} yesterday and locked it up at {site}, not knowing its worth.",
    ),
    "silence": (
        "The officer who planned their offensive is inspecting this post tonight.",
        "One officer knows the names of all our friends in the valley, and he has not yet reported.",
        "Their new commander never sleeps in one place twice, but tonight we know where he is.",
    ),
    "slip-through": (
        "The radio is dead, and the warning must be carried through their line by hand.",
        "You are cut off, and the only way home is straight through their pickets.",
        "The real target lies miles behind this outpost, and there is no way round.",
    ),
}
_ORDERS: dict[Kind, str] = {
    "sabotage": "Set a charge there, then get away by any edge.",
    "rescue": "Free him, and get him off the table by any edge.",
    "steal": "Take it, and carry it back over the {home} edge.",
    "silence": "Silence him, by knife or by shot, then get away by any edge.",
    "slip-through": "Get {some} off the table by the {far} edge.",
}
_TITLES: dict[Kind, str] = {
    "sabotage": "Sabotage at {site}",
    "rescue": "Rescue from {site}",
    "steal": "Steal {prize}",
    "silence": "Silence the officer",
    "slip-through": "Slip through the line",
}


def briefing(kind: Kind, table: Table, site: str, prize: str, need: int, story: int) -> tuple[str, str]:
    """The name, and the two lines."""
    words = {
        "site": site,
        "prize": prize,
        "home": home_edge(table, INFILTRATORS),
        "far": table.defenders_edge,
        "some": "one of your party" if need == 1 else f"{need} of your party",
    }
    lines = f"{_STORIES[kind][story % len(_STORIES[kind])]}\n{_ORDERS[kind]}".format_map(words)
    return _TITLES[kind].format_map(words)[: limits.NAME_LETTERS], lines
