"""One terrain feature: a polygon raised to a height."""

from functools import lru_cache
from typing import Annotated, Literal, Self

import shapely
from pydantic import Field, model_validator

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.fields import Inches, Name, Point, Typed, forgiving

Kind = Literal[
    "building", "wall", "ruin", "hill", "hedge", "woods", "smoke", "trench", "clutter", "impassable", "floor"
]
Density = Literal["sparse", "dense"]
Outline = Annotated[tuple[Point, ...], Field(min_length=3, max_length=limits.TERRAIN_CORNERS)]

SOLID: frozenset[Kind] = frozenset({"building", "wall", "hill", "hedge", "smoke", "impassable", "floor"})
WOODED: frozenset[Kind] = frozenset({"woods", "ruin"})
# These stand on the table, and a piece inside one stands on its top.
RAISED: frozenset[Kind] = frozenset({"building", "wall", "hill", "impassable"})
BLOCKING: frozenset[Kind] = frozenset({"building", "wall", "impassable"})

_OTHER_NAMES = {
    "wood": "woods",
    "forest": "woods",
    "ruins": "ruin",
    "hedgerow": "hedge",
    "bridge": "floor",
    "storey": "floor",
}
# For a feature whose height is not given.
USUAL_HEIGHT: dict[Kind, float] = {
    "building": 2.5, "wall": 0.75, "ruin": 3, "hill": 1, "hedge": 0.75,
    "woods": 3, "smoke": 3, "trench": 0, "clutter": 0, "impassable": 0, "floor": 2.5,
}  # fmt: skip
_FLOOR_INCHES = 0.125
# The keys that only some kinds have.
ONLY_FOR: dict[str, tuple[Kind, ...]] = {
    "foot": ("hill",),
    "openings": ("wall", "building"),
    "bottom": ("floor",),
}


class Opening(Typed):
    """A window or a door: all within half its width of `at`, between two heights above the table."""

    at: Point
    width: Annotated[Inches, Field(gt=0)]
    bottom: Inches = 0
    top: Inches

    @model_validator(mode="after")
    def _has_some_height(self) -> Self:
        if self.top <= self.bottom:
            raise ValueError("its top is not above its bottom. Both are heights above the table.")
        return self


class Terrain(Typed):
    name: Name
    kind: Annotated[Kind, forgiving(Kind, _OTHER_NAMES)]
    height: Inches = Field(default_factory=lambda given: USUAL_HEIGHT.get(given.get("kind", "trench"), 0))
    outline: Outline
    holes: tuple[Outline, ...] = ()
    foot: Outline | None = None  # of a hill that slopes; `outline` is then its flat top
    openings: Annotated[tuple[Opening, ...], Field(max_length=limits.OPENINGS)] = ()
    bottom: Inches | None = None  # of a floor
    density: Annotated[Density, forgiving(Density)] = "sparse"
    floors: Annotated[tuple[Inches, ...], Field(min_length=1, max_length=20)] = (0,)
    objective: bool = False

    @model_validator(mode="after")
    def _is_a_simple_shape(self) -> Self:
        if self.corners > limits.TERRAIN_CORNERS:
            raise ValueError(f"it has more than the limit of {limits.TERRAIN_CORNERS} corners.")
        if shapely.MultiPoint(self.outline).convex_hull.area < 1e-6:
            raise ValueError("its outline has no area. Give a wall some thickness, such as 0.25.")
        if not shapely.Polygon(self.outline).is_valid:
            raise ValueError("its outline crosses itself. List the corners in order round the edge.")
        if not self.shape.is_valid:
            raise ValueError("a hole crosses itself, another hole or the outline. Keep each one inside.")
        return self

    @model_validator(mode="after")
    def _has_only_what_its_kind_has(self) -> Self:
        for key, kinds in ONLY_FOR.items():
            if getattr(self, key) not in (None, ()) and self.kind not in kinds:
                raise ValueError(f'only a {" or a ".join(kinds)} has "{key}". Remove it, or change the kind.')
        if self.kind == "floor" and self.underside >= self.height:
            raise ValueError("its bottom is not below its height. Both are heights above the table.")
        for number, opening in enumerate(self.openings, 1):
            if self.shape.distance(shapely.Point(opening.at)) >= opening.width / 2:
                raise ValueError(f"opening {number} does not touch it. Move the opening, or remove it.")
        return self

    @model_validator(mode="after")
    def _has_its_foot_round_its_top(self) -> Self:
        if self.foot is None:
            return self
        foot = shapely.Polygon(self.foot)
        if not foot.is_valid:
            raise ValueError("its foot crosses itself. List the corners in order round the edge.")
        # Where one side is a cliff, the two are traced along the same line and may cross a little.
        if self.shape.intersection(foot).area < 0.9 * self.shape.area:
            raise ValueError(
                "its foot does not go round its top. The outline is the flat top, inside the foot."
            )
        return self

    @property
    def shape(self) -> shapely.Polygon:
        return _shape(self.outline, self.holes)

    @property
    def footprint(self) -> shapely.Polygon:
        """All the table that it covers: its shape, and a hill's sides."""
        return _footprint(self.outline, self.holes, self.foot) if self.foot else self.shape

    @property
    def underside(self) -> float:
        """Of a floor."""
        return self.height - _FLOOR_INCHES if self.bottom is None else self.bottom

    @property
    def corners(self) -> int:
        return len(self.outline) + len(self.foot or ()) + 4 * len(self.openings) + sum(map(len, self.holes))

    @property
    def dense(self) -> bool:
        """Ruins hide as dense woods do."""
        return self.kind == "ruin" or (self.kind == "woods" and self.density == "dense")


@lru_cache(maxsize=4096)
def _shape(outline: Outline, holes: tuple[Outline, ...]) -> shapely.Polygon:
    shape = shapely.Polygon(outline, holes)
    shapely.prepare(shape)
    return shape


@lru_cache(maxsize=1024)
def _footprint(outline: Outline, holes: tuple[Outline, ...], foot: Outline) -> shapely.Polygon:
    whole = shapely.union(shapely.Polygon(outline), shapely.Polygon(foot))
    shape = shapely.Polygon(shapely.get_exterior_ring(whole), holes)
    shapely.prepare(shape)
    return shape
