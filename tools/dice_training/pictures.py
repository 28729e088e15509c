"""Small, crowded corners of a table, as good and bad cameras would show them."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from tableumpire.board.ground import Floats
from tableumpire.vision.dice.faces import COCKED, EMBLEM, Faces
from tableumpire.vision.readings import Image
from tools.dice_training import paint, solids
from tools.dice_training.makes import Make, paint_die, some_make
from tools.dice_training.mats import CANVAS, SIDES, clouds, mat, tray
from tools.dice_training.paint import Lighting, colour, pick
from tools.dice_training.solids import PX_PER_SIDE, Array, Solid

_MIXES = {
    "dice": {"die": 15, "figure": 2, "crate": 1.2, "barrel": 1.5, "bush": 0.3},
    "squad": {"die": 1.5, "figure": 8, "crate": 0.7, "barrel": 0.7},
    "wood": {"die": 1.5, "figure": 1.5, "bush": 7},
}
_VALUE_SHARES = np.array([1, 1, 1, 1, 1, 1, 0.75]) / 6.75  # the last is an emblem

Placed = tuple[str, Solid, complex]  # its kind, its shape, and the middle of its top in sides


class Thing(NamedTuple):
    """In sides from the picture's corner, at the middle of its top."""

    x: float
    y: float
    size: float
    yaw: float
    meaning: int  # 0 for nothing, 1 for a red die, 2 for a green one, 3 for another
    value: int  # 0 for what is not a die
    visible: float = 1.0
    tilt: float = 0.0
    hinge: float = 0.0

    def middle(self, lean: float) -> tuple[float, float]:
        """Where a die's own middle is drawn."""
        x, y, z = (self.size / 2 * solids.rotation(self.yaw, self.tilt, self.hinge)[:, 2]).tolist()
        return self.x - x, self.y - y + lean * z


@dataclass(frozen=True)
class Picture:
    image: Image
    lean: float
    things: list[Thing]

    @property
    def px_per_side(self) -> tuple[float, float]:
        return self.image.shape[1] / SIDES, self.image.shape[0] / SIDES

    def faces_at(self, spots: Floats) -> Faces:
        """As in a roll, where the camera's tilt and the dice's size are known."""
        axes = np.tile(np.diag(self.px_per_side), (len(spots), 1, 1))
        return Faces(spots, axes, np.tile([0, self.lean], (len(spots), 1)))


