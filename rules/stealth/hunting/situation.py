"""All that the defenders' plans may depend on. It is hashable, as a ruling is run afresh for each die."""

from typing import NamedTuple

import shapely

from tableumpire.board.inputs.fields import Point
from tableumpire.rules.stealth.hunting.grid import Grid
from tableumpire.rules.stealth.hunting.state import Trail
from tableumpire.rules.stealth.hunting.temper import Temper


class Defender(NamedTuple):
    name: str
    at: Point
    radius: float
    move: float
    post: Point | None
    shaken: bool
    targets: tuple[str, ...]  # whom he could shoot from where he stands


class Lead(NamedTuple):
    trail: Trail
    weight: float  # falls from 1 as it goes cold
    helpless: bool  # he is seen to be unable to shoot back


class Ward(NamedTuple):
    """Something to guard."""

    name: str
    shape: shapely.Geometry
    is_lost: bool = False  # they know that the raiders have done what they came for


class Situation(NamedTuple):
    grid: Grid
    temper: Temper
    guard_within: float
    squad: tuple[Defender, ...]
    losses: int
    leads: tuple[Lead, ...]
    wards: tuple[Ward, ...]

    @property
    def at_stake(self) -> list[Ward]:
        return [ward for ward in self.wards if not ward.is_lost]
