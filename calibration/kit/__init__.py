"""The printed kit: anchor cards, tabs and the ChArUco sheet, as one vector PDF at true scale."""

from collections.abc import Sequence

from tableumpire.board.pieces import Piece
from tableumpire.board.table import Table
from tableumpire.calibration.kit.cards import draw_cards, draw_sheet
from tableumpire.calibration.kit.paper import Pages, Paper
from tableumpire.calibration.kit.tabs import draw_tabs

__all__ = ["Paper", "kit_pdf", "tabs_pdf"]


def kit_pdf(title: str, table: Table, pieces: Sequence[Piece], paper: Paper = "a4") -> bytes:
    pages = Pages(title, paper)
    draw_cards(pages, table)
    draw_tabs(pages, table.dictionary, pieces)
    draw_sheet(pages)
    return pages.pdf()


def tabs_pdf(title: str, table: Table, pieces: Sequence[Piece], paper: Paper = "a4") -> bytes:
    """For a player who has the cards and the sheet already."""
    pages = Pages(title, paper)
    draw_tabs(pages, table.dictionary, pieces)
    return pages.pdf()
