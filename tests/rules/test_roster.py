import contextlib
import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tableumpire.board.inputs.errors import BadInput
from tableumpire.rules.scenarios.forces_file import read_forces
from tableumpire.rules.scenarios.roster import scenario_for, with_roster
from tableumpire.rules.scenarios.roster_changes import roster_changes
from tableumpire.rules.scenarios.roster_rewrite import with_pieces_rewritten
from tableumpire.rules.scenarios.scenario import Figure
from tableumpire.rules.scenarios.scenario_file import parse_scenario, scenario_toml
from tableumpire.rules.skirmish.setup.keys import SkirmishKeys

ROWS = [
    ["name", "side", "aruco", "base_mm", "suit", "weapons", "at"],
    ["Sgt Müller", "Marines", "17", "28.5", "power-armour", "power-rifle, ugl", "21.5 8"],
    ["Zoë", "Pirates", "", "40x20", "work", "shotgun", ""],
]
FIGURES = [
    Figure(
        name="Sgt Müller", side="Marines", aruco=17, base_mm=28.5, suit="power-armour",
        weapons=["power-rifle", "ugl"], at=(21.5, 8),
    ),
    Figure(name="Zoë", side="Pirates", base_mm=(40, 20), suit="work", weapons=["shotgun"]),
]  # fmt: skip
RAID = """\
# Club night
format = 1
ruleset = "stealth"

[Table]
width = 36  # the small mat
depth = 36

# He has the key.
[[Pieces]]
Name = "guard"
side = "defenders"
aruco = 10  # already printed
Base_mm = 32  # the big base
sentry = "static"

# Mind the roof.
[[terrain]]
name = "hut"
kind = "Building"
outline = [[1, 1], [5, 1], [5, 5]]
"""


