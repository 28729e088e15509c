"""Army lists, and spreadsheets of units."""

import io
import json
import zipfile
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.wording import CENTIMETRES, worded
from tableumpire.cli.import_roster import command
from tableumpire.rules.measure.keys import profiles_of
from tableumpire.rules.scenarios.forces_file import read_forces
from tableumpire.rules.scenarios.roster import scenario_for, with_roster
from tableumpire.rules.scenarios.scenario_file import load_scenario, scenario_from
from tests.rules.test_roster import lowest_free

LISTS = Path(__file__).parents[1] / "fixtures" / "army-lists"
COMPANY, BROOD = (LISTS / "company.ros").read_bytes(), (LISTS / "brood.json").read_bytes()
UNITS = "name,side,count,move,wounds,weapons,range\nGrunts,blue,20,5,1,claws / carbine,0 / 12\n"


def imported(data, name="list", into=None):
    roster = read_forces(data, name, into)
    return with_roster(into or scenario_for(roster, "Game"), roster, lowest_free)


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def roster_of(*selections):
    return json.dumps({"roster": {"name": "Band", "forces": [{"selections": selections}]}}).encode()


def stats(name="Fighter"):
    return [{"name": name, "typeName": "Model", "characteristics": [{"name": "Wounds", "$text": "8"}]}]


def test_a_roster_gives_units_models_moves_wounds_bases_and_ranges():
    scenario = imported(COMPANY)
    profiles = profiles_of(scenario)
    assert (scenario.ruleset, scenario.sides) == ("measure", ["Free Company"])
    teams = Counter(piece.team for piece in scenario.pieces)
    assert teams == {"Captain": 1, "Pikemen": 10, "Pikemen (2)": 10, "War wagon": 1}
    assert profiles["Captain"][:3] == (6, 5, {"Sabre": 0})
    assert profiles["Sergeant"][:3] == (5, 2, {"Pistol": 12})
    assert profiles["Pikemen 1"][:3] == (5, 1, {"Pike": 0, "Musket": 24})
    assert profiles["Pikemen 9"].weapons == {"Pike": 0, "Mortar": 48}
    assert (scenario.roster["Captain"].base_mm, scenario.roster["War wagon"].base_mm) == (32, (92, 120))


@pytest.mark.parametrize(
    "data",
    [
        zipped(**{"any.ros": COMPANY}),
        (LISTS / "company.json").read_bytes(),
        COMPANY.decode().encode("utf-16"),
        b"\xef\xbb\xbf" + COMPANY.replace(b"\n", b"\r\n"),
    ],
    ids=["zipped", "json", "utf-16", "windows"],
)
def test_every_form_of_a_roster_gives_the_same_army(data):
    assert imported(data, "misnamed.csv") == imported(COMPANY)


def test_what_a_list_does_not_say_is_listed_in_the_readers_units():
    warnings = "\n".join(worded(each, CENTIMETRES) for each in read_forces(COMPANY, "list").warnings)
    for said in (
        "were left out: Battle size.",
        "not weapons, and were left out: Hex.",
        "Each ⬤ was taken as 5.1\xa0cm: Captain.",
        "no base, so 25 mm was taken: Pikemen.",
        "usual move holds: War wagon.",
        "was taken: Fire pot.",
    ):
        assert said in warnings


def test_a_choice_of_weapon_that_is_called_a_model_is_no_second_figure():
    bow = {"name": "Bow", "type": "model"}
    archer = {"name": "Archer", "type": "model", "profiles": stats(), "selections": [bow]}
    guard = {"name": "Guard", "type": "model", "selections": [{**bow, "profiles": stats()}]}
    assert [piece.name for piece in imported(roster_of(archer, guard)).pieces] == ["Archer", "Guard"]


def test_models_are_counted_however_a_catalogue_lists_them():
    block = {"name": "Spears", "type": "unit", "selections": [{"name": "10 Spearmen", "type": "model"}]}
    scouts = {"name": "Scouts", "type": "unit", "selections": [{"number": 3, "profiles": stats()}]}
    drones = {"name": "Drone", "type": "model", "number": 2, "profiles": stats()}
    leader = {"name": "Leader", "type": "model", "profiles": stats(), "selections": [drones]}
    hero = {"name": "Hero", "type": "unit", "profiles": stats()}
    teams = Counter(piece.team for piece in imported(roster_of(block, scouts, leader, hero)).pieces)
    assert teams == {"Spears": 10, "Scouts": 3, "Leader": 3, "Hero": 1}


def test_an_army_forge_list_gives_combined_units_toughness_and_the_weapons_of_items():
    scenario = imported(BROOD)
    profiles = profiles_of(scenario)
    assert Counter(piece.team for piece in scenario.pieces) == {"Swarmers": 20, "Brood mother": 1}
    assert profiles["Brood mother"][:3] == (8, 6, {"Claws": 0, "Barbs": 18})
    assert scenario.roster["Brood mother"].base_mm == (35, 60)
    kits = Counter(tuple(profiles[f"Swarmers {n}"].weapons) for n in range(1, 21))
    assert kits == {("Claws", "Spitter"): 16, ("Claws", "Pistol"): 4}


