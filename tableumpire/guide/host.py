"""What the set-up guide needs from the running program."""

from dataclasses import dataclass, replace
from typing import Protocol

from tableumpire.board.table import Table
from tableumpire.calibration.anchors import anchors_in_view
from tableumpire.calibration.card_layout import are_enough
from tableumpire.calibration.lens import Lens
from tableumpire.calibration.rig_file import Corners, Device
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.vision.frames import Frame, FrameSource


@dataclass(frozen=True)
class SavedGame:
    id: str
    name: str
    about: str  # such as "turn 3"
    played: float  # seconds since 1970


@dataclass(frozen=True, eq=False)
class Optics:
    """What the players have said of the camera. With `corners` there are no anchor cards to look for."""

    lens: Lens | None = None
    camera_height: float | None = None
    corners: Corners | None = None
    recalled: bool = False  # the corners are an earlier day's

    def recalling(self, device: Device) -> "Optics":
        """With what the rig file knows. A height given for this run stands."""
        height = self.camera_height or device.height
        return replace(self, camera_height=height, corners=device.corners, recalled=bool(device.corners))

    def for_another_photo(self) -> "Optics":
        """A hand never holds a phone in the same place twice."""
        return replace(self, corners=None, recalled=False) if self.corners else self

    def corners_in(self, frame: Frame, table: Table) -> Corners | None:
        """Those tapped, if it was on such a picture of such a table. Today's cards overrule old corners."""
        corners = self.corners
        if not corners or (corners.size, corners.table) != (
            frame.image.shape[1::-1],
            (table.width, table.depth),
        ):
            return None
        cards = anchors_in_view(frame.image, table.dictionary) if self.recalled else []
        return None if cards and are_enough([card.code for card in cards], table) else corners


class Eyes(Protocol):
    """A camera, or photos. Called from the server's threads. What cannot be done raises BadInput."""

    def use_camera(self, spec: str | None) -> None:
        """None goes without. The optics are then those remembered for that camera."""

    def source(self) -> FrameSource | None: ...

    def frame(self) -> Frame | None:
        """The newest picture as the camera gave it, or the last photo, whether or not a game is in play."""

    def show_photo(self, data: bytes) -> None: ...

    def optics(self) -> Optics: ...

    def set_optics(self, optics: Optics) -> None:
        """The camera's pose is then found afresh."""


class Host(Eyes, Protocol):
    def scenario(self) -> Scenario | None:
        """That of the game in play, if there is one."""

    def is_watched(self) -> bool:
        """Whether what happens on the table now would reach an unfinished game."""

    def start(self, scenario: Scenario, optics: Optics | None = None, photo: Frame | None = None) -> None:
        """With `optics`, these and the photo take the place of the last game's."""

    def amend(self, scenario: Scenario) -> None: ...

    def saved_games(self) -> list[SavedGame]:
        """The last played first."""

    def resume(self, game: str) -> None: ...
