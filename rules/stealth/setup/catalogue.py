"""What the set-up guide offers for a raid."""

from typing import get_args

from tableumpire.board.table import Edge
from tableumpire.rules.engine.catalogue import Catalogue, PieceField, Preset, Switch
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.pressure.setting import LEVELS
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS, Duty, Unit
from tableumpire.rules.stealth.setup.options import Aggression, Alarm, Combat, defaults_at, options_of

_VEHICLE = {"base_mm": [60, 100], "height_mm": 40, "mount": "top", "tag_mm": 30}
_CHOICES = {"combat": get_args(Combat), "alarm": get_args(Alarm), "aggression": get_args(Aggression)}
_LENGTHS = ("move", "arrival", "hearing", "distract_range")
# A star marks a house number.
_LABELS = {
    "combat": "The fight after the alarm",
    "alarm": "What raises the alarm (suspicion is slower)",
    "aggression": "The defenders' aggression",
    "dawn": "*Turns until dawn (0 for no limit)",
    "guard_change": "*Turns between changes of guard (0 for none)",
    "reinforcements": "*Reinforcements after the alarm",
    "restless": "*Patrols sometimes pause, turn round or change route",
    "contacts": "*A guard may be nothing until he is seen",
    "blind": "*Moves stand, and nothing is foretold",
    "move": "A move",
    "arc": "*A sentry's arc, in degrees",
    "arrival": "*How near a sentry comes to a die",
    "carry_on": "Sentries carry on past a point with the move they have left",
    "noise_by_path": "Measure to noises by the walk, not the straight line",
    "hearing": "The furthest noise heard (0 for any)",
    "distract_range": "*How far a distraction is thrown",
    "distract_on": "*A distraction needs",
    "kill_on": "*A stealth kill needs",
    "task_on": "*The task needs",
    "sneak_troops_and_recon_only": "Only troops and recon vehicles may sneak",
    "sneak_no_vehicles_in_woods": "No vehicle may sneak in woods or ruins",
    "sneak_free_facing": "Any facing after a sneak",
    "sneak_and_act": "A sneak may go with a second action that is not a move",
}

_CATALOGUE = Catalogue(
    sides=(INFILTRATORS, DEFENDERS),
    presets=(
        Preset(label="Infiltrator", keys={"side": INFILTRATORS}),
        Preset(label="Patrolling sentry", keys={"side": DEFENDERS, "sentry": "patrol"}),
        Preset(label="Static sentry", keys={"side": DEFENDERS, "sentry": "static"}),
        Preset(label="Reinforcement", keys={"side": DEFENDERS, "sentry": "reserve"}),
        Preset(label="Recon vehicle", keys={"side": INFILTRATORS, "unit": "recon", **_VEHICLE}),
        Preset(label="Vehicle", keys={"side": INFILTRATORS, "unit": "vehicle", **_VEHICLE}),
    ),
    fields=(
        PieceField(
            key="sentry",
            label="Sentry",
            kind="word",
            choices=get_args(Duty),
            only_with={"side": DEFENDERS},
            on_tile=True,
        ),
        PieceField(key="unit", label="Unit", kind="word", choices=get_args(Unit)),
        PieceField(
            key="route",
            label="Route: the red dice, in order",
            kind="digits",
            placeholder="Rolled at the start",
            only_with={"sentry": "patrol"},
            clears=("next",),
        ),
    ),
    switches=(
        Switch(
            key="pressure",
            label="Pressure and surprise",
            default="calm",
            choices=tuple(LEVELS),
            about=tuple(LEVELS.values()),
            house=True,
        ),
        Switch(
            key="defenders_edge",
            label="The defenders' edge",
            default="far",
            choices=get_args(Edge),
            of_table=True,
        ),
    ),
)


def catalogue(scenario: Scenario) -> Catalogue:
    defaults = defaults_at(options_of(scenario).pressure, scenario.table)
    switches = (
        Switch(
            key=key,
            label=label.lstrip("*"),
            default=defaults[key],
            choices=_CHOICES.get(key, ()),
            length=key in _LENGTHS,
            house=label.startswith("*"),
        )
        for key, label in _LABELS.items()
    )
    return _CATALOGUE.but(switches=(*_CATALOGUE.switches, *switches))
