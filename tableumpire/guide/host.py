"""What the set-up guide needs from the running program."""

from dataclasses import dataclass
from typing import Protocol

from board.ground import Floats
from calibration.lens import Lens
from rules.scenario import Scenario
from vision.frames import Frame, FrameSource


@dataclass(frozen=True)
class SavedGame:
    id: str
    name: str
    about: str  # such as "turn 3"
    played: float  # seconds since 1970


@dataclass(frozen=True, eq=False)
class Optics:
    """What the players have said of the camera. With `corners_px` there are no anchor cards to look for."""

    lens: Lens | None = None
    camera_height: float | None = None
    corners_px: Floats | None = None  # (4, 2): near left, near right, far right, far left


class Host(Protocol):
    """Called from the server's threads. What cannot be done raises BadInput."""

    def scenario(self) -> Scenario | None:
        """That of the game in play, if there is one."""

    def start(self, scenario: Scenario) -> None: ...

    def amend(self, scenario: Scenario) -> None: ...

    def saved_games(self) -> list[SavedGame]:
        """The last played first."""

    def resume(self, game: str) -> None: ...

    def use_camera(self, spec: str | None) -> None:
        """None goes without. Choosing a camera forgets the optics."""

    def source(self) -> FrameSource | None: ...

    def frame(self) -> Frame | None:
        """The newest picture as the camera gave it, or the last photo, whether or not a game is in play."""

    def show_photo(self, data: bytes) -> None: ...

    def optics(self) -> Optics: ...

    def set_optics(self, optics: Optics) -> None:
        """The camera's pose is then found afresh."""
