"""What the Terrain step may ask of a survey from photos taken round the table."""

from collections.abc import Mapping
from typing import Annotated, Protocol

from pydantic import Field

from tableumpire.board.inputs.fields import Inches, Record, Whole
from tableumpire.board.terrain import Kind


class Correction(Record):
    """Of one feature on offer. What is not given stays as it was."""

    id: Whole
    kind: Kind | None = None
    height: Annotated[Inches, Field(gt=0)] | None = None
    left_out: bool = False


class WalkRound(Protocol):
    def state(self) -> Mapping[str, object]: ...

    def add_photo(self, data: bytes, name: str) -> None: ...

    def measure(self) -> None:
        """Returns at once. The state shows the progress."""

    def correct(self, correction: Correction) -> None: ...

    def accept(self) -> None: ...

    def forget(self) -> None: ...

    def plan(self) -> bytes | None:
        """The table as it was measured, from straight above, as a JPEG."""
