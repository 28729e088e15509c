"""What a ruleset puts before the players. The page draws these and knows no rules.

What is `secret`, or tells of a secret piece, never reaches the players' view.
"""

from fractions import Fraction
from typing import Literal

from pydantic import Field, JsonValue

from tableumpire.board.inputs.fields import Record
from tableumpire.board.sight import SightWord
from tableumpire.board.wording import Message, Text

Tone = Literal["plain", "good", "warning", "danger"]
Cover = Literal["none", "obscured", "hard", "trench"]
# Not a checked `Point`: a meteor or a crashing flyer may land far off the table.
Spot = tuple[float, float]


class Chance(Record):
    label: Text
    fraction: str  # exact, such as "5/12"
    percent: float


def chance(label: Text, odds: Fraction | int) -> Chance:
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
    label: Text = ""
    essential: bool = False  # the label is shown even where it must cover something
    why: Text = ""
    tone: Tone = "plain"
    piece: str | None = None
    secret: bool = False


class Option(Record):
    """One answer to a question, or one target of an action, whose `id` is then the piece's name."""

    id: str
    label: Text
    why: Text = ""
    odds: tuple[Chance, ...] = ()


class Action(Record):
    """A button. With `piece` it is shown when that piece is selected; `primary` ones are always shown.

    `needs` asks for a second tap: a point on the board (within `reach` of the piece, as a guide only), or
    one of `targets`. Actions with the same `asks` are shown together under that question, which never
    holds up the game. `minor` ones go in a menu.
    """

    id: str
    label: Text
    piece: str | None = None
    needs: Literal["point", "target"] | None = None
    targets: tuple[Option, ...] = ()
    reach: float | None = None
    odds: tuple[Chance, ...] = ()
    why: Text = ""
    asks: Text = ""
    primary: bool = False
    minor: bool = False


class Prompt(Record):
    """A question that must be answered before play goes on: `dice` to roll, or one of `options`."""

    text: Message
    why: Text = ""
    piece: str | None = None
    dice: tuple[int, ...] = ()  # each die's number of faces
    options: tuple[Option, ...] = ()
    odds: tuple[Chance, ...] = ()
    marks: tuple[Mark, ...] = ()
    by_app: bool = False  # no player holds this die: the app rolls it at once


class Notice(Record):
    text: Text
    tone: Tone = "warning"
    piece: str | None = None
    secret: bool = False


class Ring(Record):
    """A distance that matters to a piece: a move from where it began, or a range from its base's edge."""

    kind: Literal["move", "range"]
    label: Text
    radius: float
    from_centre: bool = False  # for a range that these rules do not take from the edge


class PieceNote(Record):
    about: Text = ""  # what it is: "marine, combat suit, rifle"
    badges: tuple[Text, ...] = ()
    harm: tuple[Text, ...] = ()  # those of its badges that tell of lasting damage
    rings: tuple[Ring, ...] = ()
    spent: bool = False  # it is drawn faint, as having acted
    secret: bool = False


class Scene(Record):
    phase: Text
    headline: Text  # one line that says what to do next
    tone: Tone = "plain"
    notices: tuple[Notice, ...] = ()
    marks: tuple[Mark, ...] = ()
    pieces: dict[str, PieceNote] = Field(default_factory=dict)
    has_danger_map: bool = False
    has_suspicion_map: bool = False  # it is a secret
    has_turns: bool = True
    has_units: bool = False  # the page asks for `unit_verdicts`, and drags a team as one
    # The engine fills these in.
    actions: tuple[Action, ...] = ()
    active: frozenset[str] = frozenset()


class Verdict(Record):
    """How one piece stands to another."""

    observer: str
    target: str
    range: float
    distance: Text  # the range, as it is shown
    error: float
    sight: SightWord
    shown: float
    blocker: str | None
    why: Text
    cover: Cover | None = None
    spotted: bool | None = None  # None where spotting does not apply, or it is too close to call
    too_close: bool = False
    overruled: bool = False
    odds: tuple[Chance, ...] = ()
    # The ruleset's own keys in the output of `report`.
    reported: dict[str, JsonValue] = Field(default_factory=dict)


class UnitVerdict(Record):
    """How one unit stands to another."""

    observer: str
    target: str
    range: float  # the least
    line: Text
    targets: tuple[str, ...]  # the target's models, of which this is the nearest:
    nearest: str
    covered: tuple[str, ...]
    # Of the observer's models, those that have a target, and those for which that is too close to call.
    able: tuple[str, ...]
    doubtful: tuple[str, ...]
