"""Words, data tables, options and verdicts."""

from importlib.resources import files
from itertools import combinations

import pytest
import shapely.affinity

from tableumpire.board.inputs.complaints import Complaint
from tableumpire.board.ranges import footprint
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.state import new_game
from tableumpire.rules.scenarios.scenario_file import parse_scenario, scenario_from
from tableumpire.rules.skirmish.setup.forces import forces_of
from tests.rules.skirmish.battles import HULL, Battle, black, box, red, scenario

RULES = ruleset_named("sf-skirmish")


def kit(tables=None, **keys):
    return forces_of(scenario_from(scenario(red("r", 5, 5, **keys), tables=tables))).kits["r"]


def arms(**keys):
    return [weapon.label for weapon in kit(**keys).weapons]


def reported(*pieces, **more):
    return RULES.verdict(new_game(scenario_from(scenario(*pieces, **more))), "r", "b").reported


def test_words_are_forgiving():
    assert str(kit(suit="Power Armor", training="PIRATE").label) == "contractor, power armour"
    assert str(kit(suit="heavy vac suit").label) == "marine, heavy work suit"
    assert arms(weapons="AR/UGL") == arms(weapons=["ar-ugl"]) == arms(weapons="AR + UGL") == ["rifle", "UGL"]
    assert kit(profile="Paladin MBT").armour == (10, 8)


def test_a_bare_figure_is_a_marine_with_a_rifle_and_a_civilian_is_unarmed():
    assert (str(kit().label), arms()) == ("marine, combat suit", ["rifle"])
    assert arms(training="civilian") == arms(weapons="none") == []
    assert arms(suit="power-armour", weapons="hsw") == ["HSW", "grenades"]


@pytest.mark.parametrize(
    ("keys", "more", "message"),
    [
        ({"suit": "combt"}, {}, 'piece "r", suit: "combt" is not known. Did you mean "combat"?'),
        ({"weapons": ["rifle", "shotgnu"]}, {}, 'Did you mean "shotgun"?'),
        ({"profile": "palladin"}, {}, 'Did you mean "paladin"?'),
        ({"profile": "imp", "figures": 2}, {}, "one model"),
        ({}, {"half_rof": "dwon"}, 'options, half_rof: "dwon" is not known. Did you mean "down"?'),
        ({}, {"turn_limt": 3}, 'Did you mean "turn_limit"?'),
        ({}, {"tables": {"weapons": {"rifel": {"range": 3}}}}, 'Did you mean "rifle"?'),
        ({}, {"tables": {"weapons": {"rifle": {"rnge": 3}}}}, "weapons, rifle, rnge: is not a known key"),
        ({}, {"tables": {"weapons": {"rifle": 3}}}, "under [weapons.rifle]"),
        ({}, {"tables": {"suits": {"combat": {"move": "fast"}}}}, 'such as "2d6+3"'),
        ({}, {"tables": {"profiles": {"bike": {"like": "feret"}}}}, 'Did you mean "ferret"?'),
        ({}, {"tables": {"profiles": {"bike": {"weapons": "sow"}}}}, "profiles, bike, weapons"),
    ],
)
def test_a_wrong_word_is_named_with_its_cure(keys, more, message):
    with pytest.raises(Complaint) as raised:
        RULES.check(scenario_from(scenario(red("r", 5, 5, **keys), **more)))
    assert message in str(raised.value)


def test_a_scenario_changes_an_entry_and_keeps_the_rest_of_it():
    changed = kit({"suits": {"Power Armor": {"save": 2}}}, suit="power-armour")
    assert (changed.save, changed.spot) == (2, 3)


def test_an_entry_named_by_another_name_leaves_the_original_alone():
    tables = {"profiles": {"tank": {"front": 12}}}
    assert (kit(tables, profile="tank").armour, kit(tables, profile="paladin").armour) == ((12, 8), (10, 8))


