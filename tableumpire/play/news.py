"""Turns the tracker's beliefs into commands: only what the game has not been told yet."""

from tableumpire.rules.engine.commands import DiceSeen, Seen
from tableumpire.vision.tracks import Beliefs


class News:
    """What counts as a change is for the tracker to say, and it does so by raising a revision."""

    def __init__(self) -> None:
        self._pieces: dict[str, int] = {}
        self._afresh: set[str] = set()
        self._dice: int | None = None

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
            news.append(DiceSeen(dice=beliefs.dice))
        return news

    def told(self, beliefs: Beliefs) -> None:
        self._afresh -= {track.name for track in beliefs.pieces if track.state == "seen"}
        self._pieces = {
            track.name: self._pieces.get(track.name, -1) if track.state == "covered" else track.revision
            for track in beliefs.pieces
        }
        self._dice = beliefs.dice_revision
