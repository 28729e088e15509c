"""Pages that are drawn on in millimetres from the bottom left, each with a heading and a ruler."""

import io
import itertools
from collections.abc import Iterable
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.wording import INCHES, Units
from tableumpire.calibration.kit.lettering import BOLD, PLAIN, printable, shortened

Paper = Literal["a4", "letter"]
Spot = tuple[float, float]

_SIZES_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
# No home printer's own margin is wider.
_MARGIN_MM = 12.0
BLACK, DARK, PALE = 0.0, 0.35, 0.62


class Pages:
    """`left`, `right`, `top` and `bottom` bound what is free between the heading and the ruler."""

    def __init__(self, title: str, paper: Paper, units: Units) -> None:
        self.in_inches = units == INCHES
        width, height = _SIZES_MM[paper]
        self.left, self.right = _MARGIN_MM, width - _MARGIN_MM
        self.bottom, self.top = _MARGIN_MM + 13, height - _MARGIN_MM - 11
        self.middle = width / 2
        self._title = title
        self._count = 0
        self._file = io.BytesIO()
        self._canvas = Canvas(self._file, (width * mm, height * mm), pageCompression=1, invariant=1)
        self._canvas.setTitle(f"{title}: Table Umpire kit")
        self._canvas.setCreator("Table Umpire")
        self._canvas.setViewerPreference("PrintScaling", "None")
        self._canvas.setViewerPreference("Duplex", "Simplex")

    def begin(self, heading: str) -> None:
        if self._count:
            self._canvas.showPage()
        self._count += 1
        self._canvas.scale(mm, mm)
        self.text((self.left, self.top + 6), heading, 5, bold=True)
        self.text((self.right, self.top + 6), f"{self._title} · {self._count}", 3, DARK, align=1, most=70)
        self._ruler(_MARGIN_MM + 5)

    def pdf(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    def text(
        self,
        at: Spot,
        words: str,
        size: float,
        grey: float = BLACK,
        *,
        align: float = 0,
        bold: bool = False,
        most: float = 1000,
    ) -> None:
        """`align` runs from 0, left, to 1, right. Words wider than `most` shrink, and then are cut."""
        words, font = printable(words, BOLD if bold else PLAIN)
        width = self._canvas.stringWidth
        size = max(min(size, most / max(width(words, font, 1), 0.1)), min(size, 1.7))
        words = shortened(words, lambda each: width(each, font, size) <= most + 0.01)
        self._canvas.setFont(font, size)
        self._canvas.setFillGray(grey)
        self._canvas.drawString(at[0] - align * width(words, font, size), at[1], words)

    def paragraphs(self, at: Spot, width: float, paragraphs: Iterable[str], size: float = 3.3) -> float:
        """Written downwards from `at`. Gives the height at which they end."""
        y = at[1]
        for paragraph in paragraphs:
            for line in simpleSplit(paragraph, PLAIN, size, width):
                y -= size * 1.3
                self.text((at[0], y), line, size)
            y -= size * 0.6
        return y

    def line(self, points: Iterable[Spot], grey: float = PALE, *, dashed: bool = False) -> None:
        self._canvas.setStrokeGray(grey)
        self._canvas.setLineWidth(0.15)
        self._canvas.setDash([0.8, 0.8] if dashed else [])
        path = self._canvas.beginPath()
        for count, (x, y) in enumerate(points):
            (path.lineTo if count else path.moveTo)(x, y)
        self._canvas.drawPath(path)

    def frame(self, centre: Spot, width: float, height: float, grey: float = PALE) -> None:
        corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
        self.line([(centre[0] + x * width / 2, centre[1] + y * height / 2) for x, y in corners], grey)

    def arrow(self, tip: Spot, size: float, grey: float = PALE) -> None:
        """It points up the page."""
        path = self._canvas.beginPath()
        path.moveTo(*tip)
        path.lineTo(tip[0] - size * 0.7, tip[1] - size)
        path.lineTo(tip[0] + size * 0.7, tip[1] - size)
        path.close()
        self._canvas.setFillGray(grey)
        self._canvas.drawPath(path, stroke=0, fill=1)

    def cells(self, centre: Spot, cell: float, white: NDArray[np.bool_]) -> None:
        """A pattern, top row first. It is one path, so that no hairline shows between cells."""
        left, top = centre[0] - white.shape[1] * cell / 2, centre[1] + white.shape[0] * cell / 2
        path = self._canvas.beginPath()
        for row, shades in enumerate(white):
            column = 0
            for is_white, run in itertools.groupby(shades):
                length = len(list(run))
                if not is_white:
                    path.rect(left + column * cell, top - (row + 1) * cell, length * cell, cell)
                column += length
        self._canvas.setFillGray(BLACK)
        self._canvas.drawPath(path, stroke=0, fill=1)

    def _ruler(self, y: float) -> None:
        """Centimetres above the line and, for those who use them, inches below."""
        self.line([(self.left, y), (self.left + (4 * MM_PER_INCH if self.in_inches else 100), y)], BLACK)
        for step in range(0, 101, 5):
            self.line([(self.left + step, y), (self.left + step, y + (1.2 if step % 10 else 2.2))], BLACK)
            if step % 10 == 0:
                self.text((self.left + step, y + 2.8), str(step // 10), 2.2, align=0.5)
        for quarter in range(17 if self.in_inches else 0):
            x = self.left + quarter * MM_PER_INCH / 4
            self.line([(x, y), (x, y - (1.2 if quarter % 4 else 2.2))], BLACK)
            if quarter % 4 == 0:
                self.text((x, y - 4.6), str(quarter // 4), 2.2, align=0.5)
        self.text((self.left + 103, y + 2.8), "cm", 2.2)
        self.text((self.left + 103, y - 4.6), "in" if self.in_inches else "", 2.2)
        self.text((self.right, y + 0.8), "Check this ruler against a real one.", 3, align=1, bold=True)
        self.text((self.right, y - 3.2), 'If it is short, print again at 100% ("Actual size").', 3, align=1)
