"""From one device's frames to evidence."""

import itertools
import math
from dataclasses import replace

import cv2
import numpy as np

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.table import Table
from tableumpire.board.wording import Text
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.lens import Lens
from tableumpire.calibration.pose import Pose, find_camera
from tableumpire.vision.evidence import DiceLook, Evidence
from tableumpire.vision.frames import Frame
from tableumpire.vision.observing.hiding import is_out_of_sight
from tableumpire.vision.observing.pose_keeper import PoseKeeper
from tableumpire.vision.observing.searches import Searches
from tableumpire.vision.readings import Image
from tableumpire.vision.scan import scan
from tableumpire.vision.tags import tag_corners
from tableumpire.vision.tracks import Beliefs

# Seeking the anchor cards in vain is dear.
_SEEK_SECONDS = 1.0
# A knock is mended, and a player leans back, sooner than this.
_LOST_SECONDS = 1.5
_HELD = "so the pieces are held where they were."
_LOST = (
    f"The camera cannot make out the table, {_HELD} "
    "Check the light and the focus, point it at the table, and uncover three anchor cards."
)
_SHAKING = (
    f"The camera is shaking too much to follow, {_HELD} Steady its arm, or fix it apart from the table."
)
_BLURRED = f"The picture is blurred, {_HELD} If the camera keeps hunting, turn its autofocus off."
# Shared, so that a new observer of the same source never passes for the old one.
_VIEWPOINTS = itertools.count(1)


class Observer:
    """For one thread at a time. `camera` is a ready pose, which spares the anchor cards."""

    def __init__(
        self,
        source: str = "camera",
        lens: Lens | None = None,
        camera_height: float | None = None,
        camera: Camera | None = None,
    ) -> None:
        self.source, self._lens, self._camera_height = source, lens, camera_height
        self._now, self._last_seconds = 0.0, math.inf
        self._table: Table | None = None
        self._searches: Searches | None = None
        self._viewpoint = 0
        # Rises while frames are lost and falls while they are read, so a mere glimpse does not clear it.
        self._blind_seconds = 0.0
        self._last_look = 0.0
        self.picture: Image | None = None  # the last that was looked at, the right way round
        self.pose: Pose | None = None  # of that picture
        self.passed_over: Frame | None = None  # the last frame, if no look was due
        self.forget_pose(camera)

    def forget_pose(self, camera: Camera | None = None) -> None:
        """The next frame finds it afresh, or takes this one. The pieces are held meanwhile."""
        self._given = camera
        self._keeper: PoseKeeper | None = None
        self._sought = -math.inf
        self.trouble: Text | None = None  # why the table cannot be read just now, with the cure

    def observe(self, frame: Frame, beliefs: Beliefs) -> Evidence:
        """The beliefs only say where to look."""
        # A clock of our own, because a source that is reopened, or a video played again, starts from 0.
        step = frame.seconds - self._last_seconds
        self._now, self._last_seconds = self._now + (step if step >= 0 else 0.1), frame.seconds
        if self._table is not beliefs.board.table and self._table not in (None, beliefs.board.table):
            self.forget_pose()
            self._searches = None
        self._table = beliefs.board.table
        self.passed_over = None
        return self._read_photo(frame, beliefs) if frame.still else self._read_video(frame, beliefs)

    def _read_video(self, frame: Frame, beliefs: Beliefs) -> Evidence:
        image = frame.image
        if self._keeper and self._keeper.pose.camera.size != image.shape[1::-1]:
            self.forget_pose()
        keeper = self._keeper
        lost = keeper is not None and keeper.lost_for(self._now) > _LOST_SECONDS
        if keeper is None or (lost and not keeper.awaits_focus):
            self._seek(image, beliefs)
        if keeper is None or keeper is not self._keeper:
            # Finding the pose is enough work for one frame.
            self._show(image, self._keeper.pose if self._keeper else None)
            return self._blind()
        evidence = Evidence(self.source, self._now, self._viewpoint)
        if self._searches and not self._searches.is_due(self._now):
            self.passed_over = frame
            return evidence
        picture = self._show(image, keeper.pose)
        recovering, keeper.board = keeper.lost_for(self._now) > 0, beliefs.board
        holds = keeper.holds(picture, self._now)
        self.pose, self.trouble = keeper.pose, self._trouble_of(keeper, holds and not recovering)
        if not holds:
            return self._blind()
        # Mending the pose was enough work for one frame.
        if recovering:
            return evidence
        if self._searches is None:
            self._searches = Searches(keeper.pose.camera, beliefs, picture, evidence)
        else:
            self._searches.look(keeper.pose.camera, beliefs, picture, evidence)
        return evidence

    def _trouble_of(self, keeper: PoseKeeper, sees: bool) -> Text | None:
        elapsed, self._last_look = min(self._now - self._last_look, 0.5), self._now
        blind = self._blind_seconds + (-elapsed if sees else elapsed)
        self._blind_seconds = min(max(blind, 0.0), _LOST_SECONDS + 0.7)
        if self._blind_seconds <= _LOST_SECONDS:
            return None
        if self._now - keeper.last_shift < _LOST_SECONDS:
            return _SHAKING
        return _BLURRED if keeper.awaits_focus else _LOST if not sees else self.trouble

    def _seek(self, image: Image, beliefs: Beliefs) -> None:
        if self._now - self._sought < _SEEK_SECONDS:
            return
        self._sought = self._now
        if pose := self._locate(image, beliefs.board.table, self._lens):
            self._keeper, self._viewpoint = PoseKeeper(pose, beliefs.board), next(_VIEWPOINTS)

    def _locate(self, image: Image, table: Table, lens: Lens | None) -> Pose | None:
        given, self._given, self.trouble = self._given, None, None
        if given and given.size == image.shape[1::-1]:
            return Pose(given, (), False, 0.0)
        try:
            return find_camera(image, table, lens, self._camera_height)
        except BadInput as error:
            self.trouble = error.text
            return None

    def _show(self, image: Image, pose: Pose | None) -> Image:
        self.picture = np.asarray(cv2.flip(image, 1), np.uint8) if pose and pose.mirrored else image
        self.pose = pose
        return self.picture

    def _blind(self) -> Evidence:
        if self._searches:
            self._searches.pieces.recheck_all()
        return Evidence(self.source, self._now, self._viewpoint, blind=True)

    def _read_photo(self, frame: Frame, beliefs: Beliefs) -> Evidence:
        """With a pose of its own. That of a running camera is left as it is."""
        board = beliefs.board
        # A photo is shown again when the roster changes, and tapped corners still hold for it.
        again = (
            frame.image is self.picture and self.pose is not None and not self.pose.cards and not self._given
        )
        pose = self.pose if again else self._locate(frame.image, board.table, frame.lens or self._lens)
        picture = self._show(frame.image, pose)
        if pose is None:
            return self._blind()
        seen = scan(picture, board, beliefs.roster, camera=pose.camera)
        evidence = Evidence(self.source, self._now, next(_VIEWPOINTS), final=True)
        evidence.readings = [replace(reading, source=self.source) for reading in seen.pieces + seen.copies]
        evidence.dice, evidence.strangers = DiceLook(seen.dice), seen.strangers
        roster, read = {piece.name: piece for piece in beliefs.roster}, {each.name for each in seen.pieces}
        for track in beliefs.pieces:
            if track.name not in read and roster[track.name].code is not None:
                tag = tag_corners(roster[track.name], track.stance).mean(0)
                hidden = is_out_of_sight(board, pose.camera, tag)
                evidence.spots[track.name] = "hidden" if hidden else "unknown"
        return evidence
