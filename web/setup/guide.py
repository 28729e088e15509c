"""What the guide's routes need from the running program. What cannot be done raises BadInput."""

from collections.abc import Mapping
from typing import Protocol

from tableumpire.board.wording import Units
from tableumpire.calibration.kit import Paper
from tableumpire.rules.engine.rolling import Difficulty
from tableumpire.rules.scenarios.convention_file import ConventionSet
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.web.setup.edits import (
    CameraChoice,
    Delete,
    Edit,
    JustMeasure,
    LensStep,
    Placing,
    Rig,
    WebcamSetting,
)
from tableumpire.web.setup.walk_round import WalkRound

Json = Mapping[str, object]


class CameraSetUp(Protocol):
    def adjust(self, setting: WebcamSetting) -> None: ...

    def picture(self) -> bytes | None:
        """The newest picture as a JPEG, not flipped even if it is mirrored."""

    def calibrate(self, step: LensStep) -> Json: ...

    def import_lens(self, data: bytes, name: str) -> list[str]: ...


class Cameras(Protocol):
    def listed(self) -> Json: ...

    def choose(self, choice: CameraChoice) -> None: ...

    def show_photo(self, data: bytes) -> None: ...

    def set_up(self, name: str | None) -> CameraSetUp: ...


class Workbench(Protocol):
    """One scenario being worked on: the next game's, or that of the game in play."""

    @property
    def cameras(self) -> Cameras: ...

    @property
    def walk_round(self) -> WalkRound: ...

    @property
    def scenario(self) -> Scenario: ...

    def state(self) -> Json: ...

    def edit(self, edit: Edit, key: str) -> None: ...

    def import_roster(self, data: bytes, name: str) -> Json:
        """Gives `warnings`, how many were `added`, and a sentence for each that was `changed`."""

    def import_scenario(self, data: bytes, name: str) -> None: ...

    def advice(self, rig: Rig) -> Json: ...

    def kit(self, paper: Paper, only_tabs: bool, units: Units) -> tuple[str, bytes]:
        """A name for the file, and its contents."""

    def toml(self) -> tuple[str, bytes]: ...

    def save(self) -> str:
        """Gives the path that it was saved at."""

    def look(self, camera: str | None, units: Units) -> Json:
        """What the camera makes of this scenario's table just now."""

    def plan(self, camera: str | None) -> bytes | None:
        """The table from straight above, as a JPEG."""

    def place_camera(self, camera: str | None, placing: Placing) -> None: ...


class MyTerrain(Protocol):
    def listed(self) -> Json: ...

    def keep(self, scenario: Scenario, name: str) -> None: ...

    def forget(self, name: str) -> None: ...


class ConventionShelf(Protocol):
    def listed(self, ruleset: str) -> Json: ...

    def keep(self, conventions: ConventionSet) -> ConventionSet: ...

    def take_in(self, data: bytes, name: str) -> ConventionSet: ...

    def file(self, own: str) -> bytes: ...

    def forget(self, own: str) -> None: ...


class Guide(Protocol):
    @property
    def conventions(self) -> ConventionShelf: ...

    @property
    def my_terrain(self) -> MyTerrain: ...

    def workbench(self, new: bool) -> Workbench:
        """With no game in play, always the next game's."""

    def workbench_showing(self, id: str) -> Workbench | None:
        """The one whose state had that id. A draft that has been started leads to its game."""

    def games(self) -> Json: ...

    def on_offer(self) -> Json:
        """The unfinished game that the players may have wanted, when the program opened a new one."""

    def delete(self, unwanted: Delete) -> None: ...

    def just_measure(self, asked: JustMeasure) -> None:
        """Begins a game with nobody in it, on the next game's photo. Its scenario is left alone."""

    def resume(self, game: str) -> None: ...

    def start(self) -> None:
        """Begins the next game."""

    def new_raid(self, new: bool) -> Json:
        """Whether one can be rolled from that workbench's scenario, and how the latest roll stands."""

    def roll_raid(self, new: bool, difficulty: Difficulty) -> None:
        """Returns at once. The raid is started when it has been played through."""

    def stop_rolling(self) -> None: ...
