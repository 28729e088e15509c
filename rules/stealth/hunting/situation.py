"""All that the defenders' plans may depend on. It is hashable, as a ruling is run afresh for each die."""

from typing import NamedTuple

from tableumpire.board.inputs.fields import Point
from tableumpire.rules.stealth.hunting.grid import Grid
from tableumpire.rules.stealth.hunting.state import Trail
from tableumpire.rules.stealth.hunting.temper import Temper
from tableumpire.rules.stealth.mission import Ward


class Defender(NamedTuple):
    name: str
    at: Point
    cell: int
    radius: float
    move: float
    climbs: int  # the highest tier that he can get to
    post: Point | None
    shaken: bool
    targets: tuple[str, ...]  # whom he could shoot from where he stands


class Lead(NamedTuple):
    trail: Trail
    weight: float  # falls from 1 as it goes cold
    stopped: bool  # he is seen to be unable to get on with the raid
    helpless: bool  # or even to shoot back

    @property
    def in_sight(self) -> bool:
        return self.trail.clue == "in sight"


class Situation(NamedTuple):
    grid: Grid
    temper: Temper
    guard_within: float
    squad: tuple[Defender, ...]
    losses: int
    leads: tuple[Lead, ...]
    wards: tuple[Ward, ...]
    at_stake: tuple[Ward, ...]  # less those where they know that the raiders have done their work
