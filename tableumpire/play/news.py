"""Turns the tracker's beliefs into commands: only what the game has not been told yet."""

import math
from collections.abc import Sequence

from tableumpire.board.pieces import Die, Stance, turn_between
from tableumpire.rules.engine.commands import DiceSeen, Seen
from tableumpire.vision.tracks import Tracked

# The tracker refines a resting piece by less than this, and a journal has no use for such polish.
_INCHES, _DEGREES = 0.1, 8.0


class News:
    def __init__(self) -> None:
        self._pieces: dict[str, Stance | None] = {}
        self._dice: Sequence[Die] | None = None

    def untold(self, tracked: Tracked) -> list[Seen | DiceSeen]:
        if tracked.camera is None:
            return []
        moved = {move.name for move in tracked.moves}
        news: list[Seen | DiceSeen] = []
        for track in tracked.pieces:
            told = self._pieces.get(track.name)
            if track.state == "missing" and told:
                news.append(Seen(piece=track.name, at=None))
            elif track.state == "seen" and (not told or track.name in moved or _differs(told, track.stance)):
                news.append(Seen(piece=track.name, at=track.stance))
        if not _same_dice(self._dice, tracked.dice):
            news.append(DiceSeen(dice=tracked.dice))
        return news

    def told(self, news: Sequence[Seen | DiceSeen]) -> None:
        for each in news:
            if isinstance(each, Seen):
                self._pieces[each.piece] = each.at
            else:
                self._dice = each.dice


def _differs(told: Stance, now: Stance) -> bool:
    return told.gap(now) > _INCHES or abs(turn_between(told.facing, now.facing)) > _DEGREES


def _same_dice(told: Sequence[Die] | None, now: Sequence[Die]) -> bool:
    if told is None or len(told) != len(now):
        return False
    return all(
        any(die[:2] == old[:2] and math.hypot(die.x - old.x, die.y - old.y) <= _INCHES for old in told)
        for die in now
    )