class Studio:
    """Draws any number of pictures from one camera angle."""

    def __init__(self, lean: float, rng: Generator, variety: int = 6, tilted: float = 0.18) -> None:
        self.lean, self.rng = lean, rng
        makers = {"figure": 3, "crate": 1, "barrel": 1, "bush": 1.5}
        self.solids = {
            kind: [getattr(solids, kind)(lean, rng) for _ in range(int(share * variety) + 1)]
            for kind, share in makers.items()
        }
        self.solids["die"] = [solids.die(lean, rng, tilted) for _ in range(8 * variety + 1)]

    def pictures(self, cameras: int, mix: str = "", camera: str = "") -> list[Picture]:
        """One arrangement, as that many cameras show it. Their kinds are left to chance unless named."""
        canvas, things = self._arrangement(mix)
        images = [_photograph(canvas, self.lean, camera, self.rng, self.rng) for _ in range(cameras)]
        return [Picture(image, self.lean, things) for image in images]

    def film(self, frames: int, mix: str, camera: str) -> list[Picture]:
        """One arrangement and one camera. Only the grain differs."""
        (canvas, things), seed = self._arrangement(mix), self.rng.integers(2**32)
        settings = (np.random.default_rng(seed) for _ in range(frames))
        images = [_photograph(canvas, self.lean, camera, each, self.rng) for each in settings]
        return [Picture(image, self.lean, things) for image in images]

    def _arrangement(self, mix: str) -> tuple[Array, list[Thing]]:
        rng = self.rng
        # A lamp beside the camera lights the sides that show as brightly as the tops.
        towards = np.array([*rng.normal([0, self.lean * (rng.random() < 0.4)], 0.4), 1], np.float32)
        light = Lighting(towards / np.linalg.norm(towards), rng.uniform(0.25, 0.8), rng.uniform(0.1, 0.6))
        mix = mix or pick(rng, dice=4.8, handful=2.6, squad=1.8, wood=0.8)
        in_tray = rng.random() < {"handful": 0.75, "dice": 0.2}.get(mix, 0)
        canvas = tray(rng) if in_tray else mat(rng, wooded=mix == "wood")
        makes = [some_make(rng) for _ in range(rng.choice([1, 2, 9, 9]))]
        things = self._draw(canvas, self._handful() if mix == "handful" else self._strewn(mix), makes, light)
        return canvas, things

    def _draw(self, canvas: Array, placed: list[Placed], makes: list[Make], light: Lighting) -> list[Thing]:
        rng = self.rng
        leaves = colour(pick(rng, leaf=8, green=1, grass=1, rust=0.5), rng)
        owner, nearest = np.full((CANVAS, CANVAS), -1), np.full((CANVAS, CANVAS), -9.0)
        things, tops, shadows = [], [], []
        for index, (kind, solid, place) in enumerate(placed):
            colours, meaning, value = self._painted(kind, solid, makes[index % len(makes)], leaves, light)
            x, y = int(place.real * PX_PER_SIDE), int(place.imag * PX_PER_SIDE)
            shadows.append(_shadow(solid, (x, y), self.lean, light))
            rows, columns = solid.rows + y, solid.columns + x
            inside = (rows >= 0) & (rows < CANVAS) & (columns >= 0) & (columns < CANVAS)
            top = solid.points[2] > 0.95 * solid.height
            tops.append((rows[top & inside], columns[top & inside], max(1, top.sum())))
            inside[inside] = solid.heights[inside] > nearest[rows[inside], columns[inside]]
            shown = rows[inside], columns[inside]
            canvas[shown], owner[shown], nearest[shown] = colours[inside], index, solid.heights[inside]
            middle = (x + 0.5) / PX_PER_SIDE, (y + 0.5) / PX_PER_SIDE
            things.append(Thing(*middle, solid.size, solid.yaw, meaning, value, 1, solid.tilt, solid.hinge))
        soft = cv2.GaussianBlur(np.max(shadows, 0), (0, 0), np.exp(rng.uniform(-1, 0.7)))
        canvas *= cv2.merge([1 - cv2.resize(soft, owner.shape) * (owner < 0)] * 3)
        if rng.random() < 0.12:
            _cover(canvas, owner, rng)
        return [
            thing._replace(visible=(owner[rows, columns] == index).sum() / whole)
            for index, (thing, (rows, columns, whole)) in enumerate(zip(things, tops, strict=True))
        ]

    def _painted(
        self, kind: str, solid: Solid, make: Make, leaves: Array, light: Lighting
    ) -> tuple[Array, int, int]:
        rng = self.rng
        if kind == "bush":
            return paint.paint_bush(solid, leaves, light, rng), 0, 0
        if kind != "die":
            return (paint.paint_figure if kind == "figure" else paint.paint_prop)(solid, light, rng), 0, 0
        value = int(rng.choice(EMBLEM, p=_VALUE_SHARES)) + 1
        cocked = solid.tilt >= solids.COCKED_RADIANS
        return paint_die(solid, make, value, light, rng), make.meaning, COCKED if cocked else value

    def _solid(self, kind: str) -> Solid:
        return self.solids[kind][self.rng.integers(len(self.solids[kind]))]

    def _strewn(self, mix: str) -> list[Placed]:
        placed: list[Placed] = []
        room = self.rng.uniform(1.1, 1.9)
        for place in self.rng.uniform(0.8, SIDES - 0.8, (22, 2)) @ [1, 1j]:
            if len(placed) < 9 and all(abs(place - other) > room for _, _, other in placed):
                kind = pick(self.rng, **_MIXES[mix])
                placed.append((kind, self._solid(kind), place))
        return placed

    def _handful(self) -> list[Placed]:
        """Each die rests against another, many of them face to face."""
        rng = self.rng
        placed, flush = [("die", self._solid("die"), SIDES / 2 * (1 + 1j))], rng.uniform(0.1, 0.9)
        for _ in range(45):
            _, other, beside = placed[rng.integers(len(placed))]
            solid = other if rng.random() < flush and not other.tilt else self._solid("die")
            way = np.exp(1j * other.yaw) * 1j ** rng.integers(4)
            gap = _reach(solid, way) + _reach(other, way) + rng.uniform(0, 0.06)
            place = beside + way * (gap + 1j * rng.normal(0, 0.25))
            within = max(abs(place.real - SIDES / 2), abs(place.imag - SIDES / 2)) < SIDES / 2 - 0.7
            if within and len(placed) < 12 and all(_clear(solid, each, at - place) for _, each, at in placed):
                placed.append(("die", solid, place))
        return placed


def _reach(die: Solid, way: complex) -> float:
    """From its middle, in that direction. Rounded corners reach less far than a square's."""
    own = way * np.exp(-1j * die.yaw)
    return die.size * (0.1 + 0.4 * (abs(own.real) + abs(own.imag)))


def _clear(one: Solid, other: Solid, apart: complex) -> bool:
    ways = (np.exp(1j * die.yaw) * turn for die in (one, other) for turn in (1, 1j))
    return abs(apart) > 1.5 or any(
        abs((apart / way).real) > _reach(one, way) + _reach(other, way) - 0.01 for way in ways
    )


