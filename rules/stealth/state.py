"""What a raid keeps beyond the pieces' places."""

from board.fields import Record


class Raid(Record):
    pass
