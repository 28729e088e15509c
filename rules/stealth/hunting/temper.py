"""The house numbers of the hunt, under `[options.hunt]`."""

from typing import Annotated

from pydantic import Field

from tableumpire.board.inputs.fields import Inches, Number, Typed, Whole

Share = Annotated[Number, Field(ge=0, le=1)]


class Temper(Typed):
    guards: Share
    patience: Whole
    falls_back: Share
    caution: Annotated[Number, Field(ge=0, le=100)]


class HuntOptions(Typed):
    guard_within: Inches
    lies_low: Share
    cautious: Temper
    normal: Temper
    aggressive: Temper
