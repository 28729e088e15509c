"""What the guide's page may ask for. Pieces and terrain are named, so two tablets do not undo each other."""

from typing import Annotated, Literal

from pydantic import Field

from tableumpire.board.inputs.fields import Inches, Name, Number, Record
from tableumpire.board.table import Table
from tableumpire.calibration.rig_file import Pixel, Side
from tableumpire.rules.engine.rolling import Difficulty
from tableumpire.rules.scenarios.scenario import Data
from tableumpire.web.setup.terrain_edits import TerrainEdit

Tagging = Literal["aruco", "qr", "none"]


class Begin(Record):
    """Starts a new scenario: an empty one, or a sample."""

    type: Literal["begin"]
    sample: Name | None = None


class ChangeGame(Record):
    """What is left out stays as it is. An option of None goes back to its default."""

    type: Literal["change-game"]
    name: str | None = None
    ruleset: Name | None = None
    table: Data = Field(default_factory=dict)
    options: Data = Field(default_factory=dict)


class AddPieces(Record):
    """`keys` are those of `[[pieces]]`. The name is numbered when there are several, or it is taken."""

    type: Literal["add-pieces"]
    name: Name
    keys: Data
    count: Annotated[int, Field(ge=1, le=100)] = 1
    tagging: Tagging = "aruco"


class ChangePiece(Record):
    """A key of None goes back to its default. With `team`, his team-mates change alike."""

    type: Literal["change-piece"]
    team: bool = False
    name: Name
    keys: Data = Field(default_factory=dict)
    tagging: Tagging | None = None


class RemovePiece(Record):
    type: Literal["remove-piece"]
    name: Name


class ChangeWeapon(Record):
    type: Literal["change-weapon"]
    name: Name
    range: Inches


class RemoveSide(Record):
    type: Literal["remove-side"]
    side: Name


class RenameSide(Record):
    type: Literal["rename-side"]
    side: Name
    to: Name


class EnlargeTags(Record):
    type: Literal["enlarge-tags"]
    tag_mm: Number
    qr_mm: Number


class Undo(Record):
    type: Literal["undo"]


Change = (
    ChangeGame | AddPieces | ChangePiece | RemovePiece | ChangeWeapon | RemoveSide | RenameSide | EnlargeTags
    | TerrainEdit
)  # fmt: skip
Edit = Change | Begin | Undo


class EditRequest(Record):
    """`key` is new for each tap, so that one sent twice applies once."""

    key: Name
    edit: Annotated[Edit, Field(discriminator="type")]


class CameraChoice(Record):
    """A webcam's number or a stream's address; with neither, no camera. Never a file's path."""

    index: Annotated[int, Field(ge=0, le=9999)] | None = None
    address: Annotated[str, Field(max_length=2000)] | None = None
    beside: bool = False  # the others stay
    remove: Annotated[str, Field(max_length=2000)] | None = None  # with neither, only this one goes


class WebcamSetting(Record):
    """A `size` of None leaves the choice to the program."""

    focus: bool = False
    size: tuple[Side, Side] | None = None


class Placing(Record):
    """What is left out stays as it is, and None is forgotten."""

    corners_px: tuple[Pixel, Pixel, Pixel, Pixel] | None = None
    camera_height: Annotated[Inches, Field(ge=6, le=600)] | None = None


class JustMeasure(Record):
    table: Table
    corners_px: tuple[Pixel, Pixel, Pixel, Pixel] | None = None  # None: by the anchor cards


class LensStep(Record):
    step: Literal["begin", "look", "finish", "forget"]


class RollRaid(Record):
    difficulty: Difficulty


class Resume(Record):
    game: Annotated[str, Field(max_length=300)]


class Delete(Record):
    kind: Literal["game", "scenario"]
    id: Annotated[str, Field(max_length=300)]


class Rig(Record):
    """The camera that advice is wanted for."""

    width: Annotated[int, Field(ge=16, le=100_000)] = 1920
    height: Annotated[int, Field(ge=16, le=100_000)] = 1080
    view: Annotated[Number, Field(ge=20, le=150)] = 78
