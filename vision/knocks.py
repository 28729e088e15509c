"""Terrain that has been knocked: each feature's top is matched against how it looked where the map has it."""

import math
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from tableumpire.board.ground import Board, Floats
from tableumpire.board.groups import extent_of, group_of, middle_of
from tableumpire.board.inputs.fields import Point
from tableumpire.board.terrain import SOLID, Terrain
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.sampling import Singles, grey, sample
from tableumpire.vision.readings import Image

# Inches: the furthest knock that is sought, the least that is told of, and the rim that shows a top's edges.
_FURTHEST, _LEAST, _RIM = 2.5, 0.25, 0.2
_LEVEL = 0.3  # tops that differ by fewer inches are one
_TURNS = range(-30, 31, 3)
_PER_INCH, _MOST_PIXELS = 10, 160
# Correlations. A hand on it lowers every match alike, so a knock must fit plainly better than rest.
_AT_REST, _ELSEWHERE, _BETTER = 0.9, 0.7, 0.15
# After this many looks that match nowhere, it is the first that was wrong, or the light has changed.
_RELEARN = 4


class Knock(NamedTuple):
    feature: Terrain
    by: Point  # of its middle
    degrees: float  # anticlockwise


class KnockWatch:
    """For looks a few seconds apart. A knock is told of once two looks running agree on it."""

    def __init__(self) -> None:
        self._tops: dict[tuple[Terrain, ...], _Top] = {}

    def look(self, image: Image, camera: Camera, board: Board) -> list[Knock]:
        # The top of a hill that slopes has no edge to know it by.
        solid = [f for f in board.terrain if f.kind in SOLID - {"smoke"} and f.height > 0 and not f.foot]
        groups = [
            tuple(group_of(each, solid)) for each in board.terrain if each in solid or each.kind == "ruin"
        ]
        carried = {part for group in groups for part in group[1:]}
        knocks = []
        for group in (each for each in groups if each[0] not in carried and each[-1] in solid):
            if group not in self._tops:
                self._tops[group] = _Top(group)
            if knock := self._tops[group].look(image, camera):
                knocks.append(knock)
        return knocks


class _Top:
    def __init__(self, group: tuple[Terrain, ...]) -> None:
        self.feature, self._misses = group[0], 0
        # A ruin is known by the highest of its walls.
        parts = group[1:] if self.feature.kind == "ruin" else group[:1]
        self._height = max(each.height for each in parts)
        shape = extent_of([each for each in parts if each.height > self._height - _LEVEL])
        self._was: Singles | None = None
        self._last: Knock | None = None
        self._told: Knock | None = None
        self._middle = np.array(middle_of(self.feature))
        self._radius = float(np.hypot(*(shapely.get_coordinates(shape) - self._middle).T).max()) + _RIM
        self._step = max(1 / _PER_INCH, 2 * self._radius / _MOST_PIXELS)
        self._half, self._margin = math.ceil(self._radius / self._step), math.ceil(_FURTHEST / self._step)
        x, y = np.moveaxis(self._grid(self._half), -1, 0)
        self._mask = shapely.intersects_xy(shape.buffer(_RIM), x, y).astype(np.float32)

    def look(self, image: Image, camera: Camera) -> Knock | None:
        if self._was is None or self._misses >= _RELEARN:
            self._was, self._misses = self._seen(image, camera, self._half), 0
            self._last = self._told = None
            return None
        now = self._seen(image, camera, self._half + self._margin)
        middle = now[self._margin : -self._margin, self._margin : -self._margin]
        at_rest, before, self._last = float(self._scores(middle, 0)[0, 0]), self._last, None
        if at_rest > _AT_REST:
            self._misses, self._told = 0, None
            return None
        score, knock = max((self._best(now, turn) for turn in _TURNS), key=lambda found: found[0])
        if score > _ELSEWHERE - _BETTER:
            score, knock = max(
                (self._best(now, knock.degrees + d) for d in (-1, 0, 1)), key=lambda found: found[0]
            )
        self._misses = 0 if score > _ELSEWHERE else self._misses + 1
        if self._misses:
            # A hand over it does not put it back.
            self._last = before
            return self._told
        if score > at_rest + _BETTER and self._apart(knock, Knock(self.feature, (0, 0), 0)) >= _LEAST:
            self._last = knock
        self._told = self._last if before and self._apart(knock, before) < _LEAST else None
        return self._told

    def _apart(self, one: Knock, other: Knock) -> float:
        """The most that any part of it differs."""
        return math.dist(one.by, other.by) + math.radians(abs(one.degrees - other.degrees)) * (
            self._radius - _RIM
        )

    def _grid(self, half: int) -> Floats:
        steps = np.arange(-half, half + 1) * self._step
        return np.asarray(np.stack(np.meshgrid(steps, steps), -1) + self._middle)

    def _seen(self, image: Image, camera: Camera, half: int) -> Singles:
        """From above, at the height of its top, less the broad changes of light and shade."""
        grid = self._grid(half)
        pixels = camera.pixel_from_table(np.dstack([grid, np.full(grid.shape[:2], self._height)]))
        logs = np.log(grey(sample(image, pixels)) + np.float32(16))
        return np.asarray(cv2.GaussianBlur(logs, (0, 0), 0.8) - cv2.GaussianBlur(logs, (0, 0), 4), np.float32)

    def _scores(self, now: Singles, degrees: float) -> Singles:
        assert self._was is not None
        # Rows run up the table, so its anticlockwise is OpenCV's clockwise.
        turn = cv2.getRotationMatrix2D((self._half, self._half), -degrees, 1)
        side = len(self._mask)
        was, mask = (cv2.warpAffine(each, turn, (side, side)) for each in (self._was, self._mask))
        scores = cv2.matchTemplate(now, was, cv2.TM_CCORR_NORMED, mask=mask.round())
        return np.asarray(np.nan_to_num(scores, posinf=0, neginf=0), np.float32)

    def _best(self, now: Singles, degrees: float) -> tuple[float, Knock]:
        _, score, _, place = cv2.minMaxLoc(self._scores(now, float(degrees)))
        dx, dy = ((np.array(place) - self._margin) * self._step).round(2).tolist()
        return score, Knock(self.feature, (dx, dy), float(degrees))
