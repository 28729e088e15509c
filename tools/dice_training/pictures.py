"""Small, crowded corners of a table, as good and bad cameras would show them."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from tableumpire.vision.readings import Image
from tools.dice_training import paint, solids
from tools.dice_training.paint import Lighting, colour, pick
from tools.dice_training.solids import PX_PER_SIDE, Array, Solid

SIDES = 6.5
_CANVAS = int(SIDES * PX_PER_SIDE)
_MEANINGS = {"red": 1, "wine": 1, "green": 2, "teal": 2}
_GROUNDS = {"earth": 3, "grass": 3, "grey": 2.5, "rust": 3, "snow": 3, "red": 0.3, "leaf": 0.5, "any": 1}
_MIXES = {
    "dice": {"die": 15, "figure": 2, "crate": 1.5, "barrel": 1.2, "bush": 0.3},
    "squad": {"die": 1.5, "figure": 8, "crate": 0.7, "barrel": 0.5},
    "wood": {"die": 1.5, "figure": 1.5, "bush": 7},
}


class Thing(NamedTuple):
    """In sides from the picture's corner, at the middle of its top."""

    x: float
    y: float
    size: float
    yaw: float
    meaning: int  # 0 for nothing, 1 for a red die, 2 for a green one
    value: int  # 0 for what is not a die
    visible: float = 1.0


@dataclass(frozen=True)
class Picture:
    image: Image
    lean: float
    things: list[Thing]

    @property
    def px_per_side(self) -> tuple[float, float]:
        return self.image.shape[1] / SIDES, self.image.shape[0] / SIDES


class Studio:
    """Draws any number of pictures from one camera angle."""

    def __init__(self, lean: float, rng: Generator, variety: int = 6) -> None:
        self.lean, self.rng = lean, rng
        makers = {"die": 8, "figure": 3, "crate": 1, "barrel": 1, "bush": 1.5}
        self.solids = {
            kind: [getattr(solids, kind)(lean, rng) for _ in range(int(share * variety) + 1)]
            for kind, share in makers.items()
        }

    def picture(self) -> Picture:
        rng = self.rng
        towards = np.array([*rng.normal(0, 0.45, 2), 1], np.float32)
        light = Lighting(towards / np.linalg.norm(towards), rng.uniform(0.25, 0.8))
        mix = _MIXES[pick(rng, dice=7, squad=1.8, wood=1.2)]
        leaves = colour(pick(rng, leaf=8, green=1, grass=1, rust=0.5), rng)
        canvas, owner = _mat(rng, wooded=mix is _MIXES["wood"]), np.full((_CANVAS, _CANVAS), -1)
        things, tops, shadows = [], [], []
        for index, (x, y) in enumerate(_places(rng)):
            solid, colours, meaning, value = self._something(pick(rng, **mix), leaves, light)
            rows, columns = solid.rows + y, solid.columns + x
            shadows.append(_shadow(solid, (x, y), self.lean, light))
            inside = (rows >= 0) & (rows < _CANVAS) & (columns >= 0) & (columns < _CANVAS)
            canvas[rows[inside], columns[inside]] = colours[inside]
            owner[rows[inside], columns[inside]] = index
            top = solid.points[2] > 0.95 * solid.height
            tops.append((rows[top & inside], columns[top & inside], max(1, top.sum())))
            middle = (x + 0.5) / PX_PER_SIDE, (y + 0.5) / PX_PER_SIDE
            things.append(Thing(*middle, solid.size, solid.yaw, meaning, value))
        soft = cv2.GaussianBlur(np.max(shadows, 0), (0, 0), rng.uniform(0.7, 2))
        canvas *= cv2.merge([1 - cv2.resize(soft, owner.shape) * (owner < 0)] * 3)
        if rng.random() < 0.15:
            _cover(canvas, owner, rng)
        things = [
            thing._replace(visible=(owner[rows, columns] == index).sum() / whole)
            for index, (thing, (rows, columns, whole)) in enumerate(zip(things, tops, strict=True))
        ]
        return Picture(_photograph(canvas, self.lean, rng), self.lean, things)

    def _something(self, kind: str, leaves: Array, light: Lighting) -> tuple[Solid, Array, int, int]:
        rng = self.rng
        solid = self.solids[kind][rng.integers(len(self.solids[kind]))]
        if kind == "bush":
            return solid, paint.paint_bush(solid, leaves, light, rng), 0, 0
        if kind != "die":
            return (
                solid,
                (paint.paint_figure if kind == "figure" else paint.paint_prop)(solid, light, rng),
                0,
                0,
            )
        others = {"white": 1, "yellow": 1, "amber": 1, "blue": 1, "purple": 0.7, "black": 1.3}
        body, value = pick(rng, red=11, wine=1, green=5, teal=1.3, **others), int(rng.integers(1, 7))
        return solid, paint.paint_die(solid, body, value, light, rng), _MEANINGS.get(body, 0), value


