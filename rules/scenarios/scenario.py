"""What a scenario holds: the table, its terrain, the forces and the ruleset's options."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, field_validator, model_validator

from tableumpire.board.ground import Board, board_of
from tableumpire.board.inputs import limits
from tableumpire.board.inputs.fields import Name, Number, Point, Typed, forgiving
from tableumpire.board.pieces import Piece
from tableumpire.board.table import DICTIONARIES, RESERVED_IDS, Table
from tableumpire.board.terrain import Terrain
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.skirmish.setup.keys import SkirmishKeys
from tableumpire.rules.stealth.setup.keys import PointNumber, StealthKeys

FORMAT = 1

RulesetName = Literal["stealth", "sf-skirmish", "measure"]
Status = Literal["moved", "sneaking", "fired", "bouncing"]
Data = dict[str, JsonValue]


class Figure(StealthKeys, SkirmishKeys, Piece):
    """One entry of the roster."""

    at: Point | None = None
    facing: Number = 0
    status: tuple[Annotated[Status, forgiving(Status)], ...] = ()
    # Deployed on the tablet alone, and kept from the players' view until it is revealed.
    secret: bool = False
    notes: Annotated[str, Field(max_length=2000)] = ""

    @field_validator("status", "weapons", mode="before")
    @classmethod
    def _text_is_a_list_of_its_words(cls, given: object) -> object:
        return [word for word in given.split(",") if word.strip()] if isinstance(given, str) else given


class PatrolPoint(Typed):
    number: PointNumber
    at: Point


class Noise(Typed):
    at: Point


class Scenario(Typed):
    format: int = FORMAT
    name: Name = "Untitled game"
    ruleset: Annotated[RulesetName, forgiving(RulesetName, {"skirmish": "sf-skirmish"})] = "measure"
    notes: Annotated[str, Field(max_length=10_000)] = ""
    table: Table
    # The ruleset checks these five, as only it knows their keys.
    options: Data = Field(default_factory=dict)
    suits: Data = Field(default_factory=dict)
    training: Data = Field(default_factory=dict)
    weapons: Data = Field(default_factory=dict)
    profiles: Data = Field(default_factory=dict)
    terrain: tuple[Terrain, ...] = ()
    pieces: tuple[Figure, ...] = ()
    patrol_points: Annotated[tuple[PatrolPoint, ...], Field(max_length=6)] = ()
    noises: Annotated[tuple[Noise, ...], Field(max_length=100)] = ()

    @model_validator(mode="before")
    @classmethod
    def _is_ours_and_within_limits(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        version = given.get("format", FORMAT)
        if isinstance(version, int | float) and version > FORMAT:
            raise ValueError(
                f"it is in scenario format {version}, and this program reads format {FORMAT}. "
                "Update Table Umpire."
            )
        for key, most in (("pieces", limits.PIECES), ("terrain", limits.TERRAIN_CORNERS // 3)):
            if isinstance(given.get(key), list | tuple) and len(given[key]) > most:
                raise ValueError(f"it has {len(given[key])} [[{key}]], and the limit is {most}.")
        return given

    @field_validator("format")
    @classmethod
    def _is_a_known_format(cls, version: int) -> int:
        if version != FORMAT:
            raise ValueError(f"should be {FORMAT}.")
        return version

    @field_validator("pieces")
    @classmethod
    def _spell_each_side_and_team_one_way(cls, pieces: tuple[Figure, ...]) -> tuple[Figure, ...]:
        sides = {side: side for side in ("defenders", "infiltrators")}
        teams: dict[tuple[str, str], str] = {}
        return tuple(
            piece.but(
                side=sides.setdefault(piece.side.casefold(), piece.side),
                team=piece.team
                and teams.setdefault((piece.side.casefold(), piece.team.casefold()), piece.team),
            )
            for piece in pieces
        )

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if sum(feature.corners for feature in self.terrain) > limits.TERRAIN_CORNERS:
            raise ValueError(f"its terrain has more than the limit of {limits.TERRAIN_CORNERS} corners.")
        _no_twins("pieces are named", (f'"{piece.name}"' for piece in self.pieces))
        _no_twins("terrain features are named", (f'"{feature.name}"' for feature in self.terrain))
        _no_twins("patrol points are numbered", (str(point.number) for point in self.patrol_points))
        self._check_tags()
        self._check_places()
        return self

    def _check_tags(self) -> None:
        codes = DICTIONARIES[self.table.dictionary]
        owners: dict[int | str, str] = {}
        for piece in self.pieces:
            if piece.aruco is not None and not RESERVED_IDS <= piece.aruco < codes:
                cause = "is kept for anchor cards" if piece.aruco < RESERVED_IDS else "does not exist"
                raise ValueError(
                    f'piece "{piece.name}": tag {piece.aruco} {cause}. '
                    f"With {self.table.dictionary} use {RESERVED_IDS} to {codes - 1}."
                )
            if piece.code is not None and owners.setdefault(piece.code, piece.name) != piece.name:
                raise ValueError(
                    f'pieces "{owners[piece.code]}" and "{piece.name}" both have tag {piece.code}. '
                    "Give each its own."
                )

    def _check_places(self) -> None:
        places = [(f'piece "{piece.name}"', piece.at) for piece in self.pieces if piece.at]
        places += [(f"patrol point {point.number}", point.at) for point in self.patrol_points]
        places += [("a noise", noise.at) for noise in self.noises]
        for what, (x, y) in places:
            if not self.table.holds(x, y):
                raise ValueError(
                    f"{what} is at [{x:g}, {y:g}], off the {self.table.width:g} by {self.table.depth:g} "
                    "table. Positions are in inches from the near left corner."
                )

    @property
    def board(self) -> Board:
        return _board(self)

    @property
    def roster(self) -> Mapping[str, Figure]:
        return _roster(self)

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(piece.side for piece in self.pieces))


@by_identity
def _board(scenario: Scenario) -> Board:
    return board_of(scenario.table, scenario.terrain)


@by_identity
def _roster(scenario: Scenario) -> dict[str, Figure]:
    return {piece.name: piece for piece in scenario.pieces}


def _no_twins(what: str, names: Iterable[str]) -> None:
    met: set[str] = set()
    for name in names:
        if name in met:
            raise ValueError(f"two {what} {name}. Change one of them.")
        met.add(name)
