"""What the camera read, as the answer to a roll."""

import pytest

from tableumpire.board.wording import say
from tableumpire.play import throws
from tableumpire.play.umpire import Umpire
from tableumpire.rules.engine.commands import Act, Answer, Refusal, Undo
from tableumpire.rules.engine.offers import Action
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.measure.ruleset import Measure
from tableumpire.simulation import SimulatedTable
from tableumpire.vision.rolls import Roll, RolledDie
from tests.filming import Filming
from tests.rules.playing import yard


def roll_of(*faces):
    return Roll(
        tuple(
            RolledDie("other", None, n, 0, face) if isinstance(face, str) else RolledDie("other", face, n, 0)
            for n, face in enumerate(faces)
        )
    )


def offer_a_roll(monkeypatch, dice):
    def deed(ruling):
        rolled = ruling.roll(say("lot", "Roll the lot."), dice)
        ruling.log("roll", say("rolled", "Rolled {text}.", str(rolled)))

    monkeypatch.setattr(Measure, "offers", lambda self, game: [Offer(Action(id="roll", label="Roll"), deed)])


@pytest.fixture
def waits(monkeypatch):
    """Each wait that is begun, to be ended by calling it."""
    begun = []

    class Timer:
        def __init__(self, _seconds, deed, given):
            self.start = lambda: begun.append(lambda: deed(*given))

    monkeypatch.setattr(throws, "Timer", Timer)
    return begun


@pytest.fixture
def umpire(tmp_path, monkeypatch, waits):
    offer_a_roll(monkeypatch, (6, 6, 6))
    umpire = Umpire(tmp_path)
    umpire.start(yard())
    umpire.live.tap(Act(action="roll"))
    yield umpire
    umpire.close()


def throw(umpire, *faces):
    umpire.tracking.throws.hear(roll_of(*faces))
    return shown(umpire)


def shown(umpire):
    return [die.value for die in umpire.snapshot().throw.dice]


def correct(umpire, die=None, value=None):
    umpire.correct_throw(umpire.snapshot().throw.number, die, value)


def last_line(umpire):
    return str(umpire.snapshot().log[-1].text)


def test_a_clear_throw_answers_the_roll_after_the_wait(umpire, waits):
    assert throw(umpire, 2, 5, 5) == [2, 5, 5]
    assert umpire.snapshot().game.question
    waits.pop()()
    assert (last_line(umpire), umpire.snapshot().throw) == ("Rolled (2, 5, 5).", None)
    assert not umpire.tracking.throws.hear(roll_of(1, 1, 1))


def test_a_tap_stops_the_wait_and_a_correction_starts_it_again(umpire, waits):
    throw(umpire, 2, 5, 5)
    correct(umpire)
    waits.pop()()
    assert umpire.snapshot().game.question
    correct(umpire, 1, 4)
    waits.pop()()
    assert last_line(umpire) == "Rolled (2, 4, 5)."


def test_a_wait_that_was_overtaken_does_not_answer_the_roll_again_after_undo(umpire, waits):
    throw(umpire, 2, 5, 5)
    umpire.live.tap(Answer(dice=(1, 1, 1)))
    umpire.live.tap(Undo())
    waits.pop()()
    assert umpire.snapshot().game.question and umpire.snapshot().throw is None


@pytest.mark.parametrize("faces", [(1, 2), (1, 2, 3, 4), (1, None, 3), (1, "cocked", 3), (1, "emblem", 3)])
def test_a_wrong_number_or_a_doubtful_die_waits_for_the_players(umpire, waits, faces):
    throw(umpire, *faces)
    assert (waits, umpire.snapshot().throw.seconds) == ([], None)


def test_dice_thrown_one_by_one_keep_that_order(umpire, waits):
    assert [throw(umpire, value) for value in (6, 1, 3)] == [[6], [6, 1], [6, 1, 3]]
    assert len(waits) == 1


def test_a_cocked_die_that_is_thrown_again_keeps_its_place(umpire):
    throw(umpire, 1, "cocked", 3)
    assert throw(umpire, 6) == [1, 6, 3]


def test_after_too_many_dice_they_are_thrown_again_or_tapped_in(umpire):
    throw(umpire, 1, 2, 3, 4)
    assert throw(umpire, 5, 6) == [5, 6]
    throw(umpire, 1, 2, 3, 4)
    correct(umpire, 0, 6)
    assert shown(umpire) == [6]


def test_the_emblem_is_asked_about_once(umpire):
    throw(umpire, "emblem", 2, "emblem")
    correct(umpire, 0, 6)
    assert shown(umpire) == [6, 2, 6]
    assert throw(umpire, 3, "emblem", 4) == [3, 6, 4]


def test_a_face_that_only_looked_like_an_emblem_teaches_nothing(umpire):
    throw(umpire, "emblem", 2, 2)
    correct(umpire, 0, 3)
    assert throw(umpire, "emblem", 4, 4) == [None, 4, 4]


def test_a_correction_of_dice_that_have_changed_since_is_refused(umpire):
    throw(umpire, 1, 2, None)
    number = umpire.snapshot().throw.number
    throw(umpire, 4, 4, 4)
    with pytest.raises(Refusal, match="moved on"):
        umpire.correct_throw(number, 2, 3)


def test_red_dice_that_answered_a_roll_are_no_patrol_points(umpire, waits):
    camera = Filming(umpire, SimulatedTable(yard()))
    camera.watch(1)
    for value, x in ((4, 16), (1, 17.5), (2, 19)):
        camera.table.put_die("red", value, x, 6)
    camera.watch()
    waits.pop()()
    camera.watch(0.3)
    assert last_line(umpire) == "Rolled (4, 1, 2)."
    assert (len(umpire.tracking.beliefs.dice), umpire.snapshot().game.dice) == (3, ())


def test_a_slight_doubt_is_asked_about_only_when_the_dice_have_an_emblem(umpire):
    def with_a_doubtful_one(*faces):
        one, *rest = roll_of(1, *faces).dice
        umpire.tracking.throws.hear(Roll((one._replace(may_be_emblem=True), *rest)))
        return shown(umpire)

    assert with_a_doubtful_one(2, 3) == [1, 2, 3]
    assert with_a_doubtful_one("emblem", 3) == [None, None, 3]
    correct(umpire, 1, 6)
    assert with_a_doubtful_one(4, 5) == [None, 4, 5]
