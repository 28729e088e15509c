"""Dice thrown in view of a camera, as the answer to the roll that the game is asking for."""

import itertools
from contextlib import suppress
from threading import Lock, Timer

from tableumpire.board.inputs.errors import BadInput
from tableumpire.play.live import Live
from tableumpire.rules.engine.commands import Answer, Refusal
from tableumpire.vision.rolls import Roll, RolledDie
from tableumpire.web.backend import Snapshot, Throw, ThrownDie

# Long enough to glance from the dice to the screen, and a little more for each die.
WAIT_SECONDS, _SECONDS_A_DIE, _LONGEST_SECONDS = 2.0, 0.25, 6.0
# Makers put an emblem in place of these. Any other answer means that the face was no emblem.
_EMBLEM_VALUES = (1, 6)


def dice_wanted(now: Snapshot) -> int:
    """How many the game is asking for, if they are all of the kind that a camera reads."""
    game = now.game
    dice = game.question.prompt.dice if game and game.question and not game.pause else ()
    return len(dice) if set(dice) == {6} else 0


class Throws:
    """The wait is kept here and not in the page, so that a tap in any window stops it."""

    def __init__(self, live: Live) -> None:
        self._live, self._lock = live, Lock()
        self._numbers = itertools.count(1)
        self._emblem: int | None = None

    def hear(self, roll: Roll) -> bool:
        """False if no roll is being asked for."""
        with self._lock:
            now = self._live.snapshot()
            if not (wanted := dice_wanted(now)):
                return False
            has_emblem = bool(self._emblem) or any(die.oddity == "emblem" for die in roll.dice)
            dice = [ThrownDie(value=self._value_of(die, has_emblem), oddity=die.oddity) for die in roll.dice]
            self._show(now, _together(list(now.throw.dice) if now.throw else [], dice, wanted))
            return True

    def _value_of(self, die: RolledDie, has_emblem: bool) -> int | None:
        if die.oddity == "emblem":
            return self._emblem
        return None if has_emblem and die.may_be_emblem and die.value != self._emblem else die.value

    def correct(self, number: int, die: int | None = None, value: int | None = None) -> None:
        """With no die named, it only stops the wait."""
        with self._lock:
            now = self._live.snapshot()
            if now.throw is None or (die is not None and now.throw.number != number):
                raise Refusal("stale", "The game moved on before that tap arrived. Look again.")
            dice = list(now.throw.dice)
            if die is None or value is None:
                self._live.show_throw(now.throw.but(seconds=None), now)
                return
            if die >= dice_wanted(now):
                raise Refusal("no-die", "The roll has no such die.")
            if len(dice) > dice_wanted(now):
                dice = []
            dice += [ThrownDie()] * (die + 1 - len(dice))
            if dice[die].oddity == "emblem" and value in _EMBLEM_VALUES:
                self._emblem = value
                dice = [each.but(value=value) if each.oddity == "emblem" else each for each in dice]
            else:
                dice[die] = ThrownDie(value=value)
            self._show(now, dice)

    def _show(self, now: Snapshot, dice: list[ThrownDie]) -> None:
        whole = len(dice) == dice_wanted(now) and all(die.value for die in dice)
        seconds = min(WAIT_SECONDS + _SECONDS_A_DIE * len(dice), _LONGEST_SECONDS) if whole else None
        throw = Throw(number=next(self._numbers), dice=tuple(dice), seconds=seconds)
        self._live.show_throw(throw, now)
        if seconds:
            timer = Timer(seconds, self._go_on, [throw])
            timer.daemon = True
            timer.start()

    def _go_on(self, throw: Throw) -> None:
        with self._lock:
            now = self._live.snapshot()
            if now.throw != throw:
                return
            self._live.show_throw(throw.but(seconds=None), now)
            # A tap got there first, or the disk is full, which the screen is told.
            with suppress(Refusal, BadInput):
                self._live.tap(Answer(dice=tuple(die.value or 0 for die in throw.dice)), moment=now.moment)


def _together(earlier: list[ThrownDie], new: list[ThrownDie], wanted: int) -> list[ThrownDie]:
    """A throw makes up what the earlier ones lack, or else takes their place."""
    if len(earlier) + len(new) <= wanted:
        return earlier + new
    if len(earlier) == wanted and len(new) == sum(die.value is None for die in earlier):
        again = iter(new)
        return [die if die.value else next(again) for die in earlier]
    return new
