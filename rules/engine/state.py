"""A game at one moment. Immutable: every change makes a new one. Its JSON form is what journals store."""

from typing import Annotated, ClassVar, Literal, TypeVar

from pydantic import Field, SerializeAsAny, field_validator

from tableumpire.board.ground import STEP, Board
from tableumpire.board.inputs.fields import Record
from tableumpire.board.pieces import Die, Stance
from tableumpire.board.ranges import Standing
from tableumpire.board.wording import Message, Text
from tableumpire.rules.engine.commands import Answer, DiceSeen, Judged, Overrule, Seen
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.offers import Prompt, Spot, Tone
from tableumpire.rules.scenarios.scenario import Figure, Scenario

# The id of the message that opens a turn, in any ruleset.
TURN_BEGINS = "turn"


class Event(Record):
    """A line of the log. `kind` lets a screen react: "alarm" sounds, and a `path` is drawn in the replay."""

    kind: str
    text: Message
    turn: int = 0
    piece: str | None = None
    path: tuple[Spot, ...] = ()
    tone: Tone = "plain"
    secret: bool = False


class Move(Record):
    """A provisional move. `via` holds any points that the player drew it through."""

    to: Stance
    via: tuple[Spot, ...] = ()
    straight: bool = False  # the players say that it went over whatever is in the way


class PieceState(Record):
    at: Stance | None = None  # its ruled or confirmed place; None until it is deployed
    move: Move | None = None
    status: tuple[str, ...] = ()
    figures: int = 1
    out: str | None = None  # why it is off the table: "casualty", "escaped", "embarked" and so on
    floor: float = 0  # the height of the floor that the players put it on, while it stays there
    secret: bool = False
    nudged_from: Stance | None = None  # so that many small shifts add up to a move
    # What the camera last told. These follow the real table, so undo leaves them alone.
    seen: Stance | None = None
    missing: bool = False

    @property
    def place(self) -> Stance | None:
        """Where it stands now, a provisional move included; None when it is not on the table."""
        if self.out:
            return None
        return self.move.to if self.move else self.at


class Errand(Record):
    """A miniature that a hand must bring to where the game has it, or take off if `to` is None."""

    piece: str
    start: Stance | None
    to: Stance | None
    why: Text
    path: tuple[Spot, ...] = ()


class Overruling(Record):
    word: Overrule
    observer_at: Stance
    target_at: Stance


class Reply(Record):
    asked: Message
    answer: Answer


class Question(Record):
    """A command held up by a prompt. It is judged afresh with each answer, and applies when none is left."""

    command: Annotated[Judged, Field(discriminator="type")]
    replies: tuple[Reply, ...]
    prompt: Prompt
    so_far: tuple[Event, ...]


class Outcome(Record):
    """How a game ended. The id of `why` is the kind of ending."""

    winner: str | None  # a side; None for a draw, or where the rules name nobody
    why: Message
    by_word: bool = False  # the players ended it themselves


class State(Record):
    """What one ruleset keeps beyond the pieces. Journals store it, so fields are added and never renamed."""

    ruleset: ClassVar[str]  # the name of its entry point


Kept = TypeVar("Kept", bound=State)


class Game(Record):
    scenario: Scenario  # with the terrain as it is now
    ruleset: str  # the scenario's, unless that has handed the game over for good
    pieces: dict[str, PieceState]
    turn: int = 0
    dice: tuple[Die, ...] = ()  # as they lie on the table, whatever they mean
    named_dice: tuple[Die, ...] = ()
    errands: tuple[Errand, ...] = ()
    overrulings: tuple[Overruling, ...] = ()
    question: Question | None = None
    # What the camera saw while a question was open.
    waiting: tuple[Annotated[Seen | DiceSeen, Field(discriminator="type")], ...] = ()
    pause: Literal["paused", "resuming"] | None = None
    app_rolls: bool = False
    seed: int = 0  # of the app's dice, from their first roll on
    rolled: dict[str, int] = Field(default_factory=dict)  # how often, by the id of the prompt
    app_rolls_for: str | None = None  # the enemy's side, when the app rolls only his dice
    outcome: Outcome | None = None
    states: dict[str, SerializeAsAny[State]] = Field(default_factory=dict)  # by ruleset

    @field_validator("states", mode="before")
    @classmethod
    def _each_is_its_rulesets(cls, given: dict[str, object]) -> dict[str, State]:
        return {
            name: (ruleset_named(name).state or State).model_validate(each) for name, each in given.items()
        }

    def state(self, kind: type[Kept]) -> Kept | None:
        """None until that ruleset has kept one."""
        state = self.states.get(kind.ruleset)
        return state if isinstance(state, kind) else None

    @property
    def board(self) -> Board:
        return self.scenario.board

    def figure(self, name: str) -> Figure:
        return self.scenario.roster[name]

    def on_table(self, side: str | None = None) -> list[str]:
        """Names, in the roster's order."""
        return [
            figure.name
            for figure in self.scenario.pieces
            if side in (None, figure.side) and self.pieces[figure.name].place
        ]

    def place(self, name: str) -> Stance:
        place = self.pieces[name].place
        if place is None:
            raise LookupError(f"{name} is not on the table")
        return place

    def standing(self, name: str) -> Standing:
        return Standing(self.figure(name), self.place(name))

    def stance_at(self, name: str, point: Spot, facing: float, error: float = 0.0) -> Stance:
        """That piece at a point: on the floor that it is on, if that reaches there, or else on the ground."""
        x, y, place = float(point[0]), float(point[1]), self.pieces[name].place
        z = float(self.board.heights_from(place.z if place else 0, x, y))
        return Stance(x, y, z, float(facing) % 360, error)

    def stance_seen(self, name: str, seen: Stance) -> Stance:
        """On the floor that the camera finds, unless the players have named one that he may still be on."""
        state = self.pieces[name]
        found = self.board.stance(*seen.point, seen.facing, seen.error, seen.z)
        if not (state.floor and state.place and state.place.z == state.floor):
            return found
        is_news = found.z > self.board.ground_height(*seen.point) and seen.gap(state.place) > STEP
        return found if is_news else self.stance_at(name, seen.point, seen.facing, seen.error)

    def errand_for(self, name: str) -> Errand | None:
        return next((errand for errand in self.errands if errand.piece == name), None)


def first_state(figure: Figure, board: Board) -> PieceState:
    at = board.stance(*figure.at, figure.facing, z=figure.z) if figure.at else None
    return PieceState(
        at=at,
        floor=at.z if at and figure.z else 0,
        status=figure.status,
        figures=figure.figures,
        secret=figure.secret,
    )


def new_game(scenario: Scenario) -> Game:
    """The scenario's position, before `Begin`. `report` judges a game in this state."""
    pieces = {figure.name: first_state(figure, scenario.board) for figure in scenario.pieces}
    return Game(scenario=scenario, ruleset=scenario.ruleset, pieces=pieces)
