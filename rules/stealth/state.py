"""What a raid keeps beyond the pieces' places."""

from typing import Literal

from pydantic import Field

from tableumpire.board.inputs.fields import Point, Record
from tableumpire.board.pieces import Die
from tableumpire.rules.engine.state import State
from tableumpire.rules.stealth.hunting.state import Hunt

Pace = Literal["sneak", "walk", "run"]
Deed = Literal[Pace, "distract", "kill", "shoot", "task", "recover"]
Opening = Literal["scurry", "ordinary", "firefight"]


class PatrolPoint(Record):
    number: int
    at: Point
    has_die: bool = False  # so that its die is missed if it goes


class Noise(Record):
    number: int
    at: Point
    lures: str | None = None  # the patroller who must visit it
    fresh: bool = True  # the sentries have not chosen their goals since it was made


class Patrol(Record):
    route: tuple[int, ...]
    leg: int = 0  # where in the route the point he is making for stands
    noise: int | None = None  # the number of the noise that has diverted him
    halted: bool = False  # for his next move only


class Activation(Record):
    """One infiltrator's part in this turn."""

    pace: Pace | None = None  # the players' choice for his next move; otherwise its length decides
    dash: int | None = None  # his die for a run
    spent: int = 0  # maneuver actions
    deeds: tuple[Deed, ...] = ()


class Pressure(Record):
    seed: int = 0  # 0 until luck is first needed
    contacts: tuple[str, ...] = ()  # those not yet settled
    decoys: tuple[str, ...] = ()  # the contacts that are nothing: no screen or policy may read this
    alarm_turn: int = 0
    timed_turn: int = 0  # the last whose beginning the clock has dealt with
    arrived: int = 0  # reinforcements


class Raid(State):
    ruleset = "stealth"

    # After the alarm: combat is the basic kind, or the players' own, which is manual if a clock still runs.
    phase: Literal["deployment", "stealth", "combat", "skirmish", "manual"] = "deployment"
    points: tuple[PatrolPoint, ...] = ()
    patrols: dict[str, Patrol] = Field(default_factory=dict)
    noises: tuple[Noise, ...] = ()  # oldest first
    ignored_dice: tuple[Die, ...] = ()  # until they are lifted
    activations: dict[str, Activation] = Field(default_factory=dict)
    maneuvers: dict[str, int] = Field(default_factory=dict)  # where the players overrule the roster
    glimpsed: dict[str, int] = Field(default_factory=dict)  # the turn in which each aroused suspicion
    bodies: tuple[str, ...] = ()
    charges: tuple[str, ...] = ()  # the objectives that have one
    carrier: str | None = None  # the last to have taken the prize
    task_turn: int = 0  # when the task was last tried
    hunt: Hunt | None = None  # what the defenders know after the alarm
    last_seen: Point | None = None  # all that they knew, in a game saved with no `hunt`
    opening: Opening | None = None  # the infiltrators' kind of turn in basic combat, once it is rolled
    pressure: Pressure = Pressure()
