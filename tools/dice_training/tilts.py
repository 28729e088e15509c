"""The leveller's lessons: faces of level and cocked dice, placed as the aligner and the reader place them."""

import numpy as np
from numpy.random import Generator

from tableumpire.board.ground import Floats
from tableumpire.vision.dice import network
from tableumpire.vision.dice.faces import CLOSE, KIND, POSE, WIDE, Faces, crop_inputs, crops
from tableumpire.vision.dice.tilts import tilt_inputs
from tools.dice_training.lessons import Lesson, punchy
from tools.dice_training.pictures import Picture, Thing
from tools.dice_training.solids import rotation

_LOOKS = ("aligner", WIDE), ("aligner", WIDE), ("reader", CLOSE), ("reader", CLOSE)


class TiltLessons:
    def __init__(self, pictures: list[Picture], rng: Generator) -> None:
        self.rng = rng
        found = [(picture.image, *_found(picture, rng)) for picture in pictures]
        self.images = [image for image, faces, _ in found for _ in range(len(faces))]
        fields = zip(*((faces.centres, faces.axes, faces.leans) for _, faces, _ in found), strict=True)
        self.faces = Faces(*map(np.concatenate, fields))
        self.tips = np.concatenate([tips for _, _, tips in found])

    def leveller(self, count: int) -> Lesson:
        """Each pose is the level part of a face's normal, in the crop's axes."""
        rng = self.rng
        which = rng.integers(len(self.faces), size=count)
        nudges = np.column_stack(
            [rng.normal(0, 0.025, (count, 3)), np.ones(count), rng.normal(0, 0.12, count)]
        )
        faces = self.faces[which].corrected(nudges).turned(rng.integers(4, size=count) * np.pi / 2)
        half = np.arange(count) < count // 2
        faces = faces[half].mirrored() + faces[~half]
        stack = punchy(crops([self.images[n] for n in which], faces, CLOSE), 0.35, rng)
        stack[::3] = stack[::3][..., rng.permutation(3)]
        # The pose is not exact, and a tray is not at the table's height.
        leans = faces.leans * rng.normal(1, 0.04, (count, 1)) + rng.normal(0, 0.025, (count, 2))
        tips = np.linalg.solve(faces.axes, self.tips[which, :2, None])[..., 0]
        tips *= self.tips[which, 2:] / (np.linalg.norm(tips, axis=1, keepdims=True) + 1e-9)
        return Lesson(tilt_inputs(stack, leans), which, which, tips)


def _found(picture: Picture, rng: Generator) -> tuple[Faces, Floats]:
    """The faces that would be read. For each, the way that it tips in pixels, and its tilt's sine."""
    dice = [thing for thing in picture.things if thing.value]
    sides = [_sides(die, picture.lean) for die in dice if die.visible > 0.6]
    if not sides:
        return picture.faces_at(np.zeros((0, 2))), np.zeros((0, 3))
    starts = np.array([np.average(each[:, :2], 0, each[:, 5]) for each in sides])
    px = np.array(picture.px_per_side)
    faces = picture.faces_at((starts + rng.normal(0, 0.15, starts.shape)) * px - 0.5)
    for name, view in _LOOKS:
        inputs = crop_inputs(crops([picture.image] * len(faces), faces, view), faces.leans)
        answers = network.run(name, inputs)[:, 0, 0]
        faces = faces.corrected(answers[:, POSE])
    shown = np.concatenate([_sides(die, picture.lean) for die in dice])
    gaps = np.linalg.norm(((faces.centres + 0.5) / px)[:, None] - shown[:, :2], axis=2)
    # A face that is seen edge on is not the one that was read, however near its middle is.
    tips = shown[(gaps + 0.3 * (1 - shown[:, 5])).argmin(1), 2:4]
    kept = (gaps.min(1) < 0.5) & (answers[:, KIND[1:]].max(1) > answers[:, KIND[0]] - 1)
    return faces[kept], np.column_stack([tips * px, np.linalg.norm(tips, axis=1)])[kept]


def _sides(die: Thing, lean: float) -> Floats:
    """A row for each face in view: its middle in sides, its normal, and how squarely it is seen."""
    normals = rotation(die.yaw, die.tilt, die.hinge).T.astype(float)
    normals = np.vstack([normals, -normals])
    middles = die.middle(lean) + die.size / 2 * normals @ [[1, 0], [0, 1], [0, -lean]]
    facing = normals @ [0, lean, 1] / np.hypot(lean, 1)
    return np.column_stack([middles, normals, facing])[facing > 0]