def written(rows=ROWS, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def lowest_free(dictionary, taken, count):
    return [tag for tag in range(10, int(dictionary.split("_")[-1])) if tag not in taken][:count]


def imported(text, scenario=None):
    roster = read_forces(text.encode(), "army.csv")
    return with_roster(scenario or scenario_for(roster, "Test"), roster, lowest_free)


def with_cells(change):
    return [[change(cell) for cell in row] for row in ROWS]


SAVED_AS = {
    "plain": written(),
    "tabs in utf-16": written(delimiter="\t", encoding="utf-16"),
    "windows-1252": written(encoding="cp1252"),
    "byte-order mark": written(encoding="utf-8-sig"),
    "decimal commas": written(with_cells(lambda cell: cell.replace(".5", ",5")), ";"),
    "stray spaces": written(with_cells(lambda cell: f" {cell}\xa0")),
    "title and empty rows": written(
        [["My army, by name"], [], *ROWS[:2], [""] * 7, ROWS[2], ["Total", "", "2"]]
    ),
    "excel's separator line": b"sep=;\n" + written(delimiter=";"),
    "header twice": written([*ROWS[:2], ROWS[0], ROWS[2]]),
    "empty first column": written([["", *row, ""] for row in ROWS]),
    "two decimal places": written(
        [
            [*ROWS[0], "height_mm"],
            [*ROWS[1][:3], "28,50", *ROWS[1][4:], "32,00"],
            [*ROWS[2], "32,00"],
        ],
        ";",
    ),
    "ruled, and far down the sheet": written([*[[]] * 70, ROWS[0], ["---"] * 7, *ROWS[1:]], "|"),
    "faction for side": written([["name", "Faction", *ROWS[0][2:]], *ROWS[1:]]),
    "none for nothing": written([[*ROWS[0], "sentry", "team"], *([*row, "No", "none"] for row in ROWS[1:])]),
    "as people write": written(
        [
            ["NAME", "Side", "Tag", "Base (mm)", "Suit", "Weapon", "X", "Y"],
            ["Sgt Müller", "Marines", "17.0", "28.5 mm", "Power Armor", "Power Rifle + UGL", '21.5"', "8"],
            ["Zoë", "Pirates.", "-", "40 × 20mm", "WORK", "Shotgun", "n/a"],
        ]
    ),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_roster_gives_the_same_figures_however_it_was_saved(how):
    roster = read_forces(SAVED_AS[how], "army.csv")
    # Weapons stay as they are typed until a ruleset reads them.
    figures = [entry.figure for entry in roster.entries]
    assert [figure.with_keys(figure.keyed(SkirmishKeys)) for figure in figures] == [
        figure.with_keys(figure.keyed(SkirmishKeys)) for figure in FIGURES
    ]
    assert roster.warnings == ()


@pytest.mark.parametrize("cell", ["1 2 3", "1-2-3", "1, 2, 3", "[1,2,3]", "1 > 2 > 3"])
def test_a_route_may_be_typed_many_ways(cell):
    assert imported(f'name,side,route\nguard,defenders,"{cell}"').pieces[0].route == [1, 2, 3]


def test_movement_is_one_figure_or_a_pair_and_a_switch_is_yes_or_no():
    pieces = imported("name;side;movement;secret\nA;infiltrators;4,5;Yes\nB;infiltrators;0/0;no").pieces
    assert [(piece.movement, piece.secret) for piece in pieces] == [([4.5], True), ([0, 0], False)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,side,wepons\nA,red,saw", 'row 1: the column "wepons" is not known. Did you mean "weapons"'),
        ("name,side,mount\n\nA,red,tob", 'row 3, mount: "tob" is not known. Did you mean "t'),
        ("name,side,suit\nA,red,work\nB,red,combatt", 'row 3: piece "B".*Did you mean "combat"'),
        ("name,side,sentry\nA,defender,patrol", 'row 2: .*Did you mean "defenders"'),
        ("name;side;base_mm\nA;red;40,60", 'row 2, base_mm: "40,60" could be 40.60 or 40x60'),
        ('name,side,base\nA,red,1"', "row 2, base_mm: should be in millimetres"),
        ('name,side,base\nA,red,1 x 2"', "row 2, base_mm: should be in millimetres"),
        ("name;side;aruco\nA;red;1.000", "row 2, aruco: .* could be 1 or 1000"),
        ("name,side,route\nA,defenders,01/02/2003", "row 2, route: .* looks like a date"),
        ("name,side,height_mm\nA,red,nan!", "row 2, height_mm: should be a number"),
        ("name,side,height_mm\nA,red,1e999", "row 2, height_mm: should be an ordinary number"),
        ("name,side,aruco\nA,red,3", "row 2: .*kept for anchor cards"),
        ("name,side,aruco\nA,red,12\nB,red,12", "rows 2 and 3: both have tag 12"),
        ("name,side\nA,red\nA,blue", 'rows 2 and 3: both are named "A"'),
        ("name,side,weapons\nA,red,rifle,pistol", "row 2: has more cells"),
        ('name,side\nA,"red\nB,red\nC,red', "row 2: a cell never ends"),
        ('name,side,notes\nA,red,"tall\nB,red,short', "row 2: a cell never ends"),
        ("name,side,x\nA,red,3", "row 2: give a position as both x and y"),
        ("name,team\nA,one", 'row 1: there is no column "side"'),
        ("A,red\nB,blue", "has no header"),
        ("name,side\n", "has a header and no figures"),
        ("PK\x03\x04", "is a zip file that is damaged"),
        ("name,side\n" + "".join(f"{n},red\n" for n in range(1001)), "limit of 1000"),
    ],
    ids=lambda each: each[-30:],
)
def test_what_is_unclear_is_refused_with_its_row_and_cause(text, message):
    with pytest.raises(BadInput, match=f"^army.csv.*{message}"):
        imported(text)


def test_sizes_that_look_like_inches_are_warned_of_once():
    (warning,) = read_forces(b"name,side,height\nA,red,32\nB,red,1.25\nC,red,2", "army.csv").warnings
    assert "row 3, height_mm: was taken as 1.25 mm. If it is in inches, write 32" in warning


def test_a_strange_column_and_a_side_spelt_almost_as_another_are_warned_of():
    roster = read_forces(b"name,side,points\nA,Pirates,5\nB,Pirates,5\nC,Pirate,5", "army.csv")
    column, side = roster.warnings
    assert '"points"' in column and 'row 4: "Pirate"' in side


def test_a_column_that_only_rhymes_with_a_key_is_left_out():
    roster = read_forces(b"name,side,faction,bounds\nA,red,Orks,1", "army.csv")
    assert roster.entries[0].figure == Figure(name="A", side="red") and len(roster.warnings) == 2


def test_a_team_is_one_team_in_any_letter_case():
    scenario = imported("name,side,team,status\nA,red,Alpha,Moved Fired\nB,RED,ALPHA,")
    assert [piece.team for piece in scenario.pieces] == ["Alpha", "Alpha"]
    assert scenario.pieces[0].status == ("moved", "fired")


def test_figures_are_given_free_tags_unless_they_have_one_or_want_none():
    scenario = imported("name,side,aruco,qr\nA,red,,\nB,red,10,\nC,red,none,\nD,red,,TU-1\nE,red,,None")
    assert [piece.code for piece in scenario.pieces] == [11, 10, None, "TU-1", None]


def test_a_large_army_moves_to_a_larger_dictionary():
    scenario = imported("name,side\n" + "".join(f"{n},red\n" for n in range(91)))
    assert scenario.table.dictionary == "DICT_4X4_250"


@pytest.mark.parametrize(
    ("text", "ruleset", "width"),
    [
        ("name,side\nA,Defenders", "stealth", 36),
        ("name,side,suit\nA,red,work", "sf-skirmish", 36),
        ("name,side,weapons\nA,red,bolter", "measure", 36),
        ("name,side,at\nA,red,60 40", "measure", 72),
    ],
)
def test_a_new_scenario_suits_its_roster(text, ruleset, width):
    assert (imported(text).ruleset, imported(text).table.width) == (ruleset, width)


SENTRY = "name,side,sentry,route,next,base_mm,notes\nCid,defenders,patrol,1 2,2,32,limps"


def test_an_empty_cell_clears_its_key_and_a_missing_column_does_not():
    before = imported(SENTRY)
    after = imported("name,side,aruco,base_mm,height_mm\nCid,defenders,,,40\nDot,defenders", before)
    assert after.pieces[0] == before.pieces[0].but(base_mm=25, height_mm=40)
    assert roster_changes(before, after) == (1, ["Cid: base_mm cleared; height_mm is now 40."])


@pytest.mark.parametrize(
    "text", ["name,side,sentry,route\nCid,infiltrators,,", "name,side\nCid,infiltrators"]
)
def test_a_sentry_who_changes_sides_loses_his_orders(text):
    before = imported(SENTRY)
    (change,) = roster_changes(before, imported(text, before)).changed
    assert change == "Cid: side is now infiltrators; sentry cleared; route cleared; next cleared."


def test_what_the_row_itself_gets_wrong_is_still_refused():
    with pytest.raises(BadInput, match=r"row 2: .* is for defenders only"):
        imported("name,side,route\nCid,infiltrators,1 2", imported(SENTRY))


def test_importing_into_a_scenario_keeps_its_comments_and_printed_tags():
    before = parse_scenario(RAID, "raid.toml")
    roster = "name,side,base_mm,height_mm\nguard,defenders,40,35\nthief,infiltrators,,"
    after = imported(roster, before)
    text = with_pieces_rewritten(RAID, before, after)
    assert parse_scenario(text, "raid.toml") == after
    assert [(each.aruco, each.base_mm, each.model_extra.get("sentry")) for each in after.pieces] == [
        (10, 40, "static"),
        (11, 25, None),
    ]
    for remark in ("# Club night", "# already printed", "# the big base", "# Mind the roof.\n[[terrain]]"):
        assert remark in text
    assert with_pieces_rewritten(text, after, imported(roster, after)) == text


@pytest.mark.parametrize(
    "text",
    [
        "table = {width = 36, depth = 36}",
        "notes = '''\n[[pieces]]\nname = 1\n'''\n[table]\nwidth = 36\ndepth = 36",
        "table.width = 36\ntable.depth = 36\npieces = []",
        "pieces = [{name = '1', side = 'red', qr = 'Q', base_mm = 30}]\n[table]\nwidth = 36\ndepth = 36",
        "[[pieces]]\nname = '1'\nside = 'red'\n[table]\nwidth = 36\ndepth = 36\n"
        "[[pieces]]\nname = '2'\nside = 'red'",
    ],
)
def test_importing_works_however_the_scenario_is_laid_out(text):
    before = parse_scenario(text, "game.toml")
    after = imported("name,side,aruco,base_mm\n1,red,200,25\n2,red,,30\n3,blue,,", before)
    assert parse_scenario(with_pieces_rewritten(text, before, after), "game.toml") == after


CELLS = st.text(max_size=8) | st.sampled_from(
    ["1", "-1", "1e999", "inf", "[]", "3,5", "1 2", "none", "x", "٣"]
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*Figure.model_fields, "x", "y"]), max_size=3), st.lists(CELLS, max_size=3))
def test_any_cells_give_a_scenario_that_can_be_saved_or_a_message(columns, cells):
    with contextlib.suppress(BadInput):
        scenario = imported(written([["name", "side", *columns], ["A", "defenders", *cells]]).decode())
        assert parse_scenario(scenario_toml(scenario), "saved") == scenario


@given(st.integers(0, 150), st.integers(0, 10), st.binary(max_size=6))
def test_a_damaged_file_gives_figures_or_a_message(at, lost, added):
    with contextlib.suppress(BadInput):
        assert read_forces(written()[:at] + added + written()[at + lost :], "army.csv").entries
