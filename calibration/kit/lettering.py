"""Finds a font for a name: the PDF's built-in ones hold only Western European letters."""

import unicodedata
from functools import cache

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

PLAIN, BOLD = "Helvetica", "Helvetica-Bold"
# Wide-ranging fonts that come with Linux, macOS and Windows.
_SYSTEM_FONTS = (
    "DejaVuSans.ttf",
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
    "arial.ttf",
    "msyh.ttc",
    "malgun.ttf",
)


def printable(words: str, font: str) -> tuple[str, str]:
    """The words and a font that holds them all; failing that, without accents and with `?` for the rest."""
    if _is_western(words):
        return words, font
    for file in _SYSTEM_FONTS:
        if set(map(ord, words)) <= _letters_in(file):
            return words, file
    bare = (letter if _is_western(letter) else unicodedata.normalize("NFKD", letter)[0] for letter in words)
    return "".join(bare).encode("cp1252", "replace").decode("cp1252"), font


def _is_western(words: str) -> bool:
    return words.encode("cp1252", "replace").decode("cp1252") == words


@cache
def _letters_in(file: str) -> frozenset[int]:
    """Registers the font under its file's name."""
    try:
        font = TTFont(file, file)
    except (TTFError, OSError):
        return frozenset()
    pdfmetrics.registerFont(font)
    return frozenset(font.face.charToGlyph)
