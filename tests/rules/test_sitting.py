import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import Stance
from tableumpire.rules.engine.commands import Act, Drag, Redo, Refusal, Seen, Undo
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.rules.storage.journal import InUse, NotSaved, summary_of
from tableumpire.rules.storage.sitting import Sitting
from tests.rules.playing import random_command, yard

SAMPLES = sorted((Path(__file__).parents[2] / "tableumpire" / "samples").glob("*.toml"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.umpire"


@pytest.fixture
def sitting(path):
    sitting = Sitting.begin(yard(), path, Random(0))
    yield sitting
    sitting.journal.close()


def reopened(sitting):
    sitting.journal.close()
    again = Sitting.restore(sitting.journal.path, Random(0))
    again.journal.close()
    return again


def see(sitting, name, x, y):
    sitting.tell(Seen(piece=name, at=Stance(x, y)))


def wander(sitting, moves):
    for n in range(moves):
        sitting.tell(Drag(piece="Ash", to=(1 + n % 30, 30)), key=f"tap-{n}")


@pytest.mark.parametrize("sample", [None, *SAMPLES], ids=lambda sample: sample.stem if sample else "yard")
def test_undo_then_redo_changes_nothing_and_the_journal_gives_the_same_game(sample, path):
    random = Random(3)
    sitting = Sitting.begin(load_scenario(sample) if sample else yard(), path, random)
    for n in range(80):
        if sitting.game.outcome:
            break
        sitting.tell(random_command(sitting.game, random), key=f"tap-{n}")
        before, back = sitting.game, min(random.randint(0, 3), len(sitting.history.done) - 1)
        for command in [Undo()] * back + [Redo()] * back:
            sitting.tell(command)
        assert sitting.game == before
    again = reopened(sitting)
    assert (again.game, again.revision, again.moment) == (sitting.game, sitting.revision, sitting.moment)
    assert list(again.history.newest_events()) == list(sitting.history.newest_events())


def test_restoring_judges_nothing_again(sitting, monkeypatch):
    wander(sitting, 3)
    monkeypatch.setattr("tableumpire.rules.engine.judge._apply", None)
    assert reopened(sitting).game.place("Ash").point == (3, 30)


def test_after_an_undo_the_miniature_is_put_back_and_that_is_no_move(sitting):
    see(sitting, "Ash", 10, 8)
    see(sitting, "Ash", 10, 14)
    sitting.tell(Undo())
    (errand,) = sitting.game.errands
    assert (errand.start.point, errand.to.point) == ((10, 14), (10, 8))
    see(sitting, "Ash", 10.1, 8.3)
    assert (sitting.game.errands, sitting.game.pieces["Ash"].move) == ((), None)
    sitting.tell(Redo())
    assert sitting.game.errands[0].to.point == sitting.game.place("Ash").point == (10, 14)


def test_undo_passes_over_what_only_kept_up_with_the_table(sitting):
    sitting.tell(Act(action="table:remove", piece="Cedar"))
    sitting.tell(Act(action="table:done", piece="Cedar"))
    see(sitting, "Ash", 10.05, 8)
    sitting.tell(Undo())
    assert [(errand.piece, errand.to.point) for errand in sitting.game.errands] == [("Cedar", (20, 20))]
    with pytest.raises(Refusal, match="nothing to undo"):
        sitting.tell(Undo())


def test_a_tap_sent_twice_applies_once_even_after_a_restart(sitting, path):
    wander(sitting, 2)
    first = sitting.tell(Undo(), key="once")
    assert sitting.tell(Undo(), key="once") == first
    assert reopened(sitting).tell(Undo(), key="once") == first
    assert sitting.game.place("Ash").point == (1, 30)


def test_a_tap_on_an_old_screen_is_refused(sitting):
    wander(sitting, 3)
    moment = sitting.moment
    sitting.tell(Undo(), "tablet", moment)
    with pytest.raises(Refusal, match="moved on"):
        sitting.tell(Undo(), "phone", moment)


def test_a_full_disk_refuses_the_command_and_keeps_the_game(sitting):
    (pages,) = sitting.journal._db.execute("PRAGMA page_count").fetchone()
    sitting.journal._db.execute(f"PRAGMA max_page_count = {pages}")
    with pytest.raises(NotSaved, match="Free some space"):
        wander(sitting, 100)
    stuck = sitting.revision
    sitting.journal._db.execute("PRAGMA max_page_count = 100000")
    assert sitting.tell(Drag(piece="Birch", to=(3, 3))) == stuck + 1
    assert reopened(sitting).game == sitting.game


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-6000],
        lambda data: data[:-4096] + b"\xff" * 4096,
        lambda data: data.replace(b'"tap-170"', b'"tap-071"'),
    ],
    ids=["cut short", "page overwritten", "bytes changed"],
)
def test_a_damaged_journal_is_kept_and_recovered_as_far_as_it_goes(sitting, path, damage):
    wander(sitting, 200)
    sitting.journal.close()
    path.write_bytes(damaged := damage(path.read_bytes()))
    again = Sitting.restore(path, Random(0))
    assert 150 < again.revision < sitting.revision
    assert again.game == sitting.history.done[again.revision - 1].game
    assert "kept as game.damaged-1" in again.warning
    assert path.with_suffix(".damaged-1").read_bytes() == damaged
    again.tell(Undo())
    assert reopened(again).warning is None


@pytest.mark.parametrize(
    "place",
    [
        lambda data: 3,
        lambda data: data.index(b"TUmp"),
        lambda data: data.index(b"crc INTEGER"),
        lambda data: data.index(b"jpeg BLOB"),
        lambda data: 3 * 4096 + 8,
        lambda data: data.rindex(b"pause"),
    ],
    ids=["header", "application", "entries' schema", "photos' schema", "photos' page", "photos' index"],
)
def test_a_bad_bit_outside_the_entries_loses_no_move(sitting, path, place):
    wander(sitting, 3)
    sitting.journal.keep_photo("pause", b"picture")
    sitting.journal.close()
    data = bytearray(path.read_bytes())
    data[place(data)] ^= 4
    path.write_bytes(data)
    again = Sitting.restore(path, Random(0))
    assert again.game == sitting.game and "damaged" in again.warning
    again.journal.keep_photo("pause", b"another")
    assert again.journal.photos() == {"pause": b"another"}
    assert reopened(again).warning is None


def test_a_game_that_a_full_disk_cannot_begin_leaves_no_file(path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(NotSaved, match="Free some space"):
            Sitting.begin(yard(), path, Random(0))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(path.parent.iterdir()) == []


@pytest.mark.parametrize("data", [b"", b"not a database" * 400])
def test_a_file_that_is_no_game_is_refused_and_left_alone(path, data):
    path.write_bytes(data)
    with pytest.raises(BadInput, match=r"game\.umpire: is (damaged|not a Table Umpire game)"):
        Sitting.restore(path, Random(0))
    assert path.read_bytes() == data


def test_a_game_from_a_newer_program_is_refused_by_name(sitting, path):
    sitting.journal.close()
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 3")
    with pytest.raises(BadInput, match="game format 3, and this program reads format 2"):
        Sitting.restore(path, Random(0))


def test_a_game_that_is_open_cannot_be_opened_again(sitting, path):
    with pytest.raises(InUse):
        Sitting.restore(path, Random(0))
    with pytest.raises(InUse):
        summary_of(path)
    wander(sitting, 1)
    assert reopened(sitting).revision == 2
