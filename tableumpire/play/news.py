"""Turns the tracker's beliefs into commands: only what the game has not been told yet."""

from tableumpire.board.pieces import Die
from tableumpire.rules.engine.commands import DiceSeen, Seen
from tableumpire.vision.rolls import Roll
from tableumpire.vision.tracking.dice_tracker import is_same_die
from tableumpire.vision.tracks import Beliefs


class News:
    """What counts as a change is for the tracker to say, and it does so by raising a revision."""

    def __init__(self) -> None:
        self._pieces: dict[str, int] = {}
        self._afresh: set[str] = set()
        self._dice: int | None = None
        self._rolled: dict[Die, bool] = {}  # and whether the tracker has listed it yet

    def set_aside(self, roll: Roll) -> None:
        """Red and green dice that answered a roll mark nothing for as long as they lie there."""
        self._rolled |= {Die(d.colour, None, d.x, d.y): False for d in roll.dice if d.colour != "other"}
        self._dice = None

    def await_afresh(self, names: set[str]) -> None:
        """The next word of each of these is a better measurement, and no move."""
        self._afresh |= names
        self._pieces = {name: revision for name, revision in self._pieces.items() if name not in names}

    def untold(self, beliefs: Beliefs) -> list[Seen | DiceSeen]:
        news: list[Seen | DiceSeen] = [
            Seen(
                piece=track.name,
                at=track.stance if track.state == "seen" else None,
                again=track.name in self._afresh,
            )
            for track in beliefs.pieces
            if track.state != "covered" and track.revision != self._pieces.get(track.name)
        ]
        if beliefs.dice_revision != self._dice:
            markers = (
                die for die in beliefs.dice if not any(is_same_die(die, each) for each in self._rolled)
            )
            news.append(DiceSeen(dice=tuple(markers)))
        return news

    def told(self, beliefs: Beliefs) -> None:
        self._afresh -= {track.name for track in beliefs.pieces if track.state == "seen"}
        self._pieces = {
            track.name: self._pieces.get(track.name, -1) if track.state == "covered" else track.revision
            for track in beliefs.pieces
        }
        self._dice = beliefs.dice_revision
        listed = {each: any(is_same_die(die, each) for die in beliefs.dice) for each in self._rolled}
        self._rolled = {each: now for each, now in listed.items() if now or not self._rolled[each]}
