"""Where the top faces of dice may lie in a picture, and how the networks are shown them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.vision.dice.network import Tensor
from tableumpire.vision.readings import Image


class View(NamedTuple):
    """A square crop: its pixels across, and the die sides that they span."""

    pixels: int
    sides: float


WIDE = View(24, 2.7)
CLOSE = View(32, 2.0)
# The aligner's and the reader's outputs.
KIND = slice(0, 3)  # nothing, a red die, a green die
VALUE = slice(3, 9)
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

    def turned(self, radians: NDArray[np.floating]) -> "Faces":
        turn = rotations(radians)
        return Faces(self.centres, self.axes @ turn, np.einsum("nji,nj->ni", turn, self.leans))

    def and_backed_off(self, which: NDArray[np.bool_]) -> "Faces":
        """These, and after them the chosen ones again, smaller and further from the side that shows.

        A side as well lit as the top draws the networks towards it.
        """
        some = self[which]
        away = -0.2 * some.leans / np.maximum(np.linalg.norm(some.leans, axis=1, keepdims=True), 0.2)
        return Faces(
            np.concatenate([self.centres, some.centres + np.einsum("nij,nj->ni", some.axes, away)]),
            np.concatenate([self.axes, 0.9 * some.axes]),
            np.concatenate([self.leans, some.leans]),
        )

    def corrected(self, poses: Tensor) -> "Faces":
        centres = self.centres + np.einsum("nij,nj->ni", self.axes, poses[:, :2])
        moved = Faces(centres, self.axes * np.exp(poses[:, 2, None, None]), self.leans)
        return moved.turned(np.arctan2(poses[:, 4], poses[:, 3]) / 4)


def rotations(radians: NDArray[np.floating]) -> Floats:
    cos, sin = np.cos(radians), np.sin(radians)
    return np.stack([cos, -sin, sin, cos], -1).reshape(-1, 2, 2).astype(float)


def crops(images: Sequence[Image], faces: Faces, view: View) -> Image:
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
    """Brightness, redness, blueness, the middle's contrast stretched, and the lean."""
    luma = [0.114, 0.587, 0.299]
    inputs = _mixed(stack.astype(np.float32), [luma, [0, -1, 1], [1, -1, 0], luma, [0, 0, 0], [0, 0, 0]])
    quarter = stack.shape[1] // 4
    middle = inputs[:, quarter:-quarter, quarter:-quarter, 0].reshape(len(stack), -1)
    mean, spread = middle.mean(1), middle.std(1)
    gains, offsets = np.zeros((2, len(stack), 1, 6), np.float32)
    gains[:, 0, :3], offsets[:, 0, 0] = 2 / (mean[:, None] + 10), -2
    # Under glare the pips are barely paler than the face.
    gains[:, 0, 3] = 0.6 / (spread + 2)
    offsets[:, 0, 3], offsets[:, 0, 4:] = -mean * gains[:, 0, 3], 2 * leans
    rows = inputs.reshape(len(stack), stack.shape[1], -1)
    rows *= np.tile(gains, stack.shape[2])
    rows += np.tile(offsets, stack.shape[2])
    return np.clip(inputs, -4, 4, out=inputs)
