"""What can be turned to make a raid harder, and a first guess at what each notch does.

Effects are on the log-odds of the raiders' winning. They only say where to begin: trial games correct them.
"""

import math
from typing import NamedTuple

from tableumpire.board.inputs.spelling import slug
from tableumpire.board.paths import length_of, shortest_path
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.mission.edges import EDGES, home_edge, on_edge
from tableumpire.rules.stealth.mission.keys import AT_A_PLACE
from tableumpire.rules.stealth.rolling.layout import Layout
from tableumpire.rules.stealth.setup.keys import INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of

# These two are keys of no option.
GUARDS, NEED = "guards", "need"
# The dawn leaves a turn more than a straight walk, and this many in all. Any sooner would make it a race.
_FEWEST_TURNS = 6
_DAWN_NOTCHES = 14
# One more guard, or a wider arc, often does nothing, and sometimes closes the only quiet way in.
_MAY_SHUT_THE_WAY = 0.6
# Long odds are poor sport, so they come after every other notch, for a guard too small to be hard.
_LAST_RESORT = 1.1


class Notch(NamedTuple):
    value: int
    when: float  # notches of all dials are turned in this order; those up to 0 make the usual raid
    effect: float


class Dial(NamedTuple):
    key: str
    easiest: int
    notches: tuple[Notch, ...]
    doubt: float = 0.2  # how far out a notch's effect may be, beyond its own size

    def value(self, turned: int) -> int:
        return self.notches[turned - 1].value if turned else self.easiest


def usual_odds(layout: Layout) -> float:
    """The log-odds of the raiders' winning against every guard, by the usual rules."""
    return 2.5 + 2 * math.log(len(layout.raiders) / len(layout.guards))


def dials_of(scenario: Scenario, layout: Layout) -> list[Dial]:
    """The guards come first and the clock last. An option that the players have set is left alone."""
    options, guards, raiders = options_of(scenario), len(layout.guards), len(layout.raiders)
    more = (Notch(n, n / guards - 1, 2 * math.log(n / (n - 1))) for n in range(2, guards + 1))
    arcs = zip((75, 90, 105, 120, 135, 150, 180), (-0.85, -0.55, 0.12, 0.25, 0.45, 0.7, 0.95), strict=True)
    relief = ((2, 0.1), (4, 0.5))
    dials = [
        Dial(GUARDS, 1, tuple(more), _MAY_SHUT_THE_WAY),
        Dial("arc", 60, tuple(Notch(arc, when, 0.3) for arc, when in arcs), _MAY_SHUT_THE_WAY),
        Dial(
            "reinforcements",
            options.reinforcements,
            tuple(Notch(options.reinforcements + n, when, 0.2) for n, when in relief),
        ),
        _dawn(options.dawn, max(_brisk_turns(scenario, layout) + 1, _FEWEST_TURNS)),
    ]
    if layout.kind in AT_A_PLACE:
        scores = Notch(3, -0.9, 0.3), Notch(4, -0.6, 0.4), Notch(5, 0.7, 0.7), Notch(6, _LAST_RESORT, 1)
        dials.append(Dial("task_on", 2, scores))
    elif layout.kind == "silence":
        kills = Notch(3, -0.6, 0.3), Notch(4, 0.7, 0.3), Notch(5, _LAST_RESORT, 0.4)
        dials.append(Dial("kill_on", 2, kills))
    else:
        half = math.ceil(raiders / 2)
        needs = (Notch(n, 1.6 * (n - half) / raiders, 4 / raiders) for n in range(2, raiders + 1))
        dials.append(Dial(NEED, 1, tuple(needs)))
    theirs = set(map(slug, scenario.options))
    return [dial for dial in dials if slug(dial.key) not in theirs]


def _dawn(usual: int, soonest: int) -> Dial:
    slacks = [slack for slack in reversed(range(_DAWN_NOTCHES)) if not usual or soonest + slack < usual]
    notches = (Notch(soonest + s, 1 / (1 + s / 3), 0.1 + 1.2 / (1 + s**2 / 6)) for s in slacks)
    return Dial("dawn", usual, tuple(notches), doubt=0.4)


def _brisk_turns(scenario: Scenario, layout: Layout) -> int:
    """How long the best placed raider would take with nobody in his way, and luck with the task."""
    table, move = scenario.table, options_of(scenario).move_of(layout.walker)

    def walk(start: tuple[float, float], end: tuple[float, float]) -> tuple[float, tuple[float, float]]:
        path = shortest_path(scenario.board, start, end, layout.walker.radius, height=layout.walker.height)
        return length_of(path), path[-1]

    if layout.kind == "slip-through":
        ways = (walk(start, on_edge(table, start, table.defenders_edge)) for start in layout.starts)
        return math.ceil(min(ways)[0] / move)
    there, at = min(walk(start, layout.heart) for start in layout.starts)
    edges = (home_edge(table, INFILTRATORS),) if layout.kind == "steal" else EDGES
    back = min(walk(at, on_edge(table, at, edge))[0] for edge in edges)
    return math.ceil(there / move) + max(1, math.ceil(back / move))
