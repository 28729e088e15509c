"""The kit's pages that need no roster: the anchor cards and the ChArUco sheet."""

import numpy as np

from tableumpire.board.table import ANCHOR_CARD_MM, ANCHOR_TAG_MM, Table
from tableumpire.board.wording import CENTIMETRES
from tableumpire.calibration.advice import advise
from tableumpire.calibration.anchor_names import ANCHOR_NAMES
from tableumpire.calibration.aruco import cells_across, tag_cells
from tableumpire.calibration.kit.paper import BLACK, DARK, PALE, Pages, Spot
from tableumpire.calibration.sheet import KIT_SHEET, KIT_SQUARE_MM

_GAP_MM = 6.0
_DIAGRAM_MM = (74.0, 52.0)


def draw_cards(pages: Pages, table: Table) -> None:
    inches = advise(table).height
    metric = f"{inches * CENTIMETRES.per_inch:.0f} cm"
    height = f"{inches:.0f} in ({metric})" if pages.in_inches else metric
    corners = [
        "1.  Cut out the eight cards along the grey line. Matt paper is best: gloss catches the lamp.",
        "2.  Lay each one inside the play area, flush with its edges, as in the diagram. Every arrow points "
        "away from you.",
        "3.  Hang the camera over the middle, so that it sees all the cards: a usual webcam about "
        f"{height} above the table.",
    ]
    middles = [
        "These four go at the middle of each edge. Measure it: the better the cards lie, the better every "
        "range is.",
        "Any three cards that are not in a line are enough to start, and play goes on with all covered.",
        "The same cards serve for a table of any size.",
    ]
    for heading, codes, words in (("corners", (3, 2, 0, 1), corners), ("edges", (7, 6, 4, 5), middles)):
        pages.begin(f"Anchor cards: the {heading}")
        pages.paragraphs((pages.left, pages.top), pages.right - pages.left - _DIAGRAM_MM[0] - 14, words)
        _diagram(
            pages, (pages.right - _DIAGRAM_MM[0] / 2 - 4, pages.top - _DIAGRAM_MM[1] / 2 - 3), table, codes
        )
        step = ANCHOR_CARD_MM + _GAP_MM
        for place, code in enumerate(codes):
            centre = pages.middle + (place % 2 - 0.5) * step, pages.bottom + (1.5 - place // 2) * step
            _card(pages, centre, table.dictionary, code)


def draw_sheet(pages: Pages) -> None:
    pages.begin("Lens sheet (optional)")
    pages.text((pages.left, pages.top + 1), "Do not cut. Tape it flat to a book or a board.", 3, DARK)
    x, y = pages.middle, (pages.top + pages.bottom) / 2
    white = np.zeros((KIT_SHEET.rows, KIT_SHEET.columns), bool)
    cell = KIT_SQUARE_MM * KIT_SHEET.marker / cells_across(KIT_SHEET.dictionary)
    for code, (column, row) in enumerate(KIT_SHEET.marker_squares(), KIT_SHEET.first_id):
        white[row, column] = True
        across, down = column - (KIT_SHEET.columns - 1) / 2, row - (KIT_SHEET.rows - 1) / 2
        centre = x + across * KIT_SQUARE_MM, y - down * KIT_SQUARE_MM
        pages.cells(centre, cell, tag_cells(KIT_SHEET.dictionary, code))
    pages.cells((x, y), KIT_SQUARE_MM, white)


def _card(pages: Pages, centre: Spot, dictionary: str, code: int) -> None:
    x, y = centre
    pages.cells(centre, ANCHOR_TAG_MM / cells_across(dictionary), tag_cells(dictionary, code))
    pages.frame(centre, ANCHOR_CARD_MM, ANCHOR_CARD_MM)
    # Pale, and at the very edge, so that the tag's margin still reads as white.
    edge = ANCHOR_CARD_MM / 2
    for side in (-1, 1):
        pages.arrow((x + side * (edge - 4), y + edge - 1), 3.5)
    pages.text((x, y + edge - 3.2), "arrows point away from you", 2.6, PALE, align=0.5)
    pages.text((x, y - edge + 1.3), f"{code} · {ANCHOR_NAMES[code]}", 3, PALE, align=0.5, bold=True)


def _diagram(pages: Pages, centre: Spot, table: Table, codes: tuple[int, ...]) -> None:
    """The table from above, with this page's cards in black."""
    scale = min(_DIAGRAM_MM[0] / table.width, _DIAGRAM_MM[1] / table.depth)
    width, depth, card = max(table.width * scale, 30), max(table.depth * scale, 30), 8
    pages.frame(centre, width, depth, BLACK)
    for code, spot in table.anchor_centres().items():
        across, up = np.sign(np.subtract(spot, (table.width / 2, table.depth / 2)))
        x, y = centre[0] + across * (width - card) / 2, centre[1] + up * (depth - card) / 2
        grey = BLACK if code in codes else PALE
        pages.frame((x, y), card, card, grey)
        pages.arrow((x, y + 3.2), 2, grey)
        pages.text((x, y - 2.9), str(code), 4, grey, align=0.5, bold=True)
    per_inch, unit = (1, "in") if pages.in_inches else (CENTIMETRES.per_inch, "cm")
    size = f"{round(table.width * per_inch, 1):g} × {round(table.depth * per_inch, 1):g} {unit}"
    pages.text((centre[0], centre[1] - 1), size, 3, DARK, align=0.5, most=width - 2 * card - 1)
    pages.text((centre[0], centre[1] - depth / 2 - 4), "You stand here", 3, align=0.5, bold=True)
