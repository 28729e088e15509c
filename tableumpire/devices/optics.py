"""What the players have said of a camera."""

from dataclasses import dataclass, replace

from tableumpire.board.table import Table
from tableumpire.calibration.anchors import anchors_in_view
from tableumpire.calibration.card_layout import are_enough
from tableumpire.calibration.lens import Lens
from tableumpire.calibration.rig_file import Corners, StoredDevice
from tableumpire.vision.frames import Frame


@dataclass(frozen=True, eq=False)
class Optics:
    """With `corners` there are no anchor cards to look for."""

    lens: Lens | None = None
    camera_height: float | None = None
    corners: Corners | None = None
    recalled: bool = False  # the corners are an earlier day's

    def recalling(self, stored: StoredDevice) -> "Optics":
        """With what the rig file knows. A height given for this run stands."""
        height = self.camera_height or stored.height
        return replace(self, camera_height=height, corners=stored.corners, recalled=bool(stored.corners))

    def for_another_photo(self) -> "Optics":
        """A hand never holds a phone in the same place twice."""
        return replace(self, corners=None, recalled=False) if self.corners else self

    def corners_in(self, frame: Frame, table: Table) -> Corners | None:
        """Those tapped, if it was on such a picture of such a table. Today's cards overrule old corners."""
        corners = self.corners
        if not corners or (corners.size, corners.table) != (frame.size, (table.width, table.depth)):
            return None
        cards = anchors_in_view(frame.image, table.dictionary) if self.recalled else []
        return None if cards and are_enough([card.code for card in cards], table) else corners
