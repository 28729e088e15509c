"""A miniature as a physical thing, and where it stands."""

import math
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from tableumpire.board.inputs.fields import MM_PER_INCH, Inches, Name, Number, Point, Typed, Whole, forgiving

Mount = Literal["tab", "top"]
Millimetres = Annotated[Number, Field(ge=1, le=1000)]

USUAL_HEIGHT_MM = 32


class Stance(NamedTuple):
    """The centre of a base. `z` is what it stands on; the truth lies within `error` 95 times in 100."""

    x: float
    y: float
    z: float = 0.0
    facing: float = 0.0
    error: float = 0.0

    @property
    def point(self) -> Point:
        return self.x, self.y

    def gap(self, other: "Stance") -> float:
        return math.hypot(other.x - self.x, other.y - self.y)


class Die(NamedTuple):
    """`value` is the top face, or None when it could not be read."""

    colour: Literal["red", "green"]
    value: int | None
    x: float
    y: float
    z: float = 0.0


def turn_between(facing: float, other: float) -> float:
    """Degrees anticlockwise from one facing to the other, from -180 to 180."""
    return (other - facing + 180) % 360 - 180


def bearing(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) % 360


class Piece(Typed):
    name: Name
    side: Name
    aruco: Whole | None = None
    qr: Name | None = None
    tag_mm: Annotated[Number, Field(ge=4, le=200)] = 18
    base_mm: Millimetres | tuple[Millimetres, Millimetres] = 25
    height_mm: Millimetres = USUAL_HEIGHT_MM
    mount: Annotated[Mount, forgiving(Mount)] = "tab"
    elevation: Inches = 0

    @field_validator("base_mm", mode="before")
    @classmethod
    def _is_a_diameter_or_two_sides(cls, given: object) -> object:
        if isinstance(given, list | tuple) and len(given) != 2:
            raise ValueError("should be a diameter, or [width, length].")
        return given

    @model_validator(mode="after")
    def _has_one_tag(self) -> Self:
        if self.aruco is not None and self.qr is not None:
            raise ValueError("it has both an aruco and a qr tag. Keep one.")
        return self

    @property
    def code(self) -> int | str | None:
        """The ArUco id or the QR code's text; None for a piece that is moved on the tablet."""
        return self.qr if self.aruco is None else self.aruco

    @property
    def is_round(self) -> bool:
        return not isinstance(self.base_mm, tuple)

    @property
    def base(self) -> tuple[float, float]:
        """Width, and length along the facing, in inches."""
        width, length = self.base_mm if isinstance(self.base_mm, tuple) else (self.base_mm, self.base_mm)
        return width / MM_PER_INCH, length / MM_PER_INCH

    @property
    def radius(self) -> float:
        """How far from an obstacle its centre keeps: half the base's width."""
        return self.base[0] / 2

    @property
    def height(self) -> float:
        return self.height_mm / MM_PER_INCH

    @property
    def tag_size(self) -> float:
        """The side of the black square, in inches."""
        return self.tag_mm / MM_PER_INCH

    @property
    def tag_behind(self) -> float:
        """From the tag's centre ahead to the base's centre."""
        return 0.0 if self.mount == "top" else self.base[1] / 2 + self.tag_size * (1 / 6 + 1 / 2)

    @property
    def tag_lift(self) -> float:
        """The tag's height above the ground under the piece."""
        return self.height + self.elevation if self.mount == "top" else 0.0
