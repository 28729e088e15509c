"""A recording: a folder of what the cameras saw, with all that is needed to track it again.

README.txt  scenario.toml  rig.toml  camera-1/lens.yml  camera-1/000012345.jpg (the time, in milliseconds)
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import write_atomically
from tableumpire.board.pieces import Stance
from tableumpire.board.table import Table
from tableumpire.calibration.lens import Lens
from tableumpire.calibration.lens_file import load_lens, save_lens
from tableumpire.calibration.pose import Pose
from tableumpire.calibration.rig_file import Corners
from tableumpire.devices.device import Device
from tableumpire.devices.memory import Memory
from tableumpire.devices.optics import Optics
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import scenario_toml
from tableumpire.vision.frames import Frame
from tableumpire.vision.observer import Observer
from tableumpire.vision.photos import load_photo
from tableumpire.vision.tracks import Track

_SCENARIO, _LENS, _STILL = "scenario.toml", "lens.yml", "-photo"
_README = """This is a recording made by Table Umpire. It holds pictures of the room in which the game
was played, and of anybody who was in view, and the whole scenario with its secrets.
Nothing sends it anywhere. Look through the pictures before you share it.

To replay it: tableumpire track THIS-FOLDER
"""


@dataclass(frozen=True)
class Shot:
    """One picture, and what was known when it was taken."""

    camera: str
    seconds: float  # by one clock for all the cameras
    jpeg: bytes
    still: bool
    scenario: Scenario
    tracks: tuple[Track, ...]
    lens: Lens | None
    optics: Optics
    pose: Pose | None


class RecordingWriter:
    """The cameras are numbered, as a stream's name would give its address away."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._numbers: dict[str, int] = {}
        self._scenario: Scenario | None = None
        self._first: dict[str, Stance] = {}
        self._described: dict[str, tuple[Optics, bool]] = {}

    def add(self, shot: Shot) -> Path:
        name = f"camera-{self._numbers.setdefault(shot.camera, len(self._numbers) + 1)}"
        path = self.folder / name / f"{round(shot.seconds * 1000):09}{_STILL * shot.still}.jpg"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if self._scenario is None:
                self._first = {track.name: track.stance for track in shot.tracks}
                write_atomically(self.folder / "README.txt", _README.encode())
            if shot.scenario is not self._scenario:
                scenario = _starting_from(self._first, shot.scenario)
                write_atomically(self.folder / _SCENARIO, scenario_toml(scenario).encode())
                self._scenario = shot.scenario
            self._describe(name, shot)
            path.write_bytes(shot.jpeg)
        except OSError as error:
            raise BadInput(f"{self.folder}: cannot be written: {error.strerror}.") from None
        return path

    def _describe(self, name: str, shot: Shot) -> None:
        """Once, and again when the table is first found or the optics change."""
        if self._described.get(name) in ((shot.optics, True), (shot.optics, shot.pose is not None)):
            return
        self._described[name] = shot.optics, shot.pose is not None
        if shot.lens:
            save_lens(shot.lens, self.folder / name / _LENS)
        # The cards may have been lifted since the camera was found, so the corners go in as well.
        corners = shot.optics.corners if shot.still else _corners(shot.pose, shot.scenario.table)
        Memory(self.folder).note(name, height=shot.optics.camera_height, corners=corners)


def _starting_from(places: Mapping[str, Stance], scenario: Scenario) -> Scenario:
    """A figure with no tag is followed from its `at`, so that must be where the recording finds it."""
    pieces = [
        piece.but(at=(round(at.x, 2), round(at.y, 2)))
        if piece.code is None and (at := places.get(piece.name)) and scenario.table.holds(*at.point)
        else piece
        for piece in scenario.pieces
    ]
    return scenario.but(pieces=tuple(pieces))


def _corners(pose: Pose | None, table: Table) -> Corners | None:
    if pose is None or pose.mirrored:
        return None
    points = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]) * (table.width, table.depth, 0)
    pixels = pose.camera.pixel_from_table(points).round(2).tolist()
    return Corners(size=pose.camera.size, table=(table.width, table.depth), pixels=pixels)


def _no_recording(folder: Path) -> BadInput:
    return BadInput(f"{folder}: is not a recording. Give a video, or a folder that `play` has recorded.")


def scenario_in(folder: Path) -> Path:
    if not (folder / _SCENARIO).exists():
        raise _no_recording(folder)
    return folder / _SCENARIO


def replay(folder: Path, table: Table, given: Optics) -> Iterator[tuple[Observer, Frame]]:
    """Every picture in the order in which it was taken. What is `given` overrules what was recorded."""
    paths = sorted(folder.glob(f"camera-*/{'[0-9]' * 9}*.jpg"), key=lambda path: (path.name, path))
    if not paths:
        raise _no_recording(folder)
    memory, devices = Memory(folder), {}
    for camera in {path.parent for path in paths}:
        lens = given.lens or (load_lens(camera / _LENS) if (camera / _LENS).exists() else None)
        optics = replace(given, lens=lens).recalling(memory.rig().device(camera.name))
        devices[camera] = Device(camera.name, None, optics, memory)
    for path in paths:
        seconds = (int(path.name[:9]) - int(paths[0].name[:9])) / 1000
        frame = Frame(load_photo(path).image, seconds, path.stem.endswith(_STILL))
        yield devices[path.parent].observer_for(frame, table), frame
