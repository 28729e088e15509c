"""Table Umpire from Python. These names stay compatible; every other module is internal."""

from board.errors import BadInput
from tableumpire.api import report, scan

__all__ = ["BadInput", "report", "scan"]
