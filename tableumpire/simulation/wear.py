"""How a figure's tab differs from a flat, well-cut one, and how the figure leans."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tableumpire.board.ground import Board, Floats
from tableumpire.board.pieces import Stance
from tableumpire.simulation.optics import spin


@dataclass(frozen=True)
class Wear:
    bend: float = 0.0  # degrees up, about the hinge at the base's edge
    twist: float = 0.0  # degrees about the tab's own length
    margin: float = 1.0  # the share of the white margin that the scissors left
    scale: float = 1.0  # of the print: a printer that fits to the page gives about 0.95

    @classmethod
    def of_use(cls, random: np.random.Generator, most_bend: float) -> Self:
        """After some evenings of play: most tabs are a little bent, and a few a lot."""
        bend = most_bend * random.random() ** 2
        return cls(bend, bend * random.uniform(-0.4, 0.4), random.uniform(0.7, 1))


def attitude(board: Board, at: Stance) -> Floats:
    """The rotation of a thing that rests at the stance: square to the slope, and facing its way in plan."""
    grounded = abs(at.z - board.ground_height(*at.point)) < 0.01
    gradient = board.ground_slopes(*at.point) if grounded else np.zeros(2)
    along = spin(at.facing)[:2, 0]
    ahead, up = np.append(along, along @ gradient), np.append(-gradient, 1)
    ahead, up = ahead / np.linalg.norm(ahead), up / np.linalg.norm(up)
    return np.column_stack([ahead, np.cross(up, ahead), up])
