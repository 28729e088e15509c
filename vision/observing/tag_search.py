"""Asking the tag finder on one source's behalf, for no more than a frame can afford."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from tableumpire.board.ground import Board, Floats
from tableumpire.board.pieces import Piece
from tableumpire.calibration.camera import Camera
from tableumpire.vision.readings import Image, Reading, Stranger
from tableumpire.vision.tags import TagFinder
from tableumpire.vision.window import Region

# How many ArUco tags may be measured on one frame, for each megapixel, and how many of them a QR code costs.
_TAGS_PER_MEGAPIXEL, _LEAST_TAGS, _QR_COST = 16, 32, 12


class TagSearch:
    """For one terrain and roster."""

    def __init__(self, camera: Camera, board: Board, pieces: Sequence[Piece], source: str) -> None:
        self.camera, self.board, self._source = camera, board, source
        self.roster = tuple(pieces)
        self.pieces = {piece.name: piece for piece in pieces}
        self._finder = TagFinder(camera, board, pieces)
        self._builds = {p.name: (p.tag_behind, p.tag_lift, p.elevation + p.height / 3) for p in pieces}

    def aim(self, camera: Camera) -> None:
        self.camera, self._finder = camera, self._finder.moved(camera)

    def centres(self, readings: Sequence[Reading]) -> Floats:
        """(2, n, 3) inches: the middles of the tags, and of the figures."""
        rows = np.array([each.stance[:4] + self._builds[each.name] for each in readings]).reshape(-1, 7)
        x, y, z, facing, behind, lift, chest = rows.T
        turn = np.radians(facing)
        tags = [x - behind * np.cos(turn), y - behind * np.sin(turn), z + lift]
        return np.array([tags, [x, y, z + chest]]).transpose(0, 2, 1)

    def search(self, image: Image, regions: Sequence[Region]) -> tuple[list[Reading], list[Stranger]]:
        found = self._finder.find(image, regions)
        readings = [replace(each, source=self._source) for each in found.pieces + found.copies]
        return readings, list(found.strangers)

    def affordable(self, known: list[Reading]) -> list[Reading]:
        """As many, from the first, as can be measured without making a frame slow."""
        budget = max(_LEAST_TAGS, _TAGS_PER_MEGAPIXEL * math.prod(self.camera.size) / 1e6)
        costs = accumulate(1 if self.pieces[each.name].qr is None else _QR_COST for each in known)
        return known[: sum(cost <= budget for cost in costs)]

    def measure(self, image: Image, known: Sequence[Reading]) -> list[Reading | None]:
        """Each piece again, if it is still about there."""
        matches = self._finder.measure(image, known)
        return [replace(each.reading, source=self._source) if each.seen else None for each in matches]
