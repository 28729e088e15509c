"""What a scenario holds: the table, its terrain, the forces and the ruleset's options."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, Self, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field, JsonValue, field_validator, model_validator

from tableumpire.board.ground import Board, board_of
from tableumpire.board.inputs import limits
from tableumpire.board.inputs.fields import Inches, Name, Number, Point, Typed, Whole, forgiving
from tableumpire.board.pieces import Piece
from tableumpire.board.table import DICTIONARIES, RESERVED_IDS, Table
from tableumpire.board.terrain import Terrain
from tableumpire.rules.engine.caches import by_identity

FORMAT = 1
# For a scenario that names none.
USUAL_RULESET = "measure"

Status = Literal["moved", "sneaking", "fired", "bouncing"]
Data = dict[str, JsonValue]
Keys = TypeVar("Keys", bound=Typed)


def _its_words(given: object) -> object:
    return [word for word in given.split(",") if word.strip()] if isinstance(given, str) else given


# A list of words may be typed as one text.
WordsOrText = BeforeValidator(_its_words)


class Keyed(Typed):
    """Also holds the rulesets' keys, as JSON. `scenarios.keys` checks them when they are typed."""

    model_config = ConfigDict(extra="allow")

    def keyed(self, keys: type[Keys]) -> Keys:
        """One ruleset's keys, with their defaults."""
        return keys.model_validate(
            {k: v for k, v in (self.model_extra or {}).items() if k in keys.model_fields}
        )

    def with_keys(self, keys: Typed) -> Self:
        return self.model_copy(update=keys.model_dump(mode="json"))


class Figure(Keyed, Piece):
    """One entry of the roster."""

    model_config = Keyed.model_config

    team: Name | None = None
    figures: Annotated[Whole, Field(ge=1, le=100)] = 1  # on its one base
    at: Point | None = None
    z: Inches = 0  # of the surface that it stands on, where there is a choice
    facing: Number = 0
    status: Annotated[tuple[Annotated[Status, forgiving(Status)], ...], WordsOrText] = ()
    # Deployed on the tablet alone, and kept from the players' view until it is revealed.
    secret: bool = False
    notes: Annotated[str, Field(max_length=2000)] = ""

    def __hash__(self) -> int:
        # Caches hash a figure thousands of times a move, and these few keys tell nearly all apart.
        return hash((self.name, self.at, self.facing, self.height_mm))


class Scenario(Keyed):
    format: int = FORMAT
    name: Name = "Untitled game"
    ruleset: str = USUAL_RULESET
    notes: Annotated[str, Field(max_length=10_000)] = ""
    table: Table
    options: Data = Field(default_factory=dict)  # the ruleset checks them
    terrain: tuple[Terrain, ...] = ()
    pieces: tuple[Figure, ...] = ()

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
        sides: dict[str, str] = {}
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
        for piece in self.pieces:
            if piece.at and (fault := self.off_the_table(f'piece "{piece.name}"', piece.at)):
                raise ValueError(fault)

    def off_the_table(self, what: str, at: Point) -> str | None:
        """What is wrong with that place in a scenario file, if anything."""
        return (
            None
            if self.table.holds(*at)
            else f"{what} is at [{at[0]:g}, {at[1]:g}], off the {self.table.width:g} by {self.table.depth:g} "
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
