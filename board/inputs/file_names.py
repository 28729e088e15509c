"""Names for files, made from what players call things."""

import re
import unicodedata

# File systems count bytes, and allow 255.
_MOST_BYTES = 120


def file_stem(name: str, otherwise: str) -> str:
    """Safe on every system and never a path. Latin letters lose their accents, and other scripts stay."""
    plain = "".join(map(_plain, unicodedata.normalize("NFC", name.casefold())))
    stem = "-".join(plain.split())[:60].encode()[:_MOST_BYTES].decode(errors="ignore") or otherwise
    # Windows keeps these names for devices.
    return f"{stem}-game" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem) else stem


def _plain(letter: str) -> str:
    if latin := re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", letter).casefold()):
        return latin
    return letter if unicodedata.category(letter)[0] in "LMN" else " "
