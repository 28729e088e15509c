"""Finding the pieces' tags, given the camera, the terrain and the roster."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from board.ground import Board, Floats
from board.pieces import Piece
from board.table import DICTIONARIES, RESERVED_IDS
from calibration.aruco import cells_across
from calibration.camera import Camera
from calibration.sampling import grey
from vision.readings import Image, Reading, Stranger
from vision.tags.codes import Decoded, decode, patterns_of
from vision.tags.layers import layers_for
from vision.tags.patches import Patches, cell_colours, fit_patches, grid_of
from vision.tags.proposals import Box, Layer
from vision.tags.spots import BEARING, SIDE, spot_of
from vision.tags.standing import stand

# Before looking, each code that is not in the roster is this likely, against each that is.
_STRANGER = 1 / 30
# Natural logarithms of odds: on a tag being there, and on its code.
_WORTH_A_FIT = 5.0
_SURELY_A_TAG = 12.0
_SURE_OF_CODE = 4.5
_LEAST_MATCH = 0.5
# A tag that looks this much too large or too small for its piece is not that piece's.
_WRONG_SIZE = 1.2


class Found(NamedTuple):
    pieces: tuple[Reading, ...]
    strangers: tuple[Stranger, ...]


class Match(NamedTuple):
    """A piece measured again. Unless it was `seen`, the reading is the one that was given."""

    reading: Reading
    match: float  # the share of the tag that looks as it should
    seen: bool


class TagFinder:
    """Built once for a camera pose, and used for every frame."""

    def __init__(self, camera: Camera, board: Board, pieces: Iterable[Piece]) -> None:
        self.camera, self.board = camera, board
        self._roster = list(pieces)
        self._by_code = {piece.aruco: piece for piece in self._roster if piece.aruco is not None}
        self._code_of = {piece.name: code for code, piece in self._by_code.items()}
        self._dictionary = board.table.dictionary
        self._grid = grid_of(cells_across(self._dictionary))
        self._expected = np.full(DICTIONARIES[self._dictionary], np.log(_STRANGER))
        self._expected[list(self._by_code)] = 0
        # Tabs usually come off the printer that made the cards. The tags themselves correct this.
        self._print_scale = camera.print_scale

    @cached_property
    def _layers(self) -> list[Layer]:
        return layers_for(self.camera, self.board, self._roster)

    def find(self, image: Image, regions: Sequence[Box] | None = None) -> Found:
        """Every tag on the table, or those centred in the regions: left, top, right and bottom in pixels."""
        spots = self._propose(image, regions)
        if not len(spots):
            return Found((), ())
        patches = fit_patches(image, self.camera, self._grid, spots, rounds=1)
        patches = patches[patches.match >= 0.3]
        if len(patches.spots):
            patches = fit_patches(image, self.camera, self._grid, patches.spots, 2, blur_px=patches.blur_px)
            guesses = self._decode(image, patches)
            worthy = guesses.tag_odds >= _WORTH_A_FIT
        if not len(patches.spots) or not worthy.any():
            return Found((), ())
        spots = patches.spots + np.outer(guesses.turns, np.eye(4)[BEARING]) * np.pi / 2
        codes = guesses.codes[worthy]
        patterns = patterns_of(self._dictionary)[codes]
        patches = fit_patches(
            image, self.camera, self._grid, spots[worthy], 3, patterns, patches.blur_px[worthy]
        )
        read = self._decode(image, patches)
        self.debug = patches, read, codes
        sure = (read.codes == codes) & (read.turns == 0) & (read.odds >= _SURE_OF_CODE)
        sure &= (read.tag_odds >= _SURELY_A_TAG) & (patches.match >= _LEAST_MATCH) & (codes >= RESERVED_IDS)
        best_first = np.flatnonzero(sure)[np.argsort(-read.tag_odds[sure])]
        kept = best_first[_apart(patches.spots[best_first], 0.7)]
        return self._found(codes[kept].tolist(), patches[kept])

    def measure(self, image: Image, readings: Sequence[Reading]) -> list[Match]:
        """Pieces again, each within about half a cell of where it was. The cost is mostly per call."""
        if not readings:
            return []
        codes = np.array([self._code_of[reading.name] for reading in readings])
        pieces = [self._by_code[code] for code in codes]
        spots = np.array(
            [
                spot_of(self.camera, p, r.stance, self._print_scale)
                for p, r in zip(pieces, readings, strict=True)
            ]
        )
        patches = fit_patches(image, self.camera, self._grid, spots, 3, patterns_of(self._dictionary)[codes])
        read = self._decode(image, patches)
        # It was known to be here, so it need only be the likeliest code.
        seen = (
            (read.codes == codes)
            & (read.turns == 0)
            & (read.tag_odds >= _SURELY_A_TAG)
            & (patches.match >= _LEAST_MATCH)
        )
        stood = stand(self.camera, self.board, pieces, patches.spots, patches.covariance, self._print_scale)
        return [
            Match(replace(reading, stance=stance) if ok else reading, match, ok)
            for reading, stance, match, ok in zip(
                readings, stood.stances, patches.match.tolist(), seen.tolist(), strict=True
            )
        ]

    def _propose(self, image: Image, regions: Sequence[Box] | None) -> Floats:
        if regions is None:
            whole = grey(image)
            found = [layer.propose(whole) for layer in self._layers]
        else:
            found = [
                layer.propose(image, box) for box in map(self._on_table, regions) for layer in self._layers
            ]
        return np.concatenate([np.zeros((0, 4)), *found])

    def _on_table(self, region: Box) -> Box:
        left, top, right, bottom = region
        rim = [(x, y) for x in (left, (left + right) / 2, right) for y in (top, (top + bottom) / 2, bottom)]
        points = self.camera.table_from_pixel(rim)[:, :2]
        (x0, y0), (x1, y1) = points.min(0).tolist(), points.max(0).tolist()
        return x0, y0, x1, y1

    def _decode(self, image: Image, patches: Patches) -> Decoded:
        colours = cell_colours(image, self.camera, self._grid, patches.spots)
        return decode(self._dictionary, patches.cells, colours, self._expected)

    def _found(self, codes: list[int], patches: Patches) -> Found:
        """The tags come clearest first, so a spare copy of one does not displace it."""
        known = np.array([code in self._by_code for code in codes], bool)
        readings: dict[str, Reading] = {}
        if known.any():
            pieces, theirs = [self._by_code[code] for code in codes if code in self._by_code], patches[known]
            stood = stand(self.camera, self.board, pieces, theirs.spots, theirs.covariance, self._print_scale)
            if len(pieces) >= 5 and abs(np.median(stood.scales) / self._print_scale - 1) > 0.005:
                self._print_scale = float(np.median(stood.scales))
                stood = stand(
                    self.camera, self.board, pieces, theirs.spots, theirs.covariance, self._print_scale
                )
            for piece, stance, scale in zip(pieces, stood.stances, stood.scales, strict=True):
                if self.board.table.holds(stance.x, stance.y) and 1 / _WRONG_SIZE < scale < _WRONG_SIZE:
                    readings.setdefault(piece.name, Reading(piece.name, stance))
        strangers = [
            Stranger(code, x, y)
            for code, (x, y) in zip(codes, patches.spots[:, :2].tolist(), strict=True)
            if code not in self._by_code and self.board.table.holds(x, y)
        ]
        in_order = tuple(readings[piece.name] for piece in self._roster if piece.name in readings)
        return Found(in_order, tuple(sorted(strangers, key=lambda stranger: stranger.code)))


def _apart(spots: Floats, sides: float) -> np.ndarray:
    """True for each spot that is more than so many sides from all before it."""
    gaps = np.linalg.norm(spots[:, None, :2] - spots[:, :2], axis=-1)
    return ~np.tril(gaps < sides * spots[:, SIDE], -1).any(1)
