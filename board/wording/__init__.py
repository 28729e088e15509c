"""What is said to the players, kept as data and worded last in the reader's units."""

from tableumpire.board.wording.messages import STORED, Message, Team, Text, joined, say, worded
from tableumpire.board.wording.units import CENTIMETRES, INCHES, Throw, Units

__all__ = [
    "CENTIMETRES",
    "INCHES",
    "STORED",
    "Message",
    "Team",
    "Text",
    "Throw",
    "Units",
    "joined",
    "say",
    "worded",
]
