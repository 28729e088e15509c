"""What the guide's page may ask of the terrain. Points are as they appear from any `viewpoint`."""

from typing import Annotated, Literal

from pydantic import Field

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.fields import Inches, Name, Number, Point, Record
from tableumpire.board.terrain import Terrain
from tableumpire.rules.scenarios.scenario import Data

Points = Annotated[tuple[Point, ...], Field(max_length=limits.TERRAIN_CORNERS)]
Viewpoint = tuple[Number, Number, Annotated[Inches, Field(ge=1)]]
Tool = Literal["rectangle", "wall", "freehand"]


class Trace(Record):
    """A feature drawn with a finger."""

    type: Literal["trace"]
    tool: Tool
    points: Annotated[Points, Field(min_length=2)]
    keys: Data
    viewpoint: Viewpoint | None = None


class ChangeTerrain(Record):
    """`rings` are the outline and then the holes."""

    type: Literal["change-terrain"]
    name: Name
    keys: Data = Field(default_factory=dict)
    rings: Annotated[tuple[Points, ...], Field(max_length=limits.TERRAIN_CORNERS // 3)] = ()
    viewpoint: Viewpoint | None = None


class CarveTerrain(Record):
    """A part drawn on a feature. A window or a door may be a tap; `storey` is the height of its floor."""

    type: Literal["carve-terrain"]
    name: Name
    part: Literal["foot", "hole", "window", "door"]
    tool: Tool = "freehand"
    points: Annotated[Points, Field(min_length=1)]
    storey: Inches = 0
    viewpoint: Viewpoint | None = None


class MoveTerrain(Record):
    """With its floors. It turns anticlockwise about its middle."""

    type: Literal["move-terrain"]
    name: Name
    by: tuple[Number, Number] = (0, 0)
    degrees: Number = 0
    viewpoint: Viewpoint | None = None


class DuplicateTerrain(Record):
    type: Literal["duplicate-terrain"]
    name: Name


class StampTerrain(Record):
    """Features that belong together, put down with their middle at a point of the table."""

    type: Literal["stamp-terrain"]
    terrain: Annotated[tuple[Terrain, ...], Field(min_length=1, max_length=50)]
    at: Point


class RemoveTerrain(Record):
    type: Literal["remove-terrain"]
    name: Name


TerrainEdit = (
    Trace | ChangeTerrain | CarveTerrain | MoveTerrain | DuplicateTerrain | StampTerrain | RemoveTerrain
)


class Named(Record):
    name: Name
