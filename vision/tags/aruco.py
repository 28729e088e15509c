"""ArUco and AprilTag tags on a table: proposed in views from above, then fitted and read in the picture."""

from collections.abc import Sequence

import numpy as np

from tableumpire.board.ground import Board, Bools, Floats
from tableumpire.board.pieces import Piece
from tableumpire.board.table import RESERVED_IDS
from tableumpire.calibration.camera import Camera
from tableumpire.vision.readings import Image
from tableumpire.vision.spots import NONE_FITTED, Codes, Fitted, Spots, seen_by
from tableumpire.vision.tags.ghosts import Picture, parts_of_cards, picture_of
from tableumpire.vision.tags.layers import Box, Layer, layers_for
from tableumpire.vision.tags.reader import TagReader
from tableumpire.vision.window import Region

# The views are drawn afresh once the camera sees the table this many inches from where it did.
_STALE_INCHES = 0.25


class ArucoSearch:
    def __init__(self, board: Board, pieces: Sequence[Piece]) -> None:
        self._board, self._pieces = board, pieces
        roster = [piece.aruco for piece in pieces if piece.aruco is not None]
        self._reader = TagReader(board.table.dictionary, roster)
        self._mapped: tuple[Camera, list[Layer]] | None = None

    def find(self, image: Image, camera: Camera, regions: Sequence[Region] | None) -> Fitted:
        proposed = self._propose(image, camera, regions)
        if proposed is None:
            return NONE_FITTED
        tags = self._reader.read(*proposed)
        return tags.only(tags.codes >= RESERVED_IDS)

    def likest(self, image: Image, camera: Camera, wanted: Codes) -> tuple[Codes, Spots, Bools]:
        """All that is something like a tag, the clearest first: its likest code, and whether it is paper."""
        proposed = self._propose(image, camera, None)
        if proposed is None:
            return NONE_FITTED.codes, NONE_FITTED.spots, np.zeros(0, bool)
        codes, spots, paper = self._reader.likest(*proposed, wanted.astype(np.intp))
        return codes.astype(object), spots, paper

    def confirm(
        self, image: Image, camera: Camera, codes: Codes, spots: Spots, margins: Floats
    ) -> tuple[Bools, Fitted]:
        """Whether each code is still at its spot."""
        return self._reader.confirm(image, camera, codes.astype(np.intp), spots, margins)

    def _propose(
        self, image: Image, camera: Camera, regions: Sequence[Region] | None
    ) -> tuple[Picture, Spots, Bools] | None:
        mapper, layers = self._layers(camera)
        if not layers or (regions is not None and not len(regions)):
            return None
        picture = picture_of(image, camera, self._board.table, whole=regions is None)
        boxes = [None] if regions is None else [_on_table(mapper, region) for region in regions]
        proposed = [layer.propose(picture, box) for box in boxes for layer in layers]
        spots, trimmed = map(np.concatenate, zip(*proposed, strict=True))
        if not len(spots):
            return None
        spots = spots if mapper is camera else seen_by(camera, mapper, spots)
        others = ~parts_of_cards(picture, self._board.table, spots)
        return (picture, spots[others], trimmed[others]) if others.any() else None

    def _layers(self, camera: Camera) -> tuple[Camera, list[Layer]]:
        """With the camera that they were drawn for."""
        if self._mapped is None or self._is_stale(self._mapped[0], camera):
            self._mapped = camera, layers_for(camera, self._board, self._pieces)
        return self._mapped

    def _is_stale(self, mapper: Camera, camera: Camera) -> bool:
        if mapper is camera:
            return False
        table = self._board.table
        corners = np.array([(x, y, 0) for x in (0, table.width) for y in (0, table.depth)], float)
        moved = mapper.table_from_pixel(camera.pixel_from_table(corners)) - corners
        return mapper.size != camera.size or not np.abs(moved).max() < _STALE_INCHES


def _on_table(camera: Camera, region: Region) -> Box:
    left, top, right, bottom = region
    rim = [(x, y) for x in (left, (left + right) / 2, right) for y in (top, (top + bottom) / 2, bottom)]
    points = camera.table_from_pixel(rim)[:, :2]
    (x0, y0), (x1, y1) = points.min(0).tolist(), points.max(0).tolist()
    return x0, y0, x1, y1
