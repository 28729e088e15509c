"""One observer joined to a tracker of its own, as the live loop uses them."""

from collections.abc import Sequence

from tableumpire.board.ground import Board
from tableumpire.board.pieces import Piece, Stance
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.lens import Lens
from tableumpire.vision.evidence import players_word
from tableumpire.vision.frames import Frame
from tableumpire.vision.observer import Observer
from tableumpire.vision.readings import Image
from tableumpire.vision.tracking.tracker import Tracker
from tableumpire.vision.tracks import Tracked


class Watcher:
    def __init__(
        self,
        board: Board,
        pieces: Sequence[Piece],
        lens: Lens | None = None,
        camera_height: float | None = None,
        source: str = "camera",
        camera: Camera | None = None,
    ) -> None:
        self._tracker, self._observer = Tracker(board, pieces), Observer(source, lens, camera_height, camera)
        self.change = self._tracker.change

    @property
    def picture(self) -> Image | None:
        return self._observer.picture

    def place(self, name: str, stance: Stance) -> None:
        self._tracker.weigh(players_word(name, stance))

    def update(self, frame: Frame) -> Tracked:
        observer = self._observer
        now = self._tracker.weigh(observer.observe(frame, self._tracker.beliefs))
        camera = observer.pose.camera if observer.pose else None
        return Tracked(camera, now.pieces, now.dice, now.moves, now.strangers, observer.trouble)
