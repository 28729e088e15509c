"""Putting a roster's figures into a scenario, and giving them tags."""

from collections.abc import Callable, Collection
from typing import Any

from tableumpire.board.inputs.complaints import Complaint
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.spelling import slug
from tableumpire.board.table import DICTIONARIES, RESERVED_IDS, Table
from tableumpire.rules.engine.installed import all_rulesets, ruleset_named
from tableumpire.rules.scenarios.roster_file import Roster
from tableumpire.rules.scenarios.scenario import USUAL_RULESET, Data, Scenario
from tableumpire.rules.scenarios.scenario_file import scenario_from

# Given a dictionary, the ids in use and how many more are wanted: those ids, the best first.
ChooseTags = Callable[[str, Collection[int], int], list[int]]

_USUAL_TABLES = ((36, 36), (48, 48), (72, 48))
_TAGS = {"aruco", "qr"}


def scenario_for(roster: Roster, name: str) -> Scenario:
    """An empty scenario whose ruleset and table suit that roster."""
    figures = [entry.figure for entry in roster.entries]
    claims = {each: ruleset.claim(figures) for each, ruleset in all_rulesets().items()}
    ruleset = (
        max(claims, key=claims.__getitem__) if any(claims.values()) and not roster.is_army else USUAL_RULESET
    )
    tables = [Table(width=width, depth=depth) for width, depth in _USUAL_TABLES]
    places = [figure.at for figure in figures if figure.at]
    fitting = (each for each in tables if all(each.holds(*at) for at in places) and not roster.is_army)
    table = next(fitting, tables[-1])
    return Scenario.model_validate({"name": name, "ruleset": ruleset, "table": table})


def with_roster(scenario: Scenario, roster: Roster, choose_tags: ChooseTags) -> Scenario:
    """A figure already there by name takes what its row gives, and loses what its row leaves empty."""
    if roster.is_army and scenario.ruleset != USUAL_RULESET:
        rules, needed = (ruleset_named(name).title for name in (scenario.ruleset, USUAL_RULESET))
        raise BadInput(f'{roster.name}: an army list is for "{needed}", and this scenario is for "{rules}".')
    data = scenario.model_dump(mode="json", exclude_defaults=True)
    for weapon, reach in roster.ranges.items():
        weapons = data.setdefault("weapons", {})
        spelt = next((each for each in weapons if slug(each) == slug(weapon)), weapon)
        weapons[spelt] = {**weapons.get(spelt, {}), "range": reach}
    data["terrain"] = scenario.terrain
    pieces: dict[str, Data] = {piece["name"]: piece for piece in data.get("pieces", [])}
    wanting = []
    for entry in roster.entries:
        name, tags = entry.figure.name, entry.keys.keys() & _TAGS
        old = pieces.get(name, {})
        # An empty aruco asks to be given a tag, and the one that is already printed will do.
        gone = (entry.blanks - {"aruco"}) | entry.keys.keys() | (_TAGS if tags else set())
        kept = {key: value for key, value in old.items() if key not in gone}
        pieces[name] = {**(kept and _still_fitting(kept, entry.keys, data)), **entry.keys}
        if not tags and not kept.keys() & _TAGS and (not old or "aruco" in entry.blanks):
            wanting.append(name)
    data["pieces"] = list(pieces.values())
    try:
        give_tags(data, [pieces[name] for name in wanting], choose_tags)
        return scenario_from(data)
    except Complaint as complaint:
        raise BadInput(f"{roster.name}{_row_of(complaint, roster)}: {complaint}") from None


def _still_fitting(kept: Data, given: Data, data: dict[str, Any]) -> Data:
    """Without what the rules no longer allow him, such as the route of a sentry who has changed sides."""
    while True:
        try:
            scenario_from({**data, "pieces": [{**kept, **given}]})
        except Complaint as complaint:
            if complaint.place[:2] == ("pieces", 0) and (stale := kept.keys() & complaint.place[2:3]):
                kept = {key: value for key, value in kept.items() if key not in stale}
                continue
        return kept


def give_tags(data: dict[str, Any], wanting: list[Data], choose_tags: ChooseTags) -> None:
    """Tags those pieces of a scenario's data, and moves to a larger dictionary if they need it."""
    taken = {piece["aruco"] for piece in data["pieces"] if isinstance(piece.get("aruco"), int)}
    dictionary = data["table"].get("dictionary", Table.model_fields["dictionary"].default)
    codes = max(RESERVED_IDS + len(taken) + len(wanting), max(taken, default=0) + 1)
    # Each of a family begins with the codes of the one before, so tags already printed stay good.
    family = [name for name in DICTIONARIES if name.startswith(dictionary[:8]) and "X" in name[:8]]
    larger = [name for name in family if DICTIONARIES[name] >= max(codes, DICTIONARIES[dictionary])]
    dictionary = data["table"]["dictionary"] = (larger or family[-1:] or [dictionary])[0]
    tags = choose_tags(dictionary, taken, len(wanting)) if wanting else []
    if len(tags) < len(wanting):
        raise Complaint(
            f"{dictionary} has {len(tags)} tags left, for {len(wanting)} figures. "
            'Give some a QR code or no tag (in a roster: "none" under aruco), or change the dictionary.'
        )
    for piece, tag in zip(wanting, tags, strict=True):
        piece["aruco"] = tag


def _row_of(complaint: Complaint, roster: Roster) -> str:
    named = (entry.row for entry in roster.entries if f'"{entry.figure.name}"' in str(complaint))
    return next((f", row {row}" for row in named if row), "")
