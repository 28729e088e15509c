"""Whether a face that has been read lies level, which only the camera's pose can tell.

The pose gives the outline and the near edge that a level cube with that top must show. The leveller is
shown them laid over the picture, and learns how far real plastic may stray from them.
"""

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.vision.dice import network
from tableumpire.vision.dice.faces import CLOSE, INPUTS, Faces, crop_inputs, crops
from tableumpire.vision.dice.network import Tensor
from tableumpire.vision.readings import Image

TILT_INPUTS = INPUTS + 3
# The leveller's outputs: the log odds that the face is not level, and the way that it is tipped.
TILTED, TIP = 0, slice(1, 3)
_STEPS = (np.arange(CLOSE.pixels, dtype=np.float32) - (CLOSE.pixels - 1) / 2) * CLOSE.sides / CLOSE.pixels
_SOFTNESS = 0.2  # sides


def tilt_odds(image: Image, faces: Faces) -> Tensor:
    """For each face, the log odds that it is not level: the mean of four views."""
    views = faces + faces.turned(np.full(len(faces), np.pi / 2)).mirrored()
    views += views.turned(np.full(len(views), np.pi))
    answers = network.run("leveller", tilt_inputs(crops([image] * len(views), views, CLOSE), views.leans))
    return np.asarray(answers[..., TILTED].reshape(4, -1).mean(0))


def tilt_inputs(stack: Image, leans: Floats) -> Tensor:
    """The reader's inputs, and how far each pixel is from a level cube's top, outline and near edge."""
    x, y = _STEPS, _STEPS[:, None]
    right, down = leans.astype(np.float32).T[..., None, None]
    length = np.hypot(right, down) + 1e-6
    # The outline is the top, swept along the lean.
    across = (x * down - y * right) / length
    ends = np.maximum(abs(x - right / 2) - abs(right) / 2, abs(y - down / 2) - abs(down) / 2) - 0.5
    outline = np.maximum(ends, abs(across) - (abs(right) + abs(down)) / (2 * length))
    near_edge = across - (np.sign(right) * down - np.sign(down) * right) / (2 * length)
    top = np.maximum(abs(x), abs(y)) - 0.5
    guides = np.broadcast_arrays(top, outline, near_edge * (top > 0) * (outline < 0))
    return np.concatenate([crop_inputs(stack, leans), np.tanh(np.stack(guides, -1) / _SOFTNESS)], -1)
