"""One camera, or the photos that stand in for one: its pictures, its optics, its observer and its health."""

import logging
import threading
import time
from dataclasses import dataclass, replace

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.table import Table
from tableumpire.board.wording import Text, joined
from tableumpire.calibration.lens import Lens, Size
from tableumpire.calibration.pose import Pose, camera_from_corners, find_camera
from tableumpire.calibration.rig_file import Corners
from tableumpire.devices.memory import Memory
from tableumpire.devices.optics import Optics
from tableumpire.vision.evidence import Evidence
from tableumpire.vision.frames import Frame, FrameSource
from tableumpire.vision.observer import Observer
from tableumpire.vision.photos import decode_photo
from tableumpire.vision.readings import Image
from tableumpire.vision.sources import WebcamSource
from tableumpire.vision.tags.height_check import doubt_height
from tableumpire.vision.tracks import Beliefs

_log = logging.getLogger(__name__)

# What the rig file calls the camera with which photos are taken.
PHOTOS = "photos"
_HEIGHT_SECONDS = 5.0


@dataclass(frozen=True, eq=False)
class Look:
    """A picture the right way round, and what the observer made of it."""

    image: Image
    pose: Pose | None = None
    trouble: Text | None = None  # why the table could not be read in it
    notices: tuple[Text, ...] = ()


