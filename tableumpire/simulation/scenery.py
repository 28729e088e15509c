"""The mat and the terrain: whatever stays put all game."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from tableumpire.board.ground import Board, Floats
from tableumpire.board.solids import Slab, polygons_of, slabs_of
from tableumpire.board.terrain import Kind, Terrain
from tableumpire.simulation.optics import Viewpoint
from tableumpire.simulation.sprites import LENS_BLUR_PX, Colour, Heights, shade, window
from tableumpire.vision.readings import Image

_GRASS: Colour = (78, 112, 108)
_FELT: Colour = (62, 104, 48)
_EARTH: Colour = (92, 118, 138)
_WOOD: Colour = (52, 78, 112)
_COLOURS: dict[Kind, Colour] = {
    "building": (122, 116, 110), "wall": (140, 146, 150), "ruin": (112, 120, 126), "hill": (88, 130, 134),
    "hedge": (42, 74, 54), "woods": (48, 74, 66), "smoke": (168, 168, 166), "trench": (48, 62, 80),
    "clutter": (84, 100, 116), "impassable": (108, 88, 66), "floor": (96, 128, 152),
}  # fmt: skip
# These are marked out on the mat, and figures stand in them.
_FLAT: frozenset[Kind] = frozenset({"woods", "ruin", "trench", "clutter", "smoke"})
_RUIN_WALL_HEIGHT = 0.6
_TEXTURE_PX = 1200
_RELIEF_PER_INCH = 12
# A stiff tab rides over the curve of a hillside, so the slope hides only what is this far below it.
_TAB_CLEARANCE = 0.4


@dataclass(frozen=True)
class Tree:
    x: float
    y: float
    radius: float
    height: float


def plant_trees(board: Board, random: np.random.Generator) -> list[Tree]:
    trees: list[Tree] = []
    for wood in (feature for feature in board.terrain if feature.kind == "woods"):
        bounds, spacing = np.reshape(wood.shape.bounds, (2, 2)), 1.7 if wood.dense else 2.4
        inside = wood.shape.buffer(-0.5)
        for x, y in random.uniform(bounds[0], bounds[1], (min(300, round(wood.shape.area * 3)), 2)):
            if shapely.contains_xy(inside, x, y) and all(np.hypot(x - t.x, y - t.y) > spacing for t in trees):
                trees.append(Tree(x, y, random.uniform(0.65, 0.95), wood.height * random.uniform(0.7, 1)))
    return trees


class Scenery:
    def __init__(self, board: Board, random: np.random.Generator, felt: bool) -> None:
        self._board = board
        self._per_inch = _TEXTURE_PX / max(board.table.width, board.table.depth)
        shape = round(board.table.depth * self._per_inch), round(board.table.width * self._per_inch)
        self._grit = _mottle(random, (256, 256), (1, 3, 8))
        self._planks = _tinted(_WOOD, 1 + 0.07 * cv2.resize(_mottle(random, (256, 8), (1, 4)), (256, 256)))
        patches = np.clip(0.45 + 0.45 * _mottle(random, shape, (14, 40, 110, 240)), 0, 1)[..., None]
        ground = np.array(_GRASS, np.float32) + patches * np.subtract(_EARTH, _GRASS, dtype=np.float32)
        if felt:
            ground[:] = _FELT
        for feature in board.terrain:
            ground = self._marked(ground, feature)
        self._mat = _tinted(ground, 1 + (0 if felt else 0.06) * _mottle(random, shape, (2, 5, 16)))

    def _marked(self, ground: NDArray[np.float32], feature: Terrain) -> NDArray[np.float32]:
        """With the feature's patch of ground, or else its shadow."""
        flat = feature.kind in _FLAT or feature.height == 0 or bool(feature.foot)
        cast = 0 if flat else min(feature.height, 3) * np.array([0.16, -0.12])
        mask = np.zeros(ground.shape[:2], np.uint8)
        _fill(mask, [(ring + cast) * self._per_inch for ring in _rings(feature.footprint)], (255, 255, 255))
        x, y, width, height = cv2.boundingRect(mask)
        near = window((max(x - 16, 0), max(y - 16, 0), x + width + 16, y + height + 16))
        soft = cv2.blur(mask[near], (4, 4) if flat else (15, 15))[..., None] / np.float32(255)
        under = np.array(_COLOURS[feature.kind], np.float32) if flat else ground[near] * 0.6
        ground[near] += soft * (under - ground[near])
        return ground

    def draw(self, view: Viewpoint) -> tuple[Image, Heights]:
        """The picture, and the height of the terrain that each pixel shows."""
        ground = view.ground()
        room = cv2.remap(self._planks, ground * 8, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        on_mat = ground * self._per_inch - 0.5
        cv2.remap(self._mat, on_mat, None, cv2.INTER_LINEAR, room, cv2.BORDER_TRANSPARENT)
        picture = np.asarray(room, np.uint8)
        heights = np.zeros(picture.shape[:2], np.float32)
        for hill in (feature for feature in self._board.terrain if feature.foot):
            self._heap(picture, heights, view, ground, hill)
        for slab, kind in sorted(self._blocks(), key=lambda block: block[0].top):
            self._raise(picture, heights, view, ground, slab, kind)
        return np.asarray(cv2.GaussianBlur(picture, (0, 0), LENS_BLUR_PX), np.uint8), heights

    def _blocks(self) -> Iterator[tuple[Slab, Kind]]:
        for feature in self._board.terrain:
            if feature.kind == "ruin":
                walls = feature.shape - feature.shape.buffer(-0.2, join_style="mitre")
                corners = shapely.MultiPoint(feature.outline).buffer(1.3, quad_segs=2)
                for stub in polygons_of(walls & corners):
                    yield Slab(stub, 0, min(feature.height, _RUIN_WALL_HEIGHT), "hard"), "wall"
            elif feature.kind not in _FLAT and not feature.foot:
                yield from ((slab, feature.kind) for slab in slabs_of(feature))

    def _heap(
        self, picture: Image, heights: Heights, view: Viewpoint, ground: Heights, hill: Terrain
    ) -> None:
        """A sloping hill, as thin layers from the foot up, clothed in the mat and lit from one side."""
        foot = np.array(hill.foot)
        low, high = foot.min(0) - 0.2, foot.max(0) + 0.2
        xs, ys = (np.arange(start, end, 1 / _RELIEF_PER_INCH) for start, end in zip(low, high, strict=True))
        relief = Board(self._board.table, (hill,)).ground_heights(*np.meshgrid(xs, ys)).astype(np.float32)
        north, east = np.gradient(relief, 1 / _RELIEF_PER_INCH)
        light = np.asarray(np.clip(1 + 0.35 * east - 0.25 * north, 0.6, 1.3), np.float32)
        reach = view.project([(x, y, z) for x, y in foot for z in (0, hill.height)])
        (left, top), (right, bottom) = np.maximum([reach.min(0) - 8, reach.max(0) + 8], 0).astype(int)
        near = window((left, top, right, bottom))
        if not ground[near].size:
            return
        for z in np.linspace(0.01, 0.99, 24) * hill.height:
            points = view.raised(ground[near], z)
            on_relief = np.asarray((points - low) * _RELIEF_PER_INCH, np.float32)
            inside = cv2.remap(relief, on_relief, None, cv2.INTER_LINEAR) >= z
            grass = cv2.remap(self._mat, points * self._per_inch - 0.5, None, cv2.INTER_LINEAR)
            lit = cv2.remap(light, on_relief, None, cv2.INTER_LINEAR)
            picture[near][inside] = _tinted(grass[inside], lit[inside])
            heights[near][inside] = z - _TAB_CLEARANCE

    def _raise(
        self,
        picture: Image,
        heights: Heights,
        view: Viewpoint,
        ground: Heights,
        slab: Slab,
        kind: Kind,
    ) -> None:
        def seen(ring: Floats, z: float) -> Floats:
            return view.project(np.column_stack([ring, np.full(len(ring), z)]))

        shape, top = slab.shape, slab.top
        colour, rings = _COLOURS[kind], _rings(shape)
        mask = np.zeros(heights.shape, np.uint8)
        for ring in rings:
            low, high = seen(ring, max(slab.bottom, 0)), seen(ring, top)
            for n, (dx, dy) in enumerate(np.diff(ring, axis=0)):
                side = [np.array([low[n], low[n + 1], high[n + 1], high[n]])]
                _fill(picture, side, shade(colour, 0.62 + 0.12 * np.cos(np.arctan2(dy, dx))))
                _fill(mask, side, (255, 255, 255))
        roof = [seen(ring, top) for ring in rings]
        _fill(picture, roof, shade(colour, 1.12 if kind == "building" else 0.92))
        _fill(mask, roof, (255, 255, 255))
        for inset, light in ((0.2, 0.8), (0.28, 0.95)) if kind == "building" else ((0.15, 1.0), (0.5, 1.06)):
            for part in shapely.get_parts(shape.buffer(-inset, join_style="mitre")):
                if not part.is_empty:
                    _fill(picture, [seen(ring, top) for ring in _rings(part)], shade(colour, light))
        inside = np.nonzero(mask > 127)
        heights[inside] = top
        rough = 0.14 if kind == "hedge" else 0.05
        # The roof's grit belongs to its place, so that it matches from one viewpoint to the next.
        points = view.raised(ground[inside], top)
        on_roof = shapely.contains_xy(shape, points)[:, None]
        across, down = np.where(on_roof, points * self._per_inch, np.transpose(inside)).astype(int).T % 256
        picture[inside] = _tinted(picture[inside], 1 + rough * self._grit[down, across])


def _rings(shape: shapely.Polygon) -> list[Floats]:
    """In short steps, as the lens bends a straight edge."""
    stepped = shape.segmentize(2.0)
    return [np.array(ring.coords) for ring in (stepped.exterior, *stepped.interiors)]


def _fill(picture: Image, rings: list[Floats], colour: Colour) -> None:
    cv2.fillPoly(picture, [np.rint(ring * 16).astype(np.int32) for ring in rings], colour, cv2.LINE_AA, 4)


def _mottle(random: np.random.Generator, shape: tuple[int, int], sizes: tuple[int, ...]) -> Heights:
    """Blotches of those sizes, in pixels, with a spread of about 1."""
    total = np.zeros(shape, np.float32)
    for size in sizes:
        coarse = random.standard_normal((shape[0] // size + 2, shape[1] // size + 2), np.float32)
        total += cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)
    return total / np.float32(len(sizes) ** 0.5)


def _tinted(colour: Colour | NDArray[np.generic], light: NDArray[np.generic]) -> Image:
    lit = np.asarray(colour, np.float32) * np.asarray(light, np.float32)[..., None]
    return np.asarray(np.clip(lit, 0, 255), np.uint8)
