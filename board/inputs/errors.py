"""The one error that players are meant to read."""

from tableumpire.board.wording import Text


class BadInput(Exception):
    """Something the player gave cannot be used. The message names the place, the cause and the cure."""

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.text = text
