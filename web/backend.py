"""What the web app needs from the running program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from tableumpire.board.inputs.fields import Record
from tableumpire.board.wording import Text
from tableumpire.rules.engine.commands import Tap
from tableumpire.rules.engine.state import Event, Game
from tableumpire.rules.storage.history import Step
from tableumpire.vision.rolls import Oddity
from tableumpire.vision.tracks import FacingFrom, KnownBy, TrackState


class UnknownTag(Record):
    code: int | str
    x: float
    y: float


# none: play is by dragging. photo: by a photo after each move. searching: no anchors yet.
CameraState = Literal["none", "photo", "searching", "tracking", "paused", "lost"]


class DeviceHealth(Record):
    state: CameraState = "none"
    name: str = ""
    trouble: Text | None = None
    rate: int = 0  # frames a second


class PictureState(Record):
    """Of the straightened picture."""

    lean: float  # how far a raised thing may appear from its place, as a share of its height
    corners_error: float | None  # the worst that a place may be out, if it rests on tapped corners
    photo: int | None = None  # changes with the photo; None for a live camera


class Followed(Record):
    """A piece whose place or facing does not come from its tag."""

    name: str
    known_by: KnownBy
    facing_from: FacingFrom


class FigureDoubt(Record):
    """The figure there was taken for the first of these. A drag of the right piece to it settles that."""

    names: tuple[str, ...]
    x: float
    y: float
    facing: float


class CameraHealth(DeviceHealth):
    """Of all the cameras together, which is that of the one that sees best."""

    simulated: bool = False  # dragging a piece then moves the simulated miniature
    has_picture: bool = False
    followed: tuple[Followed, ...] = ()
    doubts: tuple[FigureDoubt, ...] = ()
    table_picture: PictureState | None = None
    unknown_tags: tuple[UnknownTag, ...] = ()
    notices: tuple[Text, ...] = ()  # what is amiss while tracking goes on
    recording: bool = False  # to a folder, by `play --record`
    devices: tuple[DeviceHealth, ...] = ()


class ThrownDie(Record):
    value: int | None = None
    oddity: Oddity | None = None


class Throw(Record):
    """What the camera has read for the roll that is being asked for."""

    number: int  # rises when the dice change
    dice: tuple[ThrownDie, ...]
    seconds: float | None  # they answer the roll this long after they were shown; None: a tap is needed


@dataclass(frozen=True)
class Snapshot:
    """All that a screen may be shown. `serial` rises whenever any of it changes."""

    serial: int
    game: Game | None = None
    game_id: str = ""
    revision: int = 0
    moment: int = 0
    can_undo: bool = False
    can_redo: bool = False
    log: Sequence[Event] = ()  # the latest lines, oldest first
    log_length: int = 0
    tracks: Mapping[str, TrackState] = field(default_factory=dict)
    camera: CameraHealth = field(default_factory=CameraHealth)
    trouble: str | None = None  # such as a full disk
    picture_shared: bool = False  # the umpire lets the players see the straightened picture
    throw: Throw | None = None


class Backend(Protocol):
    def snapshot(self) -> Snapshot: ...

    def wait(self, serial: int, timeout: float) -> Snapshot | None:
        """The snapshot, once it is newer than `serial` or the time is up. None when the program stops."""

    def tap(self, tap: Tap, key: str, moment: int | None) -> int:
        """Gives the revision, once it is stored. Raises a Refusal."""

    def correct_throw(self, number: int, die: int | None, value: int | None) -> None:
        """With no die, it only stops the throw from answering the roll. Raises a Refusal."""

    def take_photo(self, data: bytes) -> None:
        """Updates the board from a photo of the table. Raises BadInput."""

    def picture(self, camera: str | None = None) -> bytes | None:
        """The camera's newest picture as a JPEG, with what was found and the next errand drawn on it."""

    def why_unseen(self, name: str) -> Mapping[str, object]:
        """The cause, the cure and that patch of the picture. Raises BadInput."""

    def save_the_minute(self) -> Mapping[str, object]:
        """Writes what the cameras have just seen to a folder, and says which. Raises BadInput."""

    def steps(self) -> Sequence[Step]:
        """The game so far, without what was undone."""

    def photos(self) -> Mapping[str, bytes]:
        """JPEGs by label: `turn-3` is the table as turn 3 ended, and `pause` as it was last paused."""