def _shadow(solid: Solid, place: tuple[int, int], lean: float, light: Lighting) -> Array:
    """Worked at a quarter of the size, as it is soft."""
    heights = solid.heights[::3]
    fall = PX_PER_SIDE * heights / light.towards[2]
    rows = solid.rows[::3] + place[1] + PX_PER_SIDE * lean * heights - fall * light.towards[1]
    columns = solid.columns[::3] + place[0] - fall * light.towards[0]
    shadow = np.zeros((CANVAS // 4, CANVAS // 4), np.float32)
    shadow[tuple(np.clip(np.stack([rows, columns]) / 4, 0, len(shadow) - 1).astype(int))] = 1 - light.ambient
    return shadow


def _cover(canvas: Array, owner: Array, rng: Generator) -> None:
    """Fingers, foliage or a wall in front."""
    cover = np.zeros((CANVAS, CANVAS), np.uint8)
    for _ in range(rng.integers(1, 3)):
        start, end = rng.integers(0, CANVAS, (2, 2)).tolist()
        cv2.line(cover, start, end, 1, int(rng.uniform(0.6, 1.5) * PX_PER_SIDE))
    round_off = np.minimum(0.55 + cv2.distanceTransform(cover, cv2.DIST_L2, 3) / 25, 1)
    shade = round_off * np.exp(rng.uniform(0, 0.2) * clouds(40, rng))
    canvas[cover > 0] = shade[cover > 0, None] * colour(pick(rng, skin=3, leaf=2, grey=1, any=1), rng)
    owner[cover > 0] = -1


def _photograph(canvas: Array, lean: float, camera: str, rng: Generator, grains: Generator) -> Image:
    camera = camera or pick(rng, plain=40, phone=28, cheap=20, dim=12)
    # A phone's picture is crisp. A cheap one is overexposed, smoothed and then sharpened.
    phone, cheap, dim = (camera == name for name in ("phone", "cheap", "dim"))
    side_px = rng.uniform(15, 22) if dim or cheap else np.exp(rng.uniform(np.log(11.5 + 5 * phone), 3.5))
    if rng.random() < 0.2:  # the edge of a tree's shadow
        shade = rng.uniform(0.2, 0.7) * np.clip(0.5 + rng.uniform(1, 8) * clouds(4, rng), 0, 1)
        canvas = canvas * cv2.merge([1 - shade] * 3)
    blur = rng.uniform(0.3, 1.05) if side_px < 20 or dim else rng.uniform(0.3, 0.07 * side_px)
    stretch = np.exp(rng.normal(-1.2 * phone, 0.12, 2))
    sigmas = blur * stretch * PX_PER_SIDE / side_px
    canvas = cv2.GaussianBlur(canvas, (0, 0), sigmas[0], sigmaY=sigmas[1])
    # A tilted camera foreshortens the tops. One that looks straight down through a wide lens does not.
    squash = np.hypot(1, lean) ** np.clip(rng.uniform(-0.4, 1.8), 0, 1)
    size = round(SIDES * side_px), round(SIDES * side_px / squash)
    light = cv2.resize(canvas, size, interpolation=cv2.INTER_AREA)
    warmth = rng.uniform(0.05, 0.6) if dim else rng.normal(0.03, 0.12)
    exposure = rng.uniform(0.2, 0.55) if dim else np.exp(rng.uniform(-0.7, 0.3) + 0.35 * cheap)
    light *= (exposure * np.exp([-1.3 * warmth, rng.normal(0, 0.03), 0.6 * warmth])).astype(np.float32)
    grain = rng.uniform(0.02, 0.075) if dim else (0.008 if phone else 0.022) * rng.random() ** 1.5
    noise = grains.standard_normal(light.shape, np.float32)
    light += grain * noise * np.sqrt(np.maximum(light, 0) + rng.uniform(0.005, 0.08))
    if rng.random() < 0.4:  # a camera that eases highlights in place of clipping them
        light = 1.5 * light / (1 + 0.7 * light)
    shown = 255 * cv2.pow(np.clip(light, 1e-5, 1), 1 / rng.uniform(1.9, 2.4))
    if cheap:
        shown = cv2.bilateralFilter(shown, 3, rng.uniform(4, 20), 2)
    if cheap or rng.random() < (0.7 if phone else 0.3):
        shown += rng.uniform(0, 0.5 if dim else 1.0) * (shown - cv2.GaussianBlur(shown, (0, 0), 1.2))
    quality = int(rng.uniform(75, 96) if rng.random() < 0.75 else rng.uniform(45, 75))
    _, data = cv2.imencode(
        ".jpg", np.clip(shown, 0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, quality]
    )
    return cv2.imdecode(data, cv2.IMREAD_COLOR)
