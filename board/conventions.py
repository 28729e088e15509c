"""How range and sight are taken, which differs from one set of rules to another."""

from typing import Annotated, Literal

from tableumpire.board.inputs.fields import Typed, forgiving

RangeIn = Literal["plan", "3d"]
RangeFrom = Literal["edge", "centre"]
SightFrom = Literal["head", "anywhere"]


class Conventions(Typed):
    range: Annotated[RangeIn, forgiving(RangeIn)] = "plan"
    range_from: Annotated[RangeFrom, forgiving(RangeFrom, {"center": "centre"})] = "edge"
    models_block: bool = False
    sight_from: Annotated[SightFrom, forgiving(SightFrom)] = "head"


USUAL = Conventions()
