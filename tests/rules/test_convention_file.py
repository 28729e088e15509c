"""A game's conventions, as a file."""

import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.guide.convention_shelf import ConventionShelf
from tableumpire.rules.scenarios.convention_file import conventions_toml, parse_conventions

OURS = 'name = "Ours"\nunits = "cm"\n[table]\nwidth = 127\ndepth = 127\n[options]\n'


def test_lengths_are_in_the_files_own_units_and_survive_a_round_trip():
    ours = parse_conventions(OURS + 'Move = 25.4\ncone_degrees = 30\nrange = "3D"', "ours.toml")
    assert (ours.table.width, ours.options) == (50, {"move": 10, "cone_degrees": 30, "range": "3d"})
    assert parse_conventions(conventions_toml(ours), "again.toml") == ours


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("coherancy = 5", 'Did you mean "coherency"'),
        ('move = "5"', "move should be a number"),
        ("move = -1", "at least"),
    ],
)
def test_a_slip_is_named(line, said):
    with pytest.raises(BadInput, match=f"^ours.toml: .*{said}"):
        parse_conventions(OURS + line, "ours.toml")


def test_saving_overwrites_nothing_and_a_damaged_file_hides_no_other(tmp_path):
    shelf = ConventionShelf(tmp_path)
    for move in (5, 5, 10):
        shelf.take_in(f"{OURS}move = {move}".encode(), "ours.toml")
    (tmp_path / "conventions" / "bad.toml").write_text("name =")
    listed = shelf.listed("measure")
    assert [each.get("own") for each in listed["conventions"]] == [None] * 4 + ["ours-2.toml", "ours.toml"]
    assert len(listed["faults"]) == 1
    with pytest.raises(BadInput, match="not here"):
        shelf.file("../rig.toml")