def _places(rng: Generator) -> list[tuple[int, int]]:
    """In pixels, the furthest first; some touch."""
    places: list[tuple[int, int]] = []
    room = rng.uniform(1.1, 1.9) * PX_PER_SIDE
    for x, y in rng.integers(0.8 * PX_PER_SIDE, _CANVAS - 0.8 * PX_PER_SIDE, (22, 2)).tolist():
        if len(places) < 9 and all(np.hypot(x - other[0], y - other[1]) > room for other in places):
            places.append((x, y))
    return sorted(places, key=lambda place: place[1])


def _clouds(cells: int, rng: Generator) -> Array:
    coarse = rng.standard_normal((cells, cells), np.float32)
    return cv2.resize(coarse, (_CANVAS, _CANVAS), interpolation=cv2.INTER_CUBIC)


def _ground(name: str, rng: Generator) -> Array:
    base = colour(name, rng)
    rough = rng.uniform(0, 0.25) * (rng.random() < 0.85)
    shade = np.exp(sum(rough * rng.random() * _clouds(cells, rng) for cells in (5, 22, 70)))
    return cv2.merge([shade * float(channel) for channel in base])


def _square(centre: Array, half: Array, turn: float) -> Array:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half
    return centre + corners @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])


def _fill(canvas: Array, corners: Array, shade: Array) -> None:
    cv2.fillConvexPoly(canvas, corners.round().astype(np.int32), shade.tolist())


def _mat(rng: Generator, wooded: bool) -> Array:
    """Ground with terrain edges, grit, and tags on tabs and on vehicles."""
    canvas = _ground(pick(rng, **_GROUNDS), rng)
    if wooded or rng.random() < 0.3:
        patch = _clouds(3, rng) > (-0.8 if wooded else 0.3)
        other = _ground("leaf", rng) * rng.uniform(0.25, 1) if wooded else _ground(pick(rng, **_GROUNDS), rng)
        np.copyto(canvas, other, where=patch[..., None])
    for _ in range(rng.integers(0, 25) * (rng.random() < 0.6)):
        x, y = rng.integers(0, _CANVAS, 2).tolist()
        cv2.circle(
            canvas, (x, y), int(rng.integers(1, 5)), (canvas[y, x] * rng.uniform(0.3, 2.5)).tolist(), -1
        )
    for _ in range(rng.integers(0, 2 if wooded else 4)):
        centre, turn = rng.uniform(0, _CANVAS, 2), rng.uniform(0, 7)
        half = PX_PER_SIDE * (rng.uniform(0.5, 1.1) if rng.random() < 0.7 else rng.uniform(1.1, 2.5))
        if rng.random() < 0.35:
            hull = colour(pick(rng, red=4, teal=1, grey=1, rust=1), rng) + rng.uniform(0, 0.5) ** 2
            _fill(canvas, _square(centre, half * rng.uniform(1.1, 1.7, 2), turn), hull)
        paper, ink = colour("white", rng), colour("black", rng)
        _fill(canvas, _square(centre, half, turn), paper)
        _fill(canvas, _square(centre, 0.75 * half, turn), ink)
        for cell in rng.integers(0, 4, (9, 2)):
            middle = _square(centre, (cell - 1.5) * half / 4, turn)[2]
            _fill(canvas, _square(middle, half / 8, turn), paper)
    return canvas