class Device:
    """With no source, its pictures are handed to it: photos, or a recording."""

    def __init__(self, name: str, source: FrameSource | None, optics: Optics, memory: Memory) -> None:
        self.name, self.source, self._optics, self._memory = name, source, optics, memory
        self.lens: Lens | None = None  # the one that the observer has
        self._frame: Frame | None = None
        self.look: Look | None = None
        self.beliefs: Beliefs | None = None  # those that the observer was last given
        self.fault: Text | None = None
        self.uses_old_corners = False
        self.tracking_since = 0.0
        self._height_checked: tuple[float, tuple[Text, ...]] | None = None  # when, and what it gave
        self._observer: Observer | None = None
        self._made_for: tuple[object, ...] = ()
        self._observing = threading.Lock()
        self._rate, self._rate_due = 0, 0.0

    # Pictures

    @property
    def frame(self) -> Frame | None:
        """The newest, as the camera gave it."""
        return self._frame

    def read(self, timeout: float) -> Frame | None:
        assert self.source
        frame = self.source.read(timeout)
        self._frame = frame or self._frame
        return frame

    def take_photo(self, data: bytes) -> Frame:
        image, lens = decode_photo(data, "The photo", self.optics.lens)
        self._optics = self.optics.for_another_photo()
        self._frame = Frame(image, time.monotonic(), still=True, lens=lens)
        return self._frame

    def forget_photo(self) -> None:
        self._optics, self._frame, self.look = self.optics.for_another_photo(), None, None

    # Optics

    @property
    def optics(self) -> Optics:
        return self._optics

    def place(self, optics: Optics) -> None:
        """The pose is then found afresh."""
        self._optics = optics
        # Photos are taken from somewhere new each time.
        if self.source:
            self._memory.note(self.name, height=optics.camera_height, corners=optics.corners)

    def keep_lens(self, lens: Lens | None, size: Size) -> None:
        """None forgets it."""
        self._memory.keep_lens(self.name, size, lens)
        self._optics = replace(self.optics, lens=lens)

    def lens_for(self, frame: Frame) -> Lens | None:
        """The one given for this run, or else the one remembered."""
        return frame.lens or self.optics.lens or self._memory.rig().lens(self.name, frame.size)

    def locate(self, frame: Frame, table: Table, corners: Corners | None, height: float | None) -> Pose:
        """From the corners, or else from the anchor cards."""
        if corners is None:
            return find_camera(frame.image, table, self.lens_for(frame), height)
        return camera_from_corners(corners.pixels, corners.size, table, self.lens_for(frame), height)

    def adopt(self, draft: "Draft") -> None:
        self._optics = draft.optics
        if self.source is None:
            self._frame, self.look = draft.frame, None

    # A webcam's own settings

    @property
    def webcam(self) -> WebcamSource | None:
        return self.source if isinstance(self.source, WebcamSource) else None

    def note_table(self, in_view: bool) -> None:
        """The focus is held only when the camera has been aimed."""
        if self.webcam:
            self.webcam.note_table(in_view)

    def choose_size(self, size: Size | None) -> None:
        if self.webcam:
            self.webcam.choose_size(size)
            self._memory.note(self.name, size=size)

    # Observing

    def observe(self, frame: Frame, beliefs: Beliefs, epoch: int) -> Evidence:
        with self._observing:
            before = self._observer if self.is_tracking else None
            observer = self.observer_for(frame, beliefs.board.table, epoch)
            if observer is not before:
                self.tracking_since, self._height_checked = time.monotonic(), None
            self.beliefs, evidence = beliefs, observer.observe(frame, beliefs)
            image = frame.image if observer.picture is None else observer.picture
            pose = observer.pose
            notices = (*pose.notices, *self._doubts_of_height(pose, evidence, beliefs)) if pose else ()
            self.look, self.fault = Look(image, pose, observer.trouble, notices), None
            self.note_table(self.is_tracking)
            return evidence

    def _doubts_of_height(self, pose: Pose, evidence: Evidence, beliefs: Beliefs) -> tuple[Text, ...]:
        """A typed height may have been in the wrong units. A lens makes it needless."""
        if self.lens or not self.optics.camera_height:
            return ()
        if self._height_checked is None or evidence.seconds - self._height_checked[0] > _HEIGHT_SECONDS:
            own = (track.means.get(self.name) for track in beliefs.pieces if track.known_by == "tag")
            resting = [each.reading for each in own if each and each.viewpoint == evidence.viewpoint]
            readings = evidence.readings if evidence.final else resting
            doubt = doubt_height(pose.camera, beliefs.board, beliefs.roster, readings)
            self._height_checked = evidence.seconds, (joined([doubt.what, doubt.cure]),) if doubt else ()
        return self._height_checked[1]

    def observer_for(self, frame: Frame, table: Table, epoch: int = 0) -> Observer:
        """In a new `epoch` nothing that the last observer learnt still holds."""
        optics = self.optics
        made_for = (epoch, optics, table, frame.size)
        if self._observer is None or frame.still or made_for != self._made_for:
            corners = optics.corners_in(frame, table)
            camera = self.locate(frame, table, corners, optics.camera_height).camera if corners else None
            self.lens, self.uses_old_corners = self.lens_for(frame), bool(corners) and optics.recalled
            self._observer = Observer(self.name, self.lens, optics.camera_height, camera)
            self._made_for = made_for
        return self._observer

    def passed_over(self, frame: Frame) -> bool:
        """Whether the observer had no use for it."""
        observer = self._observer
        return observer is not None and observer.passed_over is frame

    def glance(self, frame: Frame) -> None:
        """While nothing on the table counts, its picture is still shown."""
        self.look, self.fault = Look(frame.image), None

    def has_observed(self, epoch: int) -> bool:
        """With the optics that it has now."""
        return self._made_for[:2] == (epoch, self.optics)

    # Health

    @property
    def trouble(self) -> Text | None:
        """Why no pictures are coming, or none can be observed."""
        return self.fault or (self.source.trouble if self.source else None)

    @property
    def is_tracking(self) -> bool:
        look = self.look
        return bool(look and look.pose and not look.trouble and not self.trouble)

    def fail(self, error: Exception) -> None:
        """The next frame is given to a new observer."""
        if isinstance(error, BadInput):
            fault = error.text
        else:
            fault = f"Tracking hit a fault ({type(error).__name__}) and is starting again. Play can go on."
            if fault != self.fault:
                _log.exception("Tracking hit a fault.")
        with self._observing:
            self.fault, self._observer, self._made_for = fault, None, ()

    def steady_rate(self) -> int:
        """Asked now and then, and changed only by a clear step: each change goes to every screen."""
        if self.source and time.monotonic() >= self._rate_due:
            self._rate_due = time.monotonic() + 2
            rate = self.source.health.rate or 0
            if abs(rate - self._rate) > 0.2 * self._rate:
                self._rate = round(rate)
        return self._rate


class Draft(Device):
    """A device as the next game's set-up has it. The game in play hears nothing of its photos or corners."""

    def __init__(self, original: Device, memory: Memory) -> None:
        self._original, self._untold = original, Optics()
        super().__init__(original.name, original.source, self._untold, memory)

    @property
    def frame(self) -> Frame | None:
        return self._original.frame if self.source else self._frame

    @property
    def optics(self) -> Optics:
        if self._optics is not self._untold:
            return self._optics
        return self._original.optics if self.source else self._original.optics.for_another_photo()
