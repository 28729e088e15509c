"""Finding the pieces by their tags, given the camera, the terrain and the roster."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tableumpire.board.ground import Board, Floats
from tableumpire.board.pieces import Piece
from tableumpire.board.table import RESERVED_IDS
from tableumpire.calibration.camera import Camera
from tableumpire.vision.qr import find_qr_pieces
from tableumpire.vision.readings import Image, Reading, Stranger
from tableumpire.vision.tags.ghosts import parts_of_cards, picture_of
from tableumpire.vision.tags.layers import Box, Layer, layers_for
from tableumpire.vision.tags.patches import Patches
from tableumpire.vision.tags.reader import TagReader
from tableumpire.vision.tags.spots import SIDE, spot_of, tag_corners
from tableumpire.vision.tags.standing import Stood, stand

# A tag whose size is further than this logarithm from its piece's is not that piece's.
_WRONG_SIZE = 0.14
# So many tags say more about how the tabs were printed than the anchor cards do.
_ENOUGH_FOR_SCALE = 5
# With no tags in the roster, those of the usual size are still listed.
_ANYONE = Piece(name="anyone", side="any")


class Found(NamedTuple):
    pieces: tuple[Reading, ...]
    strangers: tuple[Stranger, ...]
    copies: tuple[Reading, ...] = ()  # further readings of tags that are on the table twice


class Match(NamedTuple):
    """A piece measured again. Unless it was `seen`, the reading is the one that was given."""

    reading: Reading
    match: float  # the share of the tag that looks as it should
    seen: bool


class TagFinder:
    """Built once for a camera pose, and used for every frame."""

    def __init__(self, camera: Camera, board: Board, pieces: Iterable[Piece]) -> None:
        self.camera, self.board = camera, board
        tagged = [piece for piece in pieces if piece.code is not None]
        self._by_code = {piece.aruco: piece for piece in tagged if piece.aruco is not None}
        self._code_of = {piece.name: code for code, piece in self._by_code.items()}
        self._kinds = list(self._by_code.values()) if tagged else [_ANYONE]
        self._reader = TagReader(camera, board.table.dictionary, self._by_code)
        self._print_scale = camera.print_scale
        self._order = {piece.name: n for n, piece in enumerate(tagged)}
        self._qr_pieces = {piece.name: piece for piece in tagged if piece.qr is not None}

    @cached_property
    def _layers(self) -> list[Layer]:
        return layers_for(self.camera, self.board, self._kinds)

    def moved(self, camera: Camera) -> "TagFinder":
        """For the same table, after the camera has swayed or been knocked."""
        return TagFinder(camera, self.board, [*self._by_code.values(), *self._qr_pieces.values()])

    def find(self, image: Image, regions: Sequence[Box] | None = None) -> Found:
        """Every tag on the table, or those centred in the regions: left, top, right and bottom in pixels."""
        readings, strangers = map(list, self._find_aruco(image, regions))
        for region in [None] if regions is None else regions:
            more, unknown = find_qr_pieces(
                image, self.camera, self.board, [*self._qr_pieces.values()], region
            )
            readings += [each for each in more if not any(_same(each, other) for other in readings)]
            strangers += unknown
        readings.sort(key=lambda each: (self._order[each.name], math.hypot(*each.stance.point)))
        first = {each.name: each for each in reversed(readings)}
        return Found(
            tuple(each for each in readings if first[each.name] is each),
            tuple(strangers),
            tuple(each for each in readings if first[each.name] is not each),
        )

    def _find_aruco(self, image: Image, regions: Sequence[Box] | None) -> tuple[Sequence[Any], Sequence[Any]]:
        if not self._layers:
            return (), ()
        picture = picture_of(image, self.camera, self.board.table, whole=regions is None)
        boxes = [None] if regions is None else [self._on_table(region) for region in regions]
        proposed = [layer.propose(picture, box) for box in boxes for layer in self._layers]
        spots = np.concatenate([np.zeros((0, 4)), *proposed])
        if len(spots):
            spots = spots[~parts_of_cards(picture, self.camera, self.board.table, spots)]
        if not len(spots):
            return (), ()
        codes, patches = self._reader.read(picture, spots)
        ours = np.isin(codes, list(self._by_code))
        others = ~ours & (codes >= RESERVED_IDS)
        return (
            self._readings(codes[ours].tolist(), patches[ours]),
            self._strangers(codes[others].tolist(), patches[others]),
        )

    def measure(self, image: Image, readings: Sequence[Reading]) -> list[Match]:
        """Pieces again, each within about half a cell of where it was. The cost is mostly per call."""
        by_aruco = iter(self._measure_aruco(image, [each for each in readings if each.name in self._code_of]))
        return [
            next(by_aruco) if each.name in self._code_of else self._measure_qr(image, each)
            for each in readings
        ]

    def _measure_qr(self, image: Image, known: Reading) -> Match:
        corners = self.camera.pixel_from_table(tag_corners(self._qr_pieces[known.name], known.stance))
        middle, reach = corners.mean(0), np.ptp(corners, axis=0).max() / 4
        left, top, right, bottom = np.concatenate([middle - reach, middle + reach]).tolist()
        found, _ = find_qr_pieces(
            image, self.camera, self.board, [*self._qr_pieces.values()], (left, top, right, bottom)
        )
        stances = [each.stance for each in found if each.name == known.name]
        return Match(replace(known, stance=stances[0]), 1, True) if stances else Match(known, 0, False)

    def _measure_aruco(self, image: Image, readings: Sequence[Reading]) -> list[Match]:
        if not readings:
            return []
        codes = [self._code_of[reading.name] for reading in readings]
        pieces = [self._by_code[code] for code in codes]
        spots = [
            spot_of(self.camera, piece, reading.stance, self._print_scale)
            for piece, reading in zip(pieces, readings, strict=True)
        ]
        seen, patches = self._reader.confirm(image, np.array(spots), np.array(codes))
        stances = self._stand(pieces, patches).stances
        return [
            Match(replace(reading, stance=stance) if there else reading, float(match), bool(there))
            for reading, stance, match, there in zip(readings, stances, patches.match, seen, strict=True)
        ]

    def _on_table(self, region: Box) -> Box:
        left, top, right, bottom = region
        rim = [(x, y) for x in (left, (left + right) / 2, right) for y in (top, (top + bottom) / 2, bottom)]
        points = self.camera.table_from_pixel(rim)[:, :2]
        (x0, y0), (x1, y1) = points.min(0).tolist(), points.max(0).tolist()
        return x0, y0, x1, y1

    def _stand(self, pieces: list[Piece], patches: Patches) -> Stood:
        return stand(self.camera, self.board, pieces, patches.spots, patches.covariance, self._print_scale)

    def _readings(self, codes: list[int], patches: Patches) -> tuple[Reading, ...]:
        if not codes:
            return ()
        pieces = [self._by_code[code] for code in codes]
        stood = self._stand(pieces, patches)
        scale = float(np.median(stood.scales))
        if len(pieces) >= _ENOUGH_FOR_SCALE and abs(scale / self._print_scale - 1) > 0.005:
            self._print_scale = scale
            stood = self._stand(pieces, patches)
        sized = np.abs(np.log(stood.scales / self._print_scale)) < _WRONG_SIZE
        return tuple(
            Reading(piece.name, stance)
            for piece, stance, right_size in zip(pieces, stood.stances, sized, strict=True)
            if right_size and self.board.table.holds(*stance.point)
        )

    def _strangers(self, codes: list[int], patches: Patches) -> tuple[Stranger, ...]:
        """Each is taken to be mounted like the piece whose tag is nearest in size."""
        if not codes:
            return ()
        sides: Floats = patches.spots[:, SIDE, None] / [kind.tag_size for kind in self._kinds]
        alike = [self._kinds[index] for index in np.abs(np.log(sides)).argmin(1)]
        stances = self._stand(alike, patches).stances
        places = [tag_corners(*each).mean(0)[:2].tolist() for each in zip(alike, stances, strict=True)]
        strangers = sorted(zip(codes, places, strict=True))
        return tuple(Stranger(code, x, y) for code, (x, y) in strangers if self.board.table.holds(x, y))


def _same(one: Reading, other: Reading) -> bool:
    return one.name == other.name and one.stance.gap(other.stance) < 0.25