def _shadow(solid: Solid, place: tuple[int, int], lean: float, light: Lighting) -> Array:
    """Worked at a quarter of the size, as it is soft."""
    heights = solid.points[2, ::3]
    fall = PX_PER_SIDE * heights / light.towards[2]
    rows = solid.rows[::3] + place[1] + PX_PER_SIDE * lean * heights - fall * light.towards[1]
    columns = solid.columns[::3] + place[0] - fall * light.towards[0]
    shadow = np.zeros((_CANVAS // 4, _CANVAS // 4), np.float32)
    shadow[tuple(np.clip(np.stack([rows, columns]) / 4, 0, len(shadow) - 1).astype(int))] = 1 - light.ambient
    return shadow


def _cover(canvas: Array, owner: Array, rng: Generator) -> None:
    """Fingers, foliage or a wall in front."""
    cover = np.zeros((_CANVAS, _CANVAS), np.uint8)
    for _ in range(rng.integers(1, 3)):
        start, end = rng.integers(0, _CANVAS, (2, 2)).tolist()
        cv2.line(cover, start, end, 1, int(rng.uniform(0.6, 1.5) * PX_PER_SIDE))
    round_off = np.minimum(0.55 + cv2.distanceTransform(cover, cv2.DIST_L2, 3) / 25, 1)
    shade = round_off * np.exp(rng.uniform(0, 0.2) * _clouds(40, rng))
    canvas[cover > 0] = shade[cover > 0, None] * colour(pick(rng, skin=3, leaf=2, grey=1, any=1), rng)
    owner[cover > 0] = -1


def _photograph(canvas: Array, lean: float, rng: Generator) -> Image:
    dim = rng.random() < 0.26
    side_px = rng.uniform(15, 22) if dim else np.exp(rng.uniform(np.log(10.5), np.log(30)))
    if rng.random() < 0.3:  # the edge of a tree's shadow
        canvas *= (
            1 - rng.uniform(0.2, 0.7) * np.clip(0.5 + rng.uniform(1, 8) * _clouds(4, rng), 0, 1)[..., None]
        )
    blur = rng.uniform(0.3, 1.05) if side_px < 20 or dim else rng.uniform(0.3, 0.07 * side_px)
    stretch = np.exp(rng.normal(0, 0.12, 2))
    sigmas = blur * stretch * PX_PER_SIDE / side_px
    canvas = cv2.GaussianBlur(canvas, (0, 0), sigmas[0], sigmaY=sigmas[1])
    size = round(SIDES * side_px), round(SIDES * side_px / np.hypot(1, lean))
    light = cv2.resize(canvas, size, interpolation=cv2.INTER_AREA)
    warmth = rng.uniform(0.05, 0.6) if dim else rng.normal(0.03, 0.12)
    exposure = rng.uniform(0.2, 0.55) if dim else np.exp(rng.uniform(-0.7, 0.3))
    light *= (exposure * np.exp([-1.3 * warmth, rng.normal(0, 0.03), 0.6 * warmth])).astype(np.float32)
    grain = rng.uniform(0.025, 0.09) if dim else 0.022 * rng.random() ** 1.5
    noise = rng.standard_normal(light.shape, np.float32)
    light += grain * noise * np.sqrt(np.maximum(light, 0) + rng.uniform(0.005, 0.08))
    if rng.random() < 0.4:  # a camera that eases highlights in place of clipping them
        light = 1.5 * light / (1 + 0.7 * light)
    shown = 255 * cv2.pow(np.clip(light, 1e-5, 1), 1 / rng.uniform(1.9, 2.4))
    if rng.random() < 0.4:
        shown += rng.uniform(0, 0.5 if dim else 1.0) * (shown - cv2.GaussianBlur(shown, (0, 0), 1.2))
    quality = int(rng.uniform(75, 96) if rng.random() < 0.75 else rng.uniform(45, 75))
    _, data = cv2.imencode(
        ".jpg", np.clip(shown, 0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, quality]
    )
    return cv2.imdecode(data, cv2.IMREAD_COLOR)
