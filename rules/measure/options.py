"""The conventions of the players' own game."""

from typing import Annotated

from pydantic import Field

from tableumpire.board.conventions import Conventions
from tableumpire.board.inputs.complaints import checked
from tableumpire.board.inputs.fields import Inches, Number
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.catalogue import Switch
from tableumpire.rules.scenarios.scenario import Scenario


class Options(Conventions):
    move: Inches = 6
    rings: Annotated[tuple[Inches, ...], Field(max_length=12)] = (6, 12, 24)
    # At 0, the game has no such rule.
    coherency: Inches = 0
    engagement: Inches = 0
    deployment: Inches = 0
    objective: Inches = 3
    blast: Inches = 3
    cone: Inches = 8
    cone_degrees: Annotated[Number, Field(ge=1, le=180)] = 20
    aura: Inches = 6


@by_identity
def options_of(scenario: Scenario) -> Options:
    # A raid that has handed over to plain measuring has options of its own.
    return checked(Options, scenario.options if scenario.ruleset == "measure" else {}, ("options",))


def _length(key: str, label: str) -> Switch:
    return Switch(key=key, label=label, default=getattr(Options(), key), length=True)


SWITCHES = (
    _length("move", "The usual move"),
    Switch(key="range", label="Range is measured in", default="plan", choices=("plan", "3d")),
    Switch(key="range_from", label="Range starts at a base's", default="edge", choices=("edge", "centre")),
    Switch(key="sight_from", label="A figure sees from", default="head", choices=("head", "anywhere")),
    Switch(key="models_block", label="Other figures block sight", default=False),
    _length("coherency", "Widest gap within a unit (0 for any)"),
    _length("engagement", "Warn of a move that ends this near an enemy (0 for never)"),
    _length("deployment", "Depth of the deployment zones (0 for none)"),
    _length("objective", "Radius of a new objective"),
    _length("blast", "Width of a blast"),
    _length("cone", "Length of a cone"),
    Switch(key="cone_degrees", label="Spread of a cone, in degrees", default=Options().cone_degrees),
    _length("aura", "Reach of an aura"),
)
