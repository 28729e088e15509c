"""Small things painted in perspective, each on a transparent patch of its own."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from tableumpire.board.ground import Floats
from tableumpire.simulation.optics import Viewpoint
from tableumpire.vision.readings import Image

Colour = tuple[float, float, float]  # blue first
Box = tuple[int, int, int, int]  # left, top, right, bottom
Heights = NDArray[np.float32]

LENS_BLUR_PX = 0.6
_SHIFT = 4  # OpenCV draws at fractions of a pixel given in this many bits


def shade(colour: Colour, light: float) -> Colour:
    blue, green, red = (min(255.0, channel * light) for channel in colour)
    return blue, green, red


def circle(radius: float, z: float, x: float = 0.0, y: float = 0.0) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    return np.stack([x + radius * np.cos(angles), y + radius * np.sin(angles), np.full(24, z)], -1)


def rectangle(length: float, width: float, z: float, x: float = 0.0) -> Floats:
    """Clockwise from the top left of a print whose top points along +x."""
    signs = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])
    return np.column_stack([signs * (length / 2, width / 2) + (x, 0), np.full(4, z)])


def overlap(one: Box, other: Box) -> Box | None:
    left, top = max(one[0], other[0]), max(one[1], other[1])
    right, bottom = min(one[2], other[2]), min(one[3], other[3])
    return (left, top, right, bottom) if left < right and top < bottom else None


def window(box: Box, within: Box = (0, 0, 0, 0)) -> tuple[slice, slice]:
    return slice(box[1] - within[1], box[3] - within[1]), slice(box[0] - within[0], box[2] - within[0])


@dataclass(frozen=True, eq=False)
class Sprite:
    box: Box
    pixels: Image  # (height, width, 4): colour already multiplied by opacity, and opacity
    z: float  # it hides what is lower, and terrain that is higher hides it

    def lay_on(self, picture: Image, terrain: Heights | None, within: Box) -> None:
        if not (box := overlap(self.box, within)):
            return
        pixels = self.pixels[window(box, self.box)]
        if terrain is not None:
            pixels = pixels * (terrain[window(box)] <= self.z + 0.05)[..., None]
        behind = picture[window(box)]
        clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(pixels, 3)), cv2.COLOR_GRAY2BGR)
        colour = cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR)
        behind[:] = cv2.add(cv2.multiply(behind, clear, scale=1 / 255), colour)


class Easel:
    """Paints one sprite. Points are the thing's own: x ahead, y to its left, z up from `origin`."""

    def __init__(self, view: Viewpoint, origin: ArrayLike, turn: Floats, bounds: Floats, fine: float = 4):
        self._view, self._origin, self._turn, self._fine = view, np.asarray(origin, float), turn, fine
        reach = view.project(self._placed(bounds))
        low = np.clip(np.floor(reach.min(0)) - 4, -8, np.array(view.size) - 8).astype(int)
        high = np.clip(np.ceil(reach.max(0)) + 5, low + 8, np.array(view.size) + 8).astype(int)
        self._corner, self._size = low, high - low
        width, height = np.ceil(self._size * fine).astype(int)
        self._scale = np.array([width, height]) / self._size
        self._canvas = np.zeros((height, width, 4), np.uint8)

    def _placed(self, points: ArrayLike) -> Floats:
        return np.asarray(self._origin + np.asarray(points, float) @ self._turn.T)

    def _on_canvas(self, points: ArrayLike) -> Floats:
        return np.asarray((self._view.project(self._placed(points)) - self._corner + 0.5) * self._scale - 0.5)

    def faces_camera(self, point: ArrayLike, outward: ArrayLike) -> bool:
        return bool((self._view.eye - self._placed(point)) @ self._turn @ np.asarray(outward) > 0)

    def hull(self, colour: Colour, *outlines: Floats, opacity: int = 255) -> None:
        """Fills the convex hull of the outlines: one for a face, two for a solid."""
        corners = np.rint(self._on_canvas(np.concatenate(outlines)) * 2**_SHIFT).astype(np.int32)
        cv2.fillConvexPoly(self._canvas, cv2.convexHull(corners), (*colour, opacity), cv2.LINE_8, _SHIFT)

    def ball(self, colour: Colour, centre: tuple[float, float, float], radius: float) -> None:
        middle = self._on_canvas(centre)
        size = radius * self._view.pixels_per_inch(self._placed(centre)) * self._fine
        for part, light in ((1.0, 0.7), (0.82, 0.9), (0.55, 1.1)):
            x, y = np.rint((middle - 0.4 * size * (1 - part)) * 2**_SHIFT).astype(int).tolist()
            ink = (*shade(colour, light), 255)
            cv2.circle(self._canvas, (x, y), round(size * part * 2**_SHIFT), ink, -1, cv2.LINE_8, _SHIFT)

    def shadow(self, outline: Floats, softness: float) -> None:
        """Call it first, as it blurs whatever is there."""
        self.hull((0, 0, 0), outline, opacity=90)
        side = max(1, round(softness * self._view.pixels_per_inch(self._origin) * self._fine))
        cv2.blur(self._canvas, (side, side), self._canvas)

    def paper(self, print_: Image, corners: Floats) -> None:
        """Lays a grey print with its corners, clockwise from the top left, exactly at those points."""
        side = len(print_)
        edges = np.array([[0, 0], [side, 0], [side, side], [0, side]], np.float32) - 0.5
        warp = cv2.getPerspectiveTransform(edges, self._on_canvas(corners).astype(np.float32))
        height, width = self._canvas.shape[:2]
        ink = cv2.cvtColor(print_, cv2.COLOR_GRAY2BGRA)
        cv2.warpPerspective(ink, warp, (width, height), self._canvas, borderMode=cv2.BORDER_TRANSPARENT)

    def sprite(self, height: float) -> Sprite:
        (left, top), (width, depth) = self._corner.tolist(), self._size.tolist()
        if self._fine > 1:
            sharp = cv2.resize(self._canvas, (width, depth), interpolation=cv2.INTER_AREA)
            pixels = cv2.GaussianBlur(sharp, (0, 0), LENS_BLUR_PX)
        else:
            pixels = cv2.resize(cv2.blur(self._canvas, (3, 3)), (width, depth))
        box = left, top, left + width, top + depth
        return Sprite(box, np.asarray(pixels, np.uint8), float(self._origin[2]) + height)