def test_a_jet_bike_needs_no_code():
    tables = {
        "weapons": {"twin-laser": {"like": "saw", "ap": 1}},
        "profiles": {
            "jet-bike": {"move": 12, "fast": "2d6+12", "save": 5, "hovers": True, "weapons": "twin laser"}
        },
    }
    wall = box("wall", "wall", 12, 0, 12.3, 48)
    battle = Battle(red("bike", 8, 10, profile="Jet Bike"), black("b", 30, 10), terrain=[wall], tables=tables)
    battle.order("bike", "advance")
    battle.drag("bike", 19, 10)
    assert str(battle.offered["confirm"].label) == "Confirm the move"
    battle.act("confirm")
    assert "twin laser: 2 dice on 4+" in str(battle.targets["b"].why)


def test_every_preset_and_default_switch_makes_a_good_scenario():
    catalogue = RULES.catalogue(scenario_from(scenario()))
    pieces = [{"name": preset.label, "side": "red", **preset.keys} for preset in catalogue.presets]
    options = {switch.key: switch.default for switch in catalogue.switches}
    assert len(forces_of(scenario_from(scenario(*pieces, **options))).kits) == len(pieces)
    assert {switch.key for switch in catalogue.switches if switch.house} >= {"coherency", "smoke_radius"}


@pytest.mark.parametrize(
    ("feature", "chance"),
    [
        (box("wall", "wall", 19, 5, 19.3, 15), "1/12"),
        (box("hedge", "hedge", 19, 5, 19.3, 15), "1/6"),
        (box("woods", "woods", 19, 5, 22, 15), "1/6"),
        (box("ruin", "ruin", 19, 5, 22, 15), "1/12"),
        (box("trench", "trench", 19, 5, 22, 15), "1/12"),
        (box("clutter", "clutter", 19, 5, 22, 15), "1/4"),
        (box("block", "building", 14, 5, 16, 15), "0"),
    ],
)
def test_cover_comes_from_the_geometry(feature, chance):
    assert reported(red("r", 10, 10), black("b", 20, 10), terrain=[feature])["casualty_chance"] == chance


@pytest.mark.parametrize("keys", [{"weapons": "rocket-launcher"}, {"profile": "gunbot"}, {"weapons": "none"}])
def test_what_cannot_fire_after_a_slow_move_reports_no_chance(keys):
    assert reported(red("r", 10, 10, **keys), black("b", 20, 10)) == {
        "spot_chance": "1/2",
        "casualty_chance": "0",
    }


def test_a_range_includes_its_limit():
    chances = [
        reported(red("r", 10, 10, weapons="pistol"), black("b", x, 10))["casualty_chance"]
        for x in (23, 23.01)
    ]
    assert chances == ["1/4", "0"]


@pytest.mark.parametrize(("facing", "chance"), [(180, "1/9"), (135, "1/9"), (134, "1/3"), (0, "1/3")])
def test_the_struck_facing_comes_from_the_way_the_vehicle_points(facing, chance):
    tank = black("b", 20, 10, profile="paladin", facing=facing, **HULL)
    assert reported(red("r", 10, 10, profile="paladin"), tank)["casualty_chance"] == chance


def test_the_sample_keeps_its_tabs_and_anchor_cards_clear():
    text = files("tableumpire").joinpath("samples/meeting.toml").read_text("utf-8")
    game = new_game(parse_scenario(text, "meeting.toml"))
    shapes = [
        shapely.Point(at).buffer(1.6, cap_style="square")
        for at in game.scenario.table.anchor_centres().values()
    ]
    for name in game.pieces:
        figure, place = game.standing(name)
        core, radius = footprint(game.standing(name))
        tab = shapely.Point(place.x - figure.tag_behind, place.y).buffer(
            figure.tag_size * 2 / 3, cap_style="square"
        )
        shapes.append(core.buffer(radius) | shapely.affinity.rotate(tab, place.facing, place.point))
        assert figure.aruco >= 10
    assert not any(one.intersects(other) for one, other in combinations(shapes, 2))
