"""Finds a font for a name: the PDF's built-in ones hold only Western European letters."""

import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import chain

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
    """The words and the font that holds most of them. Any other letter loses its accent, or becomes `?`."""
    words = unicodedata.normalize("NFC", words)
    if _is_western(words):
        return words, font
    best = font, _held(words, _is_western)
    for file in _SYSTEM_FONTS:
        held = _held(words, _letters_in(file).__contains__)
        if held == words:
            return words, file
        best = min(best, (file, held), key=lambda each: each[1].count("?"))
    return best[1], best[0]


def loses_letters(words: str) -> bool:
    return printable(words, PLAIN)[0].count("?") > words.count("?")


def shortened(words: str, fits: Callable[[str], bool]) -> str:
    """Cut in the middle, since it is by their ends that "Guard 1" and "Guard 2" differ."""
    cuts = (words[: kept // 2] + "…" + words[-(kept - kept // 2) :] for kept in range(len(words) - 1, 0, -1))
    return next(filter(fits, chain([words], cuts)), "…")


def _held(words: str, has: Callable[[str], bool]) -> str:
    return "".join(
        next(filter(has, (letter, unicodedata.normalize("NFKD", letter)[0])), "?") for letter in words
    )


def _is_western(words: str) -> bool:
    return words.encode("cp1252", "replace").decode("cp1252") == words


@cache
def _letters_in(file: str) -> frozenset[str]:
    """Registers the font under its file's name."""
    try:
        font = TTFont(file, file)
    except (TTFError, OSError):
        return frozenset()
    pdfmetrics.registerFont(font)
    return frozenset(map(chr, font.face.charToGlyph))
