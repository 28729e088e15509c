"""What a skirmish keeps beyond the pieces' places. Units are kept as the names of their pieces.

A piece's `status` holds the rest: bouncing, fired, prone and overwatch.
"""

from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from tableumpire.board.inputs.fields import Record
from tableumpire.board.pieces import Stance
from tableumpire.board.wording import Text
from tableumpire.rules.engine.offers import Spot
from tableumpire.rules.engine.state import State

Order = Literal["advance", "fast", "bounce", "low", "stand", "prone", "cross", "board", "dismount", "pop-up"]
Hindrance = Literal["no-move", "no-shot", "murk"]


class Activation(Record):
    unit: str  # any one of its pieces
    order: Order | None = None
    allowance: float = 0
    moved: bool = False
    gone: dict[str, float] = Field(default_factory=dict)  # how far, for each piece whose move is confirmed
    fired: tuple[str, ...] = ()  # the pieces that have had their shot
    looked_for: tuple[str, ...] = ()  # the hidden pieces that it has rolled to spot
    hindrances: tuple[Hindrance, ...] = ()  # from random events
    transport: str | None = None  # the vehicle that it has left, or boards as the activation ends

    @property
    def is_measured(self) -> bool:
        """Whether a shift is a move. One after Confirm counts against what is left of the allowance."""
        return not self.moved or bool(self.gone)


class Damage(Record):
    """A weapon is its place in the vehicle's list, from 0."""

    slowed: bool = False
    immobile: bool = False
    weapon_hits: tuple[int, ...] = ()  # -1 to hit for each entry
    weapons_lost: tuple[int, ...] = ()


class Impact(Record):
    """Where a meteor or a flyer came down."""

    label: Text
    at: tuple[float, float]
    radius: float
    turn: int


class Battle(State):
    ruleset = "sf-skirmish"

    deploying: bool = False
    automatic: str | None = None  # the side that the app plays, if a raid has handed the battle over
    chit: str | None = None  # the side whose chit was drawn last
    activation: Activation | None = None
    acted: tuple[str, ...] = ()  # this turn; the cup holds a chit for every other unit
    event_drawn: bool = False
    events_due: int = 0
    spotted: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # by each side
    damage: dict[str, Damage] = Field(default_factory=dict)
    aboard: dict[str, str] = Field(default_factory=dict)  # a passenger, and its vehicle
    evading: dict[str, int] = Field(default_factory=dict)  # a flyer, and the turn it comes back in
    smoke: dict[str, int] = Field(default_factory=dict)  # a terrain feature, and its last turn
    last_driven: dict[str, str] = Field(default_factory=dict)  # each side's last ground vehicle to move
    impacts: tuple[Impact, ...] = ()
    points: dict[str, int] = Field(default_factory=dict)  # each side's, from objectives
    # What each automatic side remembers: where it last saw each enemy, and where it has looked in vain.
    last_seen: dict[str, dict[str, Stance]] = Field(default_factory=dict)
    searched: dict[str, tuple[Spot, ...]] = Field(default_factory=dict)

    def with_sides(self, renamed: Mapping[str, str]) -> "Battle":
        by_side = {
            field: {renamed.get(side, side): each for side, each in getattr(self, field).items()}
            for field in ("spotted", "last_driven", "points", "last_seen", "searched")
        }
        return self.but(chit=self.chit and renamed.get(self.chit, self.chit), **by_side)