def test_a_second_list_is_a_side_of_its_own_and_changes_nobody():
    first = imported(COMPANY)
    both = imported(COMPANY, into=imported(BROOD, into=first))
    assert both.sides == ["Free Company", "The Brood", "Free Company (2)"]
    assert both.pieces[: len(first.pieces)] == first.pieces
    assert len({piece.team for piece in both.pieces}) == 10
    assert profiles_of(both)["Sergeant"].weapons == {"Pistol": 12}
    assert profiles_of(both)["Swarmers 10"].weapons == {"Claws": 0, "Pistol (2)": 9}


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (COMPANY[:900], "damaged or cut short"),
        (BROOD[:900], "damaged or cut short"),
        (zipped(a=COMPANY)[:300], "zip file that is damaged"),
        (zipped(a=bytes(21_000_000)), "unpacked, is larger than the limit of 20 MB"),
        (zipped(**{"a.ros": COMPANY, "b.ros": COMPANY}), "one list at a time"),
        (b'<!DOCTYPE r [<!ENTITY e SYSTEM "list.txt">]><roster name="&e;"/>', "not a roster"),
        (b"<html><body>My list</body></html>", "not a roster"),
        (b"<roster>" + b"<a>" * 5000 + b"</a>" * 5000 + b"</roster>", "nested too deeply"),
        (b'{"list": {"units": []}}', "export the JSON"),
        (b'{"units": [{"name": "Horde"}]}', "units/0/size"),
        (b'{"units": [{"name": "Horde", "size": 1000000000}]}', "more than the limit of 1000 models"),
        (roster_of(), "lists no models"),
        (b"name,count,aruco\nGrunts,3,20", "3 figures cannot share one aruco"),
        (b"name,count\nGrunts,2.5", "count: should be a whole number"),
        (b"name,weapons,range\nA,gun,12\nB,Gun,18", 'rows 2 and 3: "Gun" has two ranges'),
        (b"name,weapons,range\nA,a/b/c,12/6", "2 ranges for 3 weapons"),
        (b"name,count\nA,600\nB,600", "more than the limit of 1000 figures"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_list_is_refused_with_the_cause(data, said):
    with pytest.raises(BadInput, match=said):
        imported(data)


def test_a_list_is_not_for_a_raid():
    raid = scenario_from({"ruleset": "stealth", "table": {"width": 36, "depth": 36}})
    with pytest.raises(BadInput, match='an army list is for "Your own rules"'):
        imported(BROOD, into=raid)


def test_a_row_with_a_count_is_a_unit():
    scenario = imported(UNITS.encode())
    assert [piece.name for piece in scenario.pieces] == [f"Grunts {n}" for n in range(1, 21)]
    assert {piece.team for piece in scenario.pieces} == {"Grunts"}
    assert profiles_of(scenario)["Grunts 20"][:3] == (5, 1, {"claws": 0, "carbine": 12})
    assert imported(UNITS.encode(), into=scenario) == scenario


def test_a_sheet_of_units_needs_no_side_and_no_names_for_its_weapons():
    scenario = imported(b'Unit,Models,Move (in),Range\nScouts,x2,"7""",30 cm', "Rangers.csv")
    assert scenario.sides == ["Rangers"]
    assert profiles_of(scenario)["Scouts 2"][:3] == (7, 1, {"Scouts weapon": 11.811})


def test_a_workbook_gives_what_its_csv_does():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on painting"])
    sheet = book.create_sheet("Army")
    for line in UNITS.splitlines():
        sheet.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(saved)
    assert imported(saved.getvalue()) == imported(UNITS.encode())


@pytest.mark.parametrize("armoury", ["", "[weapons]\nSling = 9\n", "[weapons.Sling]\nrange = 9\n"])
def test_importing_keeps_a_scenarios_text_and_a_failure_changes_nothing(tmp_path, armoury):
    out = tmp_path / "game.toml"
    out.write_text(f"# Thursday\n[table]\nwidth = 72\ndepth = 48\n{armoury}")
    for name in ("company.ros", "brood.json"):
        assert CliRunner().invoke(command, [str(LISTS / name), "--out", str(out)]).exit_code == 0
    written = out.read_text()
    assert written.startswith("# Thursday")
    assert armoury in written
    assert profiles_of(load_scenario(out))["Brood mother"].weapons["Barbs"] == 18
    (tmp_path / "cut.ros").write_bytes(COMPANY[:900])
    assert CliRunner().invoke(command, [str(tmp_path / "cut.ros"), "--out", str(out)]).exit_code
    assert out.read_text() == written
