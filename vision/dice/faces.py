"""Where the top faces of dice may lie in a picture, and how the networks are shown them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.vision.dice.network import Tensor
from tableumpire.vision.readings import Image


class Crop(NamedTuple):
    """A square crop: its pixels across, and the die sides that they span."""

    pixels: int
    sides: float


WIDE = Crop(24, 2.7)
CLOSE = Crop(32, 2.0)
# The aligner's and the reader's outputs. New ones go last, so that training can go on from older weights.
KIND = [0, 1, 2, 14]  # nothing, a red die, a green die, a die of another colour
VALUE = [3, 4, 5, 6, 7, 8, 15, 16]  # one to six, then these two
EMBLEM, COCKED = 7, 8
INPUTS, OUTPUTS = 9, 17
POSE = slice(9, 14)  # the shift in sides; the log of the size; cosine and sine of four times the turn


@dataclass(frozen=True)
class Faces:
    centres: Floats  # (n, 2) pixels
    axes: Floats  # (n, 2, 2): each column is one side of the face, in pixels
    leans: Floats  # (n, 2): where the die's foot appears, in sides from the face; 0 if unknown

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, which: NDArray[np.bool_ | np.intp]) -> "Faces":
        return Faces(self.centres[which], self.axes[which], self.leans[which])

    def __add__(self, other: "Faces") -> "Faces":
        pairs = (self.centres, other.centres), (self.axes, other.axes), (self.leans, other.leans)
        return Faces(*map(np.concatenate, pairs))

    def turned(self, radians: NDArray[np.floating]) -> "Faces":
        turn = rotations(radians)
        return Faces(self.centres, self.axes @ turn, np.einsum("nji,nj->ni", turn, self.leans))

    def mirrored(self) -> "Faces":
        return Faces(self.centres, self.axes * [-1, 1], self.leans * [-1, 1])

    def other_starts(self) -> tuple["Faces", NDArray[np.intp]]:
        """Smaller, and further from the side that shows, with the index of the face that each came from.

        A side as well lit as the top draws the networks towards it. With no lean known, it may be any side.
        """
        known = np.asarray(self.leans.any(1))
        whose = np.repeat(np.arange(len(self)), np.where(known, 1, 4))
        some = self[whose]
        steepness = np.linalg.norm(some.leans, axis=1, keepdims=True)
        # Seen from low down, the middle of a die's outline is far from the middle of its top.
        ways = some.leans / np.maximum(steepness, 0.2) * np.maximum(1, 4 * (steepness - 0.35))
        ways[~known[whose]] = np.tile(
            [(0.7, 0), (0, 0.7), (-0.7, 0), (0, -0.7)], (int(np.count_nonzero(~known)), 1)
        )
        return Faces(
            some.centres - 0.22 * np.einsum("nij,nj->ni", some.axes, ways), 0.88 * some.axes, some.leans
        ), whose

    def corrected(self, poses: Tensor) -> "Faces":
        centres = self.centres + np.einsum("nij,nj->ni", self.axes, poses[:, :2])
        moved = Faces(centres, self.axes * np.exp(poses[:, 2, None, None]), self.leans)
        return moved.turned(np.arctan2(poses[:, 4], poses[:, 3]) / 4)


def rotations(radians: NDArray[np.floating]) -> Floats:
    cos, sin = np.cos(radians), np.sin(radians)
    return np.stack([cos, -sin, sin, cos], -1).reshape(-1, 2, 2).astype(float)


def crops(images: Sequence[Image], faces: Faces, view: Crop) -> Image:
    """(n, pixels, pixels, 3): each face, from its own image, seen square on."""
    fine = 2 * view.pixels  # sampled twice as finely and then averaged, against aliasing
    steps = faces.axes * view.sides / fine
    origins = faces.centres - steps.sum(2) * (fine - 1) / 2
    stack = np.empty((len(faces), fine, fine, 3), np.uint8)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for image, warp, crop in zip(images, np.dstack([steps, origins]), stack, strict=True):
        cv2.warpAffine(image, warp, (fine, fine), crop, flags, cv2.BORDER_REPLICATE)
    return halved(stack.reshape(-1, fine, 3)).reshape(-1, view.pixels, view.pixels, 3)


def halved(image: Image) -> Image:
    height, width = image.shape[0] // 2, image.shape[1] // 2
    even = image[: 2 * height, : 2 * width]
    return np.asarray(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def _mixed(pixels: Tensor, rows: list[list[float]]) -> Tensor:
    mixed = pixels.reshape(-1, 3) @ np.array(rows, np.float32).T
    return mixed.reshape(*pixels.shape[:-1], len(rows))


def log_colours(image: Image) -> Tensor:
    """The spotter's input: brightness, redness and blueness, of which exposure changes only the first."""
    # The 16 keeps the noise of dark pixels from passing for colour.
    logs = np.log((np.arange(256, dtype=np.float32) + 16) / 128)
    looked_up = np.asarray(cv2.LUT(image.reshape(-1, image.shape[-2], 3), logs), np.float32)
    return _mixed(looked_up, [[0.2, 1.2, 0.6], [0, -2, 2], [2, -2, 0]]).reshape(image.shape)


def crop_inputs(stack: Image, leans: Floats) -> Tensor:
    """Brightness, redness and blueness; the same with the middle's contrast stretched; and the lean."""
    count, pixels = stack.shape[:2]
    colours = _mixed(stack.astype(np.float32), [[0.114, 0.587, 0.299], [0, -1, 1], [1, -1, 0]])
    middle = colours.reshape(count, -1, 3)[:, _middle(pixels)]
    mean = middle.mean(1)
    # Under glare the pips differ from the face by a few grey levels, or only in hue.
    stretch = 0.6 / (middle.std(1) + 2)
    # Each input is a weighted sum of the three colours and of 1.
    weights = np.zeros((count, 4, INPUTS), np.float32)
    weights[:, [0, 1, 2], [0, 1, 2]], weights[:, 3, 0] = 2 / (mean[:, :1] + 10), -2
    weights[:, [0, 1, 2], [3, 6, 7]], weights[:, 3, [3, 6, 7]] = stretch, -mean * stretch
    weights[:, 3, 4:6], weights[:, 3, 8] = 2 * leans, leans.any(1)
    padded = np.ones((count, pixels * pixels, 4), np.float32)
    padded[..., :3] = colours.reshape(count, -1, 3)
    inputs: Tensor = (padded @ weights).reshape(count, pixels, pixels, INPUTS)
    return np.clip(inputs, -4, 4, out=inputs)


@cache
def _middle(pixels: int) -> NDArray[np.intp]:
    """The pixels of a crop that lie on the top face, even if that is round."""
    offsets = np.arange(pixels) - (pixels - 1) / 2
    return np.flatnonzero(np.hypot(offsets, offsets[:, None]) < 0.2 * pixels)
