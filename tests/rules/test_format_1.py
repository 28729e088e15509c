"""Games that were saved when logs and prompts were sentences."""

import json
import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest

from tableumpire.board.wording import CENTIMETRES, worded
from tableumpire.rules.engine.commands import Answer, Redo, Undo
from tableumpire.rules.engine.state import TURN_BEGINS
from tableumpire.rules.storage.sitting import Sitting
from tableumpire.web.view import Curtain
from tests.freezing import FIXTURES

# Played at random. The JSON beside it is the log as the first release showed it to each role.
SECRET = FIXTURES / "older-games" / "secret-in-mid-question.umpire"
MID_ROLL = FIXTURES / "format-1" / "skirmish-in-mid-roll.umpire"


@pytest.fixture
def opened(tmp_path):
    sittings = []

    def open_copy(stored):
        sittings.append(Sitting.restore(shutil.copyfile(stored, tmp_path / "game.umpire"), Random(0)))
        return sittings[-1]

    yield open_copy
    for sitting in sittings:
        sitting.journal.close()


def test_its_log_keeps_its_words_and_its_secrets_and_can_be_read_in_centimetres(opened):
    sitting, then = opened(SECRET), json.loads(SECRET.with_suffix(".json").read_text(encoding="utf-8"))
    log = list(sitting.history.newest_events())[::-1]
    for role, lines in then.items():
        assert [str(event.text) for event in Curtain(sitting.game, role).only_open(log)] == lines
    assert len(then["player"]) < len(then["umpire"]) and "″" in "".join(then["umpire"])
    shown = sitting.game.question.model_dump_json(context=CENTIMETRES)
    assert "″" not in shown + "".join(worded(event.text, CENTIMETRES) for event in log)
    assert sum(event.text.id == TURN_BEGINS for event in log) == sitting.game.turn


@pytest.mark.parametrize("stored", [SECRET, MID_ROLL], ids=lambda path: path.stem)
def test_a_question_goes_on_from_the_answers_already_given(opened, stored):
    sitting = opened(stored)
    sitting.tell(Undo())
    sitting.tell(Redo())
    held = sitting.game.question
    sitting.tell(Answer(option=held.prompt.options[0].id) if held.prompt.options else Answer())
    now = sitting.game.question
    assert held.replies
    assert now is None or [each.answer for each in now.replies][: len(held.replies)] == [
        each.answer for each in held.replies
    ]
    assert now is None or len(now.replies) > len(held.replies)


def test_it_is_brought_up_to_date_once_and_the_original_is_kept(opened, tmp_path):
    first = opened(SECRET)
    first.journal.close()
    with closing(sqlite3.connect(tmp_path / "game.umpire")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)
    again = Sitting.restore(tmp_path / "game.umpire", Random(0))
    again.journal.close()
    assert (again.game, again.revision, again.warning) == (first.game, first.revision, None)
    assert [path.read_bytes() for path in tmp_path.glob("game.original-*")] == [SECRET.read_bytes()]
