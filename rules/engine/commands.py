"""Everything that can be told to a game, by the tablet or by the camera."""

from typing import Annotated, Literal

from pydantic import Field

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.fields import Inches, Name, Number, Point, Record
from tableumpire.board.pieces import Die, Stance
from tableumpire.board.sight import SightWord
from tableumpire.board.wording import Text
from tableumpire.rules.engine.offers import Cover
from tableumpire.rules.scenarios.scenario import Scenario

Id = Annotated[str, Field(max_length=300)]


class Refusal(Exception):
    """A command that cannot apply now. `code` is stable; the text is for the player."""

    def __init__(self, code: str, text: Text) -> None:
        super().__init__(text)
        self.code, self.text = code, text


class Begin(Record):
    type: Literal["begin"] = "begin"


class Act(Record):
    """Takes one of the actions on offer."""

    type: Literal["act"] = "act"
    action: Id
    piece: Name | None = None
    target: Id | None = None
    point: Point | None = None


class Answer(Record):
    """Answers the prompt with the dice as they fell, or an option. With neither, the app rolls."""

    type: Literal["answer"] = "answer"
    dice: Annotated[tuple[int, ...], Field(max_length=10_000)] = ()
    option: Id | None = None


class Placing(Record):
    """With no `facing` the piece keeps the one it has."""

    piece: Name
    to: Point
    facing: Number | None = None


class Drag(Placing):
    """Moves a piece on the tablet, and in the same step any that go `along` with it."""

    type: Literal["drag"] = "drag"
    along: Annotated[tuple[Placing, ...], Field(max_length=limits.PIECES)] = ()

    @property
    def placings(self) -> tuple[Placing, ...]:
        return self, *self.along


class Redraw(Record):
    """Gives the points that a provisional move passed through, in place of the shortest way."""

    type: Literal["redraw"] = "redraw"
    piece: Name
    via: Annotated[tuple[Point, ...], Field(max_length=50)]


class Overrule(Record):
    """The players' word on a pair, until either moves. With nothing set, it gives the verdict back."""

    type: Literal["overrule"] = "overrule"
    observer: Name
    target: Name
    sight: SightWord | None = None
    spotted: bool | None = None
    cover: Cover | None = None
    range: Inches | None = None


class NameDie(Record):
    """The number on the die at that point, which the camera could not read or read wrongly."""

    type: Literal["name-die"] = "name-die"
    at: Point
    value: Annotated[int, Field(ge=1, le=6)]


class Amend(Record):
    """Changes the terrain, roster or options in mid-game."""

    type: Literal["amend"] = "amend"
    scenario: Scenario


class Seen(Record):
    """The camera saw a piece come to rest; or, with no `at`, saw its spot empty."""

    type: Literal["seen"] = "seen"
    piece: Name
    at: Stance | None
    again: bool = False  # it has not moved, but has been measured afresh on terrain that was changed


class DiceSeen(Record):
    """All the red and green dice that now rest on the table."""

    type: Literal["dice-seen"] = "dice-seen"
    dice: tuple[Die, ...]


class Undo(Record):
    type: Literal["undo"] = "undo"


class Redo(Record):
    type: Literal["redo"] = "redo"


# Those that a ruleset has a say in, and so may be held up by a prompt.
Judged = Begin | Act | Drag | Redraw | Overrule | NameDie | Amend | Seen | DiceSeen
Command = Judged | Answer
Tap = Act | Answer | Drag | Redraw | Overrule | NameDie | Undo | Redo
