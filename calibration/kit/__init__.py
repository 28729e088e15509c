"""The printed kit: anchor cards, tabs and the ChArUco sheet, as one vector PDF at true scale."""

from collections.abc import Sequence

from tableumpire.board.pieces import Piece
from tableumpire.board.table import Table
from tableumpire.board.wording import INCHES, Units
from tableumpire.calibration.kit.cards import draw_cards, draw_sheet
from tableumpire.calibration.kit.lettering import loses_letters
from tableumpire.calibration.kit.paper import Pages, Paper
from tableumpire.calibration.kit.tabs import draw_tabs

__all__ = ["Paper", "kit_pdf", "lettering_warnings", "tabs_pdf"]


def kit_pdf(
    title: str, table: Table, pieces: Sequence[Piece], paper: Paper = "a4", units: Units = INCHES
) -> bytes:
    pages = Pages(title, paper, units)
    draw_cards(pages, table)
    draw_tabs(pages, table.dictionary, pieces)
    draw_sheet(pages)
    return pages.pdf()


def tabs_pdf(
    title: str, table: Table, pieces: Sequence[Piece], paper: Paper = "a4", units: Units = INCHES
) -> bytes:
    """For a player who has the cards and the sheet already."""
    pages = Pages(title, paper, units)
    draw_tabs(pages, table.dictionary, pieces)
    return pages.pdf()


def lettering_warnings(title: str, pieces: Sequence[Piece]) -> list[str]:
    """Names what will print with `?` for some of its letters."""
    printed = [
        title,
        *(words for piece in pieces if piece.code is not None for words in (piece.name, piece.side)),
    ]
    spoilt = [f'"{words}"' for words in dict.fromkeys(printed) if loses_letters(words)]
    if not spoilt:
        return []
    listed = ", ".join(spoilt[:5]) + (f" and {len(spoilt) - 5} more" if spoilt[5:] else "")
    return [
        f"No font that was found has every letter of {listed}, so those letters print as ?. The tags work "
        "all the same, and each has its number beside it. Write the names by hand, or spell them otherwise."
    ]
