"""Small helpers for sentences."""

from collections.abc import Sequence

from tableumpire.board.wording import Message, say
from tableumpire.rules.skirmish.fighting.chances import Need

# The most dice that anybody would tap in, or read.
HANDFUL = 60


def counted(count: int, noun: str) -> Message:
    return say("counted", "{count} {text}", count, noun if count == 1 else f"{noun}s")


def thrown(rolled: Sequence[int], need: Need) -> Message:
    faces = ", ".join(map(str, rolled)) if len(rolled) <= HANDFUL else f"{len(rolled)} dice"
    return say("thrown", "rolled {text}, needing {text}", faces, str(need))


def check_with_a_tape(measured: float) -> Message:
    return say("check-with-a-tape", "The camera makes it {length:fine}. Check with a tape.", measured)
