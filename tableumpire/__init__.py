"""Table Umpire from Python. These names stay compatible; every other module is internal."""

from pathlib import Path

# The wheel has `board`, `rules` and the rest inside this package. A checkout has them beside it.
if not Path(__file__).with_name("board").is_dir():
    __path__.append(str(Path(__file__).parent.parent))

from tableumpire.api import report, scan
from tableumpire.board.inputs.errors import BadInput

__all__ = ["BadInput", "report", "scan"]
