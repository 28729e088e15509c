import ast
import json
from pathlib import Path

import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.fields import Record
from tableumpire.board.wording import CENTIMETRES, INCHES, STORED, Message, Text, Throw, joined, say, worded
from tableumpire.board.wording.messages import blanks_of

ROOT = Path(__file__).parents[2]

WAY = say("way", "{length} round {text}", 10, "the 6″ {wall}")
MOVED = say(
    "moved", "{pieces} bounce {roll}: {Text}, {count:die/dice}.", ("Ann", "Bo"), Throw(2, 6, 6), WAY, 2
)


class Note(Record):
    text: Text
    more: tuple[Text, ...] = ()


def in_cm(text):
    return worded(text, CENTIMETRES).replace("\xa0", " ")


def test_lengths_and_rolls_are_worded_in_the_readers_units_and_a_users_text_is_left_alone():
    assert str(MOVED) == "Ann and Bo bounce 2d6+6″: 10″ round the 6″ {wall}, 2 dice."
    assert in_cm(MOVED) == "Ann and Bo bounce 20.3–45.7 cm (2d6+6): 25.4 cm round the 6″ {wall}, 2 dice."
    assert in_cm(say("move", "{roll}", Throw(plus=8))) == "20.3 cm"
    assert [INCHES.length(each) for each in (7.31, 10.0, 0.25, 0)] == ["7.3″", "10″", "0.25″", "0″"]
    assert str(say("near", "{length} is {length:fine}", 12.04, 12.04)) == "12″ is 12.04″"


def test_a_record_gives_words_unless_it_is_being_stored():
    note = Note(text=MOVED, more=("plain", WAY))
    assert note.model_dump() == {"text": str(MOVED), "more": ("plain", str(WAY))}
    assert "25.4" in note.model_dump_json(context=CENTIMETRES)
    back = Note.model_validate(json.loads(note.model_dump_json(context=STORED)))
    assert back == note
    assert in_cm(back.text) == in_cm(MOVED)


def test_a_message_is_known_by_its_id_and_arguments_whatever_its_words():
    assert say("run", "{piece} runs", "Ann") == say("run", "Off goes {piece}", "Ann")
    assert say("run", "{piece} runs", "Ann") != say("run", "{piece} runs", "Bo")
    assert [value for kind, value in MOVED.arguments() if kind in ("piece", "length")] == ["Ann", "Bo", 10]


def test_joining_leaves_out_what_is_empty():
    assert str(joined(["a", "", WAY], "; ")) == f"a; {WAY}"
    assert joined(["", ""]) == ""


def test_bad_input_reads_in_inches_and_keeps_its_message():
    error = BadInput(WAY)
    assert (str(error), error.text) == (str(WAY), WAY)


def test_a_damaged_message_is_refused():
    with pytest.raises(ValueError, match="no kind of blank"):
        Message.restored({"id": "x", "form": "{who}", "args": ["Ann"]})


def test_every_form_in_the_source_has_an_argument_for_each_blank():
    """Messages are lazy, so a slip would otherwise wait for its first reader."""
    folders = ("board", "rules", "calibration", "vision", "web", "tableumpire", "tests/board")
    calls = [
        (path, node)
        for folder in folders
        for path in (ROOT / folder).rglob("*.py")
        if "say(" in (source := path.read_text(encoding="utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say"
    ]
    assert calls
    for path, call in calls:
        _, form, *args = call.args
        assert not isinstance(form, ast.JoinedStr), f"{path}:{call.lineno} fills its own form"
        if isinstance(form, ast.Constant) and not any(isinstance(each, ast.Starred) for each in args):
            assert len(blanks_of(form.value)[0]) == len(args), f"{path}:{call.lineno}"
