import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tableumpire.board.inputs.errors import BadInput
from tableumpire.rules.scenarios.scenario_file import (
    load_scenario,
    parse_scenario,
    scenario_from,
    scenario_toml,
)

TEXT = """\
format = 1
name = "Yard"
ruleset = "measure"

[table]
width = 36
depth = 24

[[terrain]]
name = "copse"
kind = "woods"
height = 3
outline = [[2, 2], [8, 2], [8, 8], [2, 8]]

[[pieces]]
name = "Ash"
side = "red"
aruco = 17
at = [10, 10]

[[pieces]]
name = "Birch"
side = "blue"
aruco = 18
base_mm = [30, 60]
"""


def test_a_scenario_survives_being_saved():
    scenario = parse_scenario(TEXT, "yard.toml")
    assert parse_scenario(scenario_toml(scenario), "again.toml") == scenario
    assert scenario.roster["Birch"].base_mm == (30, 60)


def test_words_and_keys_may_be_typed_in_any_case():
    typed = TEXT.replace('"woods"', '" Woods"').replace("aruco", "ArUco").replace('"measure"', '"Measure"')
    assert parse_scenario(typed, "a") == parse_scenario(TEXT, "b")


def test_no_break_spaces_from_a_web_page_are_spaces():
    assert parse_scenario(TEXT.replace(" ", "\u00a0"), "a") == parse_scenario(TEXT, "b")


def test_lists_may_be_headed_in_mixed_case_and_pasted_with_their_fence():
    typed = f"```toml\n{TEXT.replace('[[pieces]]', '[[Pieces]]', 1)}```\n"
    assert parse_scenario(typed, "a") == parse_scenario(TEXT, "b")


def test_options_and_lists_of_words_are_kept_as_the_rules_spell_them():
    options = '[options]\nTurn-Limit = "6"\nTies = "Reroll"\ncrash_damage = "No"\n'
    typed = TEXT.replace("measure", "SF Skirmish") + f'weapons = "Power Rifle, pistol"\n{options}'
    scenario = parse_scenario(typed, "a")
    assert scenario.options == {"turn_limit": 6, "ties": "reroll", "crash_damage": False}
    assert scenario.pieces[1].weapons == ["power-rifle", "pistol"]


def test_a_byte_order_mark_is_passed_over(tmp_path):
    (tmp_path / "yard.toml").write_text(TEXT, encoding="utf-8-sig")
    assert load_scenario(tmp_path / "yard.toml").name == "Yard"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "base_mm",
            "base_m",
            r'line 25: piece "Birch", base_m: is not a known key. Did you mean "base_mm"\?',
        ),
        ('"woods"', '"wods"', r'line 11: terrain "copse", kind: .* Did you mean "woods"\?'),
        ("aruco = 18", "aruco = 17", '"Ash" and "Birch" both have tag 17'),
        ("aruco = 18", "aruco = 3", "tag 3 is kept for anchor cards"),
        ("aruco = 18", "aruco = 100", "use 10 to 99"),
        ('"Birch"', '"Ash"', 'two pieces are named "Ash"'),
        ("[8, 8], [2, 8]", "[2, 8], [8, 8]", 'line 9: terrain "copse": its outline crosses itself'),
        ("[8, 8], [2, 8]", "[5, 2]", "has no area"),
        ("at = [10, 10]", "at = [10, 30]", "off the 36 by 24 table"),
        ("width = 36", "width = nan", "line 6: table, width: should be an ordinary number"),
        ("width = 36", "width = true", "should be a number"),
        ("depth = 24", "", "table, depth: is missing"),
        ("format = 1", "format = 2\nwind = 3", "scenario format 2, and this program reads format 1"),
        ('"Yard"', "“Yard”", "curly quotes"),
        ('"woods"', "woods", "line 11: `kind = woods` is not valid TOML. Put text in quotes"),
        ("height = 3", "height = 2,5", "line 12: .*decimal with a point"),
        ("height = 3", 'height = 3"', "line 12: .*without its unit"),
        ("height = 3", "height: 3", "line 12: .*Put = between"),
        ("height = 3", "objective = True", "line 12: .*in small letters"),
        ("height = 3", "height = 3\nheight = 4", "line 13: .*given twice"),
        ("[2, 8]]", "[2, 8]\nobjective = true", "line 14: .*just above, look for a missing"),
        ("[[terrain]]", "[terrain]", "line 9: terrain: .*two brackets"),
        ("aruco = 17", "tag = 17", 'line 18: .*Did you mean "aruco"'),
        ("depth = 24", "length = 24", 'line 7: .*Did you mean "depth"'),
        ("[table]", "[options]\nmvoe = 3\n[table]", r'line 6: options, mvoe: .* Did you mean "move"\?'),
    ],
)
def test_a_fault_is_named_with_its_place_and_cure(old, new, message):
    with pytest.raises(BadInput, match=f"^yard.toml.*{message}"):
        parse_scenario(TEXT.replace(old, new), "yard.toml")


def test_too_many_pieces_are_refused_before_they_are_read():
    with pytest.raises(BadInput, match="the limit is 1000"):
        scenario_from({"table": {"width": 36, "depth": 36}, "pieces": [{}] * 1001})


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
VALUES = st.recursive(
    SCALARS, lambda each: st.lists(each, max_size=4) | st.dictionaries(st.text(max_size=4), each)
)


def places_in(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places_in(value)


@settings(max_examples=300)
@given(st.data(), VALUES, st.sampled_from(["measure", "sf-skirmish", "stealth"]))
def test_any_value_in_any_place_is_read_or_clearly_refused(draw, value, ruleset):
    data = tomllib.loads(TEXT) | {"ruleset": ruleset, "options": {}, "suits": {}, "profiles": {}}
    data["pieces"][0]["side"], data["pieces"][1]["side"] = "defenders", "infiltrators"
    holder, key = draw.draw(st.sampled_from(list(places_in(data))))
    holder[key] = value
    try:
        scenario = scenario_from(data)
    except BadInput as error:
        assert len(str(error)) > 10
    else:
        assert parse_scenario(scenario_toml(scenario), "again").pieces == scenario.pieces


@given(st.integers(0, len(TEXT)), st.text(max_size=3))
def test_text_cut_short_is_read_or_refused_by_name(length, tail):
    try:
        assert parse_scenario(TEXT[:length] + tail, "yard.toml").table.width == 36
    except BadInput as error:
        assert str(error).startswith("yard.toml")
