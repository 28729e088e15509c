"""What a skirmish keeps beyond the pieces' places."""

from board.fields import Record


class Battle(Record):
    pass
