"""Finding the pieces by their tags, of any kind, given the camera, the terrain and the roster."""

import copy
import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Board
from tableumpire.board.pieces import Piece
from tableumpire.calibration.camera import Camera
from tableumpire.vision.qr import QrSearch
from tableumpire.vision.readings import Image, Reading, Stranger
from tableumpire.vision.spots import FULL_MARGIN, Fitted, Spots, apart, joined, lies_on, true_sides
from tableumpire.vision.tags.aruco import ArucoSearch
from tableumpire.vision.tags.placing import Placer
from tableumpire.vision.tags.tabs import spots_of, tag_corners
from tableumpire.vision.window import Region

# A tag whose size is further than this logarithm from its piece's is not that piece's.
_WRONG_SIZE = 0.16
# With no tags in the roster, those of the usual size are still listed.
_ANYONE = Piece(name="anyone", side="any")


class Found(NamedTuple):
    pieces: tuple[Reading, ...]  # in the roster's order
    strangers: tuple[Stranger, ...]
    copies: tuple[Reading, ...] = ()  # further readings of tags that are on the table twice


class Match(NamedTuple):
    """A piece measured again. Unless it was `seen`, the reading is the one that was given."""

    reading: Reading
    match: float  # the share of the tag that looks as it should
    seen: bool


class NearMiss(NamedTuple):
    piece: Piece
    spot: Spots  # (3,)
    is_paper: bool


class TagFinder:
    """Built once for a table, and used for every frame."""

    def __init__(self, camera: Camera, board: Board, pieces: Iterable[Piece]) -> None:
        self.camera, self.board = camera, board
        self._by_code = {piece.code: piece for piece in pieces if piece.code is not None}
        self._by_name = {piece.name: piece for piece in self._by_code.values()}
        self._kinds = list(self._by_name.values()) or [_ANYONE]
        self._aruco = ArucoSearch(board, [piece for piece in self._kinds if piece.qr is None])
        self._qr = QrSearch(board, [piece for piece in self._kinds if piece.qr is not None])
        self._placer = Placer(board, camera.print_scale)

    def moved(self, camera: Camera) -> "TagFinder":
        """For a camera that has swayed or been knocked. It shares this one's maps, and all that it learns."""
        finder = copy.copy(self)
        finder.camera = camera
        return finder

    def find(self, image: Image, regions: Sequence[Region] | None = None) -> Found:
        """Every tag on the table, or those centred in the regions: left, top, right and bottom in pixels.

        Of two copies of a tag, the piece is given the one nearer the table's near left corner.
        """
        tags = joined([search.find(image, self.camera, regions) for search in (self._aruco, self._qr)])
        pieces, table = self._bearers(tags), self.board.table
        placed = self._placer.place(self.camera, pieces, tags)
        readings, strangers = [], []
        for code, piece, each in zip(tags.codes, pieces, placed, strict=True):
            if code in self._by_code:
                if self._is_its_size(each) and table.holds(*each.stance.point):
                    readings.append(each)
            # A QR code is never read by chance, whatever its size.
            elif isinstance(code, str) or self._is_its_size(each):
                x, y, _ = tag_corners(piece, each.stance, each.tab).mean(0).tolist()
                if table.holds(x, y):
                    strangers.append(Stranger(code, x, y))
        order = list(self._by_name)
        readings.sort(key=lambda each: (order.index(each.name), math.hypot(*each.stance.point)))
        first = {each.name: each for each in reversed(readings)}
        return Found(
            tuple(each for each in readings if first[each.name] is each),
            tuple(sorted(strangers, key=lambda each: (isinstance(each.code, str), each.code))),
            tuple(each for each in readings if first[each.name] is not each),
        )

    def measure(self, image: Image, readings: Sequence[Reading]) -> list[Match]:
        """Pieces again, each within about half a cell of where it was. The cost is mostly per call."""
        matches = [Match(reading, 0, False) for reading in readings]
        for search, is_qr in ((self._aruco, False), (self._qr, True)):
            rows = [
                n for n, each in enumerate(readings) if (self._by_name[each.name].qr is not None) == is_qr
            ]
            if not rows:
                continue
            known = [readings[n] for n in rows]
            pieces = [self._by_name[each.name] for each in known]
            codes = np.array([piece.code for piece in pieces], object)
            margins = np.array([each.tab.margin if each.tab else FULL_MARGIN for each in known])
            seen, tags = search.confirm(
                image, self.camera, codes, spots_of(self.camera, pieces, known), margins
            )
            heights = np.array([each.stance.z for each in known])
            again = iter(
                self._placer.place(self.camera, [*compress(pieces, seen)], tags.only(seen), heights[seen])
            )
            for n, there, match in zip(rows, seen.tolist(), tags.match.tolist(), strict=True):
                reading = replace(next(again), source=readings[n].source) if there else readings[n]
                matches[n] = Match(reading, match, there)
        return matches

    def near_misses(self, image: Image, names: Collection[str]) -> list[NearMiss]:
        """What is like a tag and cannot be read, each with the named piece whose tag it is most like."""
        misses = []
        for search, is_qr in ((self._aruco, False), (self._qr, True)):
            pieces = [self._by_name[name] for name in names]
            if wanted := [each.code for each in pieces if (each.qr is not None) == is_qr]:
                codes, spots, paper = search.likest(image, self.camera, np.array(wanted, object))
                read = search.find(image, self.camera, None).spots
                unread = ~lies_on(spots, read).any(1) & apart(spots)
                misses += [
                    NearMiss(self._by_code[codes[n]], spots[n], paper[n]) for n in np.flatnonzero(unread)
                ]
        return misses

    def _is_its_size(self, reading: Reading) -> bool:
        """One that is far too large is not explained by standing high in the air."""
        x, y, z = reading.stance[:3]
        if z > (most := _WRONG_SIZE * self.camera.position[2]):
            heights, _, exposed = self.board.surfaces_at(x, y)
            if z - heights[exposed].max() > most:
                return False
        return (
            reading.tab is not None
            and abs(math.log(reading.tab.scale / self.camera.print_scale)) < _WRONG_SIZE
        )

    def _bearers(self, tags: Fitted) -> list[Piece]:
        """A stranger is taken to be mounted like the piece whose tag is nearest in size."""
        ratios = true_sides(self.camera, tags.spots)[:, None] / [kind.tag_size for kind in self._kinds]
        alike = np.abs(np.log(ratios)).argmin(1)
        return [self._by_code.get(code, self._kinds[n]) for code, n in zip(tags.codes, alike, strict=True)]
