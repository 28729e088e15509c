"""What the set-up guide offers for a skirmish."""

from typing import get_args

from pydantic import JsonValue

from tableumpire.rules.engine.offers import Catalogue, Preset, Switch
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.skirmish.setup.options import Options
from tableumpire.rules.skirmish.setup.tables import Profile, tables_of

_TROOPS = (
    ("Marine", "combat", "marine", "rifle", "ugl"),
    ("Marine with SAW", "combat", "marine", "saw"),
    ("Marine with rocket launcher", "combat", "marine", "rocket-launcher", "pistol"),
    ("Power armour", "power-armour", "marine", "power-rifle"),
    ("Power armour with HSW", "power-armour", "marine", "hsw"),
    ("Sniper", "combat", "sniper", "rifle"),
    ("Contractor or pirate", "work", "contractor", "rifle"),
    ("Cargo hand with shotgun", "heavy-work", "contractor", "shotgun"),
    ("Civilian", "light-vac", "civilian"),
)
# Usual sizes of the models, for players to correct.
_MODELS: dict[str, dict[str, JsonValue]] = {
    "vehicle": {"base_mm": [60, 100], "height_mm": 40, "mount": "top", "tag_mm": 30},
    "flyer": {"base_mm": 60, "height_mm": 30, "mount": "top", "tag_mm": 30, "elevation": 2},
    "bot": {"base_mm": 30, "height_mm": 25},
}


def catalogue(scenario: Scenario) -> Catalogue:
    tables = tables_of(scenario)
    troops = (
        Preset(label=label, keys={"suit": suit, "training": training, "weapons": [*weapons]})
        for label, suit, training, *weapons in _TROOPS
    )
    return Catalogue(
        sides=("red", "black"),
        presets=(*troops, *(_machine(key, profile) for key, profile in tables.profiles.entries.items())),
        words={
            "suit": tuple(tables.suits.entries),
            "training": tuple(tables.training.entries),
            "weapons": tuple(tables.weapons.entries),
            "profile": tuple(tables.profiles.entries),
        },
        switches=switches(),
    )


def _machine(key: str, profile: Profile) -> Preset:
    label = profile.label[0].upper() + profile.label[1:]
    return Preset(label=label, keys={"profile": key, **_MODELS[profile.kind]})


def switches() -> tuple[Switch, ...]:
    return tuple(
        Switch(
            key=key,
            label=str(field.description),
            default=field.default,
            choices=get_args(field.annotation),
            house=bool(field.json_schema_extra),
        )
        for key, field in Options.model_fields.items()
        if not isinstance(field.default, tuple)
    )
