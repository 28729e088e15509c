"""From frames to settled changes."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from tableumpire.board.ground import Board
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import Piece, Stance
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.lens import Lens
from tableumpire.calibration.pose import Pose, find_camera
from tableumpire.vision.frames import Frame
from tableumpire.vision.readings import Image, Stranger
from tableumpire.vision.scan import scan
from tableumpire.vision.tracking.dice_tracker import DiceTracker
from tableumpire.vision.tracking.hiding import is_out_of_sight, is_stood_on
from tableumpire.vision.tracking.mount import Mount
from tableumpire.vision.tracking.reader import Reader
from tableumpire.vision.tracking.searches import Searches
from tableumpire.vision.tracking.tracker import Evidence, Tracker
from tableumpire.vision.tracks import Move, Tracked

# Seeking the anchor cards in vain is dear.
_SEEK_SECONDS = 1.0
# A knock is mended, and a player leans back, sooner than this.
_LOST_SECONDS = 1.5
_LOST = (
    "The camera cannot make out the table, so the pieces are held where they were. "
    "Check the light and the focus, point it at the table, and uncover three anchor cards."
)


class Watcher:
    """For one thread at a time. `camera` is a ready pose, which spares the anchor cards."""

    def __init__(
        self,
        board: Board,
        pieces: Sequence[Piece],
        lens: Lens | None = None,
        camera_height: float | None = None,
        source: str = "camera",
        camera: Camera | None = None,
    ) -> None:
        self._board, self._pieces = board, tuple(pieces)
        self._lens, self._camera_height, self._source = lens, camera_height, source
        self._tracker, self._dice = Tracker(), DiceTracker()
        self._now, self._last_seconds = 0.0, math.inf
        self._reader: Reader | None = None
        self._searches: Searches | None = None
        self._strangers: tuple[Stranger, ...] = ()
        self.picture: Image | None = None  # the last that was looked at, the right way round
        self.pose: Pose | None = None  # of that picture
        self.forget_pose(camera)

    def forget_pose(self, camera: Camera | None = None) -> None:
        """The next frame finds it afresh, or takes this one. The pieces are held meanwhile."""
        self._given = camera
        self._mount: Mount | None = None
        self._sought = -math.inf
        self._trouble: str | None = None

    def change(self, board: Board, pieces: Sequence[Piece]) -> None:
        """New terrain or a new roster in mid-game. Pieces that keep their names keep their tracks."""
        if board is self._board and tuple(pieces) == self._pieces:
            return
        if board.table != self._board.table:
            self.forget_pose()
            self._searches = None
        self._board, self._pieces, self._reader = board, tuple(pieces), None
        self._tracker.keep_only([piece.name for piece in pieces if piece.code is not None])
        if self._mount:
            self._mount.board = board

    def place(self, name: str, stance: Stance) -> None:
        """The player says where a piece is that the camera cannot see. It is held there until seen."""
        track = self._tracker.tracks.get(name)
        tagged = any(piece.name == name and piece.code is not None for piece in self._pieces)
        if tagged and (track is None or track.state != "seen"):
            self._tracker.place(name, stance)
            if self._searches:
                self._searches.pieces.forget(name)

    def update(self, frame: Frame) -> Tracked:
        # A clock of our own, because a new source, or a video played again, starts from 0.
        step = frame.seconds - self._last_seconds
        self._now, self._last_seconds = self._now + (step if step >= 0 else 0.1), frame.seconds
        before = {name for name, track in self._tracker.tracks.items() if track.state != "missing"}
        moves = self._read_photo(frame) if frame.still else self._read_video(frame.image)
        tracks = self._tracker.tracks
        return Tracked(
            self.pose.camera if self.pose else None,
            tuple(tracks[piece.name] for piece in self._pieces if piece.name in tracks),
            self._dice.dice,
            tuple(moves),
            self._strangers,
            self._trouble,
            tuple(name for name, track in tracks.items() if track.state == "missing" and name in before),
        )

    def _read_video(self, image: Image) -> list[Move]:
        if self._mount and self._mount.pose.camera.size != image.shape[1::-1]:
            self.forget_pose()
        mount = self._mount
        lost = mount is not None and mount.lost_for(self._now) > _LOST_SECONDS
        if mount is None or (lost and not mount.awaits_focus):
            self._seek(image)
        if mount is None or mount is not self._mount:
            # Finding the pose is enough work for one frame.
            self._show(image, self._mount.pose if self._mount else None)
            return self._hold()
        if lost:
            self._trouble = _LOST
        if self._searches and not self._searches.is_due(self._now):
            return []
        picture = self._show(image, mount.pose)
        recovering = mount.lost_for(self._now) > 0
        if not mount.holds(picture, self._now):
            return self._hold()
        self.pose, self._trouble = mount.pose, None
        return [] if recovering else self._look(picture, mount.pose.camera)

    def _look(self, picture: Image, camera: Camera) -> list[Move]:
        if self._reader is None or self._reader.camera is not camera:
            self._reader = Reader(camera, self._board, self._pieces, self._source)
        if self._searches is None:
            self._searches = Searches(self._reader, self._tracker, self._dice, picture, self._now)
            return []
        self._searches.use(self._reader, picture)
        moves = self._searches.update(picture, self._now)
        self._strangers = tuple(self._searches.strangers.values())
        return moves

    def _seek(self, image: Image) -> None:
        if self._now - self._sought < _SEEK_SECONDS:
            return
        self._sought = self._now
        if pose := self._locate(image, self._lens):
            self._mount = Mount(pose, self._board)
            self._tracker.expect_another_pose()

    def _locate(self, image: Image, lens: Lens | None) -> Pose | None:
        given, self._given, self._trouble = self._given, None, None
        if given and given.size == image.shape[1::-1]:
            return Pose(given, (), False, 0.0)
        try:
            return find_camera(image, self._board.table, lens, self._camera_height)
        except BadInput as error:
            self._trouble = str(error)
            return None

    def _show(self, image: Image, pose: Pose | None) -> Image:
        self.picture = np.asarray(cv2.flip(image, 1), np.uint8) if pose and pose.mirrored else image
        self.pose = pose
        return self.picture

    def _hold(self) -> list[Move]:
        self._tracker.update(self._now, Evidence(covered=set(self._tracker.tracks)))
        if self._searches:
            self._searches.pieces.recheck_all()
        return []

    def _read_photo(self, frame: Frame) -> list[Move]:
        """With a pose of its own. That of a running camera is left as it is."""
        # A photo is shown again when the roster changes, and tapped corners still hold for it.
        again = (
            frame.image is self.picture and self.pose is not None and not self.pose.cards and not self._given
        )
        pose = self.pose if again else self._locate(frame.image, frame.lens or self._lens)
        picture = self._show(frame.image, pose)
        if pose is None:
            return self._hold()
        seen = scan(picture, self._board, self._pieces, camera=pose.camera)
        roster = {piece.name: piece for piece in self._pieces}
        standing = [(roster[reading.name], reading.stance) for reading in seen.pieces]
        evidence = Evidence([replace(reading, source=self._source) for reading in seen.pieces], final=True)
        for name in self._tracker.tracks.keys() - {reading.name for reading in seen.pieces}:
            piece, stance = roster[name], self._tracker.tracks[name].stance
            hidden = is_out_of_sight(self._board, pose.camera, piece, stance)
            (evidence.covered if hidden or is_stood_on(piece, stance, standing) else evidence.empty).add(name)
        self._dice.accept(seen.dice)
        self._strangers = seen.strangers
        self._tracker.expect_another_pose()
        moves = self._tracker.update(self._now, evidence)
        # The next reading is by another pose again, whether a photo's or the running camera's.
        self._tracker.expect_another_pose()
        return moves
