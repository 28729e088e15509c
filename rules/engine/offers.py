"""What a ruleset puts before the players. The page draws these and knows no rules.

Lengths in any text are written by `board.ranges.inches`. What is `secret` never reaches the players' view.
"""

from fractions import Fraction
from typing import Literal

from pydantic import Field, JsonValue

from tableumpire.board.inputs.fields import Record
from tableumpire.board.sight import SightWord

Tone = Literal["plain", "good", "warning", "danger"]
Cover = Literal["none", "obscured", "hard", "trench"]
# Not a checked `Point`: a meteor or a crashing flyer may land far off the table.
Spot = tuple[float, float]


class Chance(Record):
    label: str
    fraction: str  # exact, such as "5/12"
    percent: float


def chance(label: str, odds: Fraction | int) -> Chance:
    return Chance(label=label, fraction=str(odds), percent=round(100 * float(odds), 1))


class Mark(Record):
    """Something drawn on the board.

    arc: a wedge at `points[0]`, `spread` degrees wide about `facing`, out to `radius`.
    ring: a circle of `radius` at `points[0]`. spot: a labelled dot there. ghost: `piece`'s base there.
    arrow, line: along `points`. route: the same, dashed. area: the polygon `points`.
    point, noise: a patrol point, with its number as `label`, and a noise.
    """

    kind: Literal["arc", "ring", "spot", "ghost", "arrow", "line", "route", "area", "point", "noise"]
    points: tuple[Spot, ...]
    radius: float = 0
    facing: float = 0
    spread: float = 0
    label: str = ""
    why: str = ""
    tone: Tone = "plain"
    piece: str | None = None
    secret: bool = False


class Option(Record):
    """One answer to a question, or one target of an action, whose `id` is then the piece's name."""

    id: str
    label: str
    why: str = ""
    odds: tuple[Chance, ...] = ()


class Action(Record):
    """A button. With `piece` it is shown when that piece is selected; `primary` ones are always shown.

    `needs` asks for a second tap: a point on the board (within `reach` of the piece, as a guide only), or
    one of `targets`. Actions with the same `asks` are shown together under that question, which never
    holds up the game. `minor` ones go in a menu.
    """

    id: str
    label: str
    piece: str | None = None
    needs: Literal["point", "target"] | None = None
    targets: tuple[Option, ...] = ()
    reach: float | None = None
    odds: tuple[Chance, ...] = ()
    why: str = ""
    asks: str = ""
    primary: bool = False
    minor: bool = False


class Prompt(Record):
    """A question that must be answered before play goes on: `dice` to roll, or one of `options`."""

    text: str
    why: str = ""
    piece: str | None = None
    dice: tuple[int, ...] = ()  # each die's number of faces
    options: tuple[Option, ...] = ()
    odds: tuple[Chance, ...] = ()
    marks: tuple[Mark, ...] = ()
    by_app: bool = False  # no player holds this die: the app rolls it at once


class Notice(Record):
    text: str
    tone: Tone = "warning"
    piece: str | None = None
    secret: bool = False


class Ring(Record):
    """A distance that matters to a piece: a move from where it began, or a range from its base's edge."""

    kind: Literal["move", "range"]
    label: str
    radius: float


class PieceNote(Record):
    about: str = ""  # what it is: "marine, combat suit, rifle"
    badges: tuple[str, ...] = ()
    rings: tuple[Ring, ...] = ()
    active: bool = False  # it may act now
    secret: bool = False


class Scene(Record):
    phase: str
    headline: str  # one line that says what to do next
    tone: Tone = "plain"
    actions: tuple[Action, ...] = ()
    notices: tuple[Notice, ...] = ()
    marks: tuple[Mark, ...] = ()
    pieces: dict[str, PieceNote] = Field(default_factory=dict)
    has_danger_map: bool = False


class Verdict(Record):
    """How one piece stands to another."""

    observer: str
    target: str
    range: float
    error: float
    sight: SightWord
    shown: float
    blocker: str | None
    why: str
    cover: Cover | None = None
    spotted: bool | None = None  # None where spotting does not apply, or it is too close to call
    too_close: bool = False
    overruled: bool = False
    odds: tuple[Chance, ...] = ()
    # The ruleset's own keys in the output of `report`.
    reported: dict[str, JsonValue] = Field(default_factory=dict)


class Preset(Record):
    """A ready-made entry for a roster: keys of `[[pieces]]`."""

    label: str
    keys: dict[str, JsonValue]


class Switch(Record):
    """A key of `[options]`, for the set-up guide. `house` marks a number that no published rules give."""

    key: str
    label: str
    default: JsonValue
    choices: tuple[str, ...] = ()
    house: bool = False


class Catalogue(Record):
    """What the set-up guide offers for a ruleset."""

    sides: tuple[str, ...]
    presets: tuple[Preset, ...]
    words: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # a piece's key, and what it may be
    switches: tuple[Switch, ...] = ()
