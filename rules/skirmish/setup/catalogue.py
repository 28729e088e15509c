"""What the set-up guide offers for a skirmish."""

from typing import cast, get_args

from pydantic import JsonValue

from tableumpire.rules.engine.catalogue import Catalogue, PieceField, Preset, Switch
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
        Preset(label=label, keys={"suit": suit, "training": training, "weapons": [*weapons]}, team=True)
        for label, suit, training, *weapons in _TROOPS
    )
    return Catalogue(
        sides=("red", "black"),
        presets=(*troops, *(_machine(key, profile) for key, profile in tables.profiles.entries.items())),
        fields=(
            PieceField(key="team", label="Team", kind="text", placeholder="Acts alone", on_tile=True),
            PieceField(
                key="profile", label="Profile", kind="word", choices=(*tables.profiles.entries,), on_tile=True
            ),
            PieceField(key="suit", label="Suit", kind="word", choices=(*tables.suits.entries,), on_tile=True),
            PieceField(key="training", label="Training", kind="word", choices=(*tables.training.entries,)),
            PieceField(
                key="weapons", label="Weapons", kind="words", choices=(*tables.weapons.entries,), on_tile=True
            ),
            PieceField(key="figures", label="Figures on the base", kind="count", default=1),
        ),
        switches=switches(),
    )


def _machine(key: str, profile: Profile) -> Preset:
    label = profile.label[0].upper() + profile.label[1:]
    return Preset(label=label, keys={"profile": key, **_MODELS[profile.kind]})


def switches() -> tuple[Switch, ...]:
    plain = tuple(
        Switch(
            key=key,
            label=str(field.description),
            default=field.default,
            choices=get_args(field.annotation),
            **cast(dict[str, bool], field.json_schema_extra),
        )
        for key, field in Options.model_fields.items()
        if not isinstance(field.default, tuple)
    )
    label = str(Options.model_fields["automatic"].description)
    return Switch(key="automatic", label=label, default=[], of_sides=True), *plain
