"""From places that may hold a tag to codes that are surely there."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.board.table import DICTIONARIES
from tableumpire.calibration.aruco import cells_across
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.sampling import Pixels, Singles, grey, sample
from tableumpire.vision.spots import (
    FULL_MARGIN,
    NONE_FITTED,
    Fitted,
    Spots,
    apart,
    lies_on,
    points_in,
    sides_of,
    true_sides,
    turned,
)
from tableumpire.vision.tags.codes import Decoded, decode, nearest_codes, patterns_of
from tableumpire.vision.tags.ghosts import Judge, Mask, Picture, on_paper
from tableumpire.vision.tags.overlay import grid_of
from tableumpire.vision.tags.patches import Guess, Patches, fit_patches, guess_at

Codes = NDArray[np.intp]

# Before looking, and against a piece's own tag: each code not in the roster, and a second copy of one.
_STRANGER, _SPARE_COPY = 1 / 30, 1 / 300
# Natural logarithms of the odds on a code. A wrong stranger moves no piece, so it needs less.
_SURE_OF_PIECE, _SURE_OF_STRANGER = 3.5, 3.0
# More is asked of a part-covered code that is nearly all black: so is a dark figure in a pale helmet.
_LIKE_A_HELMET = 3.5
# The share of a patch that must look like a tag. One that is 60% in view has 0.6.
_WORTH_READING = 0.45
_SHAKEN_OFF = 0.6
# The clarity asked of a tag that is known to have been there: two thirds of what a new one needs.
_STILL_THERE = 0.55
# A first reading this unclear, and with no likely code, never becomes a tag.
_HOPELESS = 0.45
# Where no cell is further than this from its code's colour, there is nothing to weigh.
_SPOTLESS = 0.3
# And within this, every cell is at least of the right colour.
_WHOLE = 0.45
# Where a fit starts from, for a tag that has lost most of its margin.
_THIN_MARGIN = FULL_MARGIN / 5
# A fit whose last move was more of a cell than this has not found its place.
_SETTLED = 0.08
# A fit that has to change its size by more than this logarithm has found something else.
_MOST_GROWTH = 0.17


class _Start(NamedTuple):
    codes: Codes
    turns: Codes
    guess: Guess


class _Attempt(NamedTuple):
    patches: Patches
    codes: Codes
    are_tags: Mask
    sure: Mask


class TagReader:
    def __init__(self, dictionary: str, roster: Collection[int]) -> None:
        self._dictionary = dictionary
        self._grid = grid_of(cells_across(dictionary))
        self._judge = Judge()
        self._expected = np.full(DICTIONARIES[dictionary], np.log(_STRANGER))
        self._expected[list(roster)] = 0

    def read(self, picture: Picture, spots: Spots, trimmed: Mask) -> Fitted:
        """The tags at some of these spots, the clearest first. There is at least one spot."""
        start = self._start(picture, spots, trimmed)
        if not len(start.codes):
            return NONE_FITTED
        first = self._attempt(picture, start, self._expected)
        codes, found = first.codes[first.sure], first.patches[first.sure]
        doubtful = first.are_tags & ~lies_on(first.patches.spots, found.spots).any(1)
        if doubtful.any():
            # A code that is plainly somewhere else is no rival for a tag that is partly covered.
            expected = self._expected.copy()
            expected[codes] = np.log(_SPARE_COPY)
            again = self._likeliest(picture, first.patches[doubtful], expected)
            if len(again.codes):
                second = self._attempt(picture, again, expected)
                codes = np.concatenate([codes, second.codes[second.sure]])
                found += second.patches[second.sure]
        # Part of a large tag can pass for a small one, and two layers can find the same.
        order = np.argsort(-found.match, kind="stable")
        order = order[apart(found.spots[order])]
        return _fitted(codes[order], found[order])

    def confirm(
        self, image: Pixels, camera: Camera, codes: Codes, spots: Spots, margins: Floats
    ) -> tuple[Mask, Fitted]:
        """Whether each code is still at its spot. It was known to be, so it need only be the likeliest."""
        patterns = patterns_of(self._dictionary)[codes]
        patches = self._fit(image, camera, guess_at(spots, margins, self._judge.blur_px), patterns, 1)
        read = self._check(image, camera, patches, codes, patterns, self._expected)
        there = _agrees(read, codes) & (read.clarity >= _STILL_THERE) & (patches.unsettled < _SETTLED)
        return there, _fitted(codes, patches)

    def likest(
        self, picture: Picture, spots: Spots, trimmed: Mask, wanted: Codes
    ) -> tuple[Codes, Spots, Mask]:
        """Spots that are something like one of these codes, the clearest first; and which are on paper."""
        rough = self._roughly(picture, spots, trimmed)
        if not rough:
            return wanted[:0], rough.spots, rough.trimmed
        expected = np.full(len(self._expected), -1e3)
        expected[wanted] = 0
        read = self._decode(picture.colour, picture.camera, rough, expected)
        order = np.argsort(-read.clarity)[: np.count_nonzero(read.clarity >= _HOPELESS)]
        return read.codes[order], rough.spots[order], on_paper(picture, rough.spots)[0][order]

    def _roughly(self, picture: Picture, spots: Spots, trimmed: Mask) -> Patches:
        """Fitted before their codes are known."""
        # Spots are proposed to within a share of the side, which is more of a cell in a finer code.
        rounds = 1 if cells_across(self._dictionary) <= 6 else 2
        guess = self._guess_at(spots, trimmed)
        rough = fit_patches(picture.quick, picture.camera, self._grid, guess, rounds)
        growth = np.log(true_sides(picture.camera, rough.spots) / true_sides(picture.camera, spots))
        return rough[(rough.match >= _WORTH_READING) & (np.abs(growth) < _MOST_GROWTH)]

    def _guess_at(self, spots: Spots, trimmed: Mask) -> Guess:
        return guess_at(spots, np.where(trimmed, _THIN_MARGIN, FULL_MARGIN), self._judge.blur_px)

    def _start(self, picture: Picture, spots: Spots, trimmed: Mask) -> _Start:
        """A likely code for each spot that has one. Most tags show theirs with no fitting."""
        codes, turns, plain = self._at_a_glance(picture, spots)
        # What is plainly a tag needs no second outline. But a corner of a larger tag can look plain too.
        within = lies_on(spots, spots) & plain & (sides_of(spots)[:, None] < 1.15 * sides_of(spots))
        plain &= ~np.tril(within & (trimmed == trimmed[:, None]), -1).any(1)
        start = _Start(codes[plain], turns[plain], self._guess_at(spots[plain], trimmed[plain]))
        unclear = ~within.any(1)
        if not unclear.any() or not (rough := self._roughly(picture, spots[unclear], trimmed[unclear])):
            return start
        more = self._likeliest(picture, rough, self._expected)
        guess = Guess._make(map(np.concatenate, zip(start.guess, more.guess, strict=True)))
        return _Start(np.append(start.codes, more.codes), np.append(start.turns, more.turns), guess)

    def _at_a_glance(self, picture: Picture, spots: Spots) -> tuple[Codes, Codes, Mask]:
        """The code and turn that the cells' middles suggest, and whether they do so plainly."""
        levels = grey(self._middles(picture.quick, picture.camera, spots)).astype(np.float32)
        levels = levels.reshape(len(spots), *self._grid.blank.shape)
        inside = levels[:, 1:-1, 1:-1].reshape(len(spots), -1)
        black, white = inside.min(1)[:, None, None], inside.max(1)[:, None, None]
        cells = (levels - black) / (white - black + 1)
        codes, turns, strays = nearest_codes(self._dictionary, cells)
        return codes, turns, np.maximum(strays, cells[:, self._grid.blank == 0].max(1)) < _WHOLE

    def _likeliest(self, picture: Picture, rough: Patches, expected: Floats) -> _Start:
        """The code and turn of each patch that has any hope of being a tag."""
        codes, turns, odds, clarity = self._decode(picture.colour, picture.camera, rough, expected)
        hopeful = (clarity >= _HOPELESS) | (odds > 0)
        return _Start(codes[hopeful], turns[hopeful], rough[hopeful].guess)

    def _attempt(self, picture: Picture, start: _Start, expected: Floats) -> _Attempt:
        """Fits each spot to its code, and reads it again now that it is squarely in place."""
        codes, turns, guess = start
        upright = guess._replace(spots=turned(guess.spots, turns))
        patterns = patterns_of(self._dictionary)[codes]
        patches = self._fit(picture.quick, picture.camera, upright, patterns, 2)
        read = self._check(picture.colour, picture.camera, patches, codes, patterns, expected)
        simple = patterns[:, 2:-2, 2:-2].mean((1, 2)) <= 0.25
        are_tags = self._judge.are_tags(picture, patches, read.clarity, simple)
        needed = np.where(self._expected[codes] == 0, _SURE_OF_PIECE, _SURE_OF_STRANGER)
        needed += _LIKE_A_HELMET * (simple & (patches.match < 0.8))
        return _Attempt(patches, codes, are_tags, are_tags & _agrees(read, codes) & (read.odds >= needed))

    def _fit(self, image: Pixels, camera: Camera, guess: Guess, patterns: Singles, rounds: int) -> Patches:
        """Most settle in so many rounds. Those that look like their tag and have not are given more."""
        patches = fit_patches(image, camera, self._grid, guess, rounds, patterns)
        # A poor match may be a fit that is still shaking off what covers the tag, however slowly it moves.
        moving = (patches.unsettled > _SETTLED / 2) | (patches.match < _SHAKEN_OFF)
        moving &= patches.match >= _WORTH_READING
        if moving.any():
            again = fit_patches(
                image, camera, self._grid, patches[moving].guess, 5 - rounds, patterns[moving]
            )
            patches = patches.replaced(moving, again)
        return patches

    def _check(
        self,
        image: Pixels,
        camera: Camera,
        patches: Patches,
        codes: Codes,
        patterns: Singles,
        expected: Floats,
    ) -> Decoded:
        """Decodes only the patches that are neither plainly their code nor plainly no tag."""
        strays = np.abs(patches.cells - patterns)
        inside = strays[:, 1:-1, 1:-1].max((1, 2))
        worst = np.where(patches.trimmed, inside, strays.max((1, 2)))
        spotless = (worst < _SPOTLESS) & (patches.match > np.where(patches.trimmed, 0.9, 0.98))
        read = Decoded(
            codes.copy(), np.zeros_like(codes), np.where(spotless, np.inf, 0), np.where(spotless, 2.0, 0)
        )
        unsure = ~spotless & (patches.match >= _WORTH_READING)
        if unsure.any():
            for column, values in zip(
                read, self._decode(image, camera, patches[unsure], expected), strict=True
            ):
                column[unsure] = values
        # A margin that is all shadows and nicks does not outweigh a code that is whole.
        read.clarity[inside < _WHOLE] = np.maximum(read.clarity[inside < _WHOLE], 1)
        return read

    def _decode(self, image: Pixels, camera: Camera, patches: Patches, expected: Floats) -> Decoded:
        colours = self._middles(image, camera, patches.spots)
        return decode(self._dictionary, patches.cells, colours.astype(np.float32), patches.margin, expected)

    def _middles(self, image: Pixels, camera: Camera, spots: Spots) -> Pixels:
        """The picture at the middle of each cell, row by row."""
        return sample(image, camera.pixel_from_table(points_in(spots, self._grid.centres)))


def _fitted(codes: Codes, patches: Patches) -> Fitted:
    return Fitted(codes.astype(object), patches.spots, patches.covariance, patches.margin, patches.match)


def _agrees(read: Decoded, codes: Codes) -> Mask:
    return np.asarray((read.codes == codes) & (read.turns == 0))
