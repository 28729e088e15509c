"""Reading files as people save them, and writing them so that a power cut loses nothing."""

import codecs
import os
import re
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from board import limits
from board.errors import BadInput

# Text pasted from a web page or a word processor has these where spaces were typed.
_PLAIN_SPACES = str.maketrans("\u00a0\u202f\u3000", "   ")


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise BadInput(f"{path}: there is no such file. Check the name and the folder.") from None
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}. Name a file that you may open.") from None
    if len(data) > most:
        raise BadInput(f"{path}: is larger than the limit of {most // 1_000_000} MB. Is it the right file?")
    if not data:
        raise BadInput(f"{path}: is empty. Save it again.")
    return data


def decode_text(data: bytes, name: str) -> str:
    """Text in UTF-8, UTF-16 or Windows-1252, with its line ends made plain."""
    if len(data) > limits.TEXT_BYTES:
        raise BadInput(f"{name}: is larger than the limit of {limits.TEXT_BYTES // 1_000_000} MB for text.")
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")
    raise BadInput(f"{name}: is not a text file. Save it as plain text, in UTF-8.")


def _likely_encodings(data: bytes) -> list[str]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ["utf-16"]
    # Without its mark, UTF-16 shows in the zero byte beside each Latin letter.
    if data[1:200:2].count(0) > len(data[:200]) / 4:
        return ["utf-16-le"]
    if data[:200:2].count(0) > len(data[:200]) / 4:
        return ["utf-16-be"]
    return ["utf-8", "cp1252"]


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path, limits.TEXT_BYTES), str(path))


def parse_toml(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.translate(_PLAIN_SPACES))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name}: is not valid TOML: {error}. {_toml_advice(text)}") from None


def _toml_advice(text: str) -> str:
    if text.lstrip().startswith("```"):
        return "Delete the lines of backticks."
    if re.search(r"=\s*\[?\s*[“”„‘]", text):  # noqa: RUF001
        return 'It has curly quotes: type plain ones (") in a plain text editor.'
    return "Put text in quotes, write decimals with a point, and close every bracket."


def write_atomically(path: Path, data: bytes) -> None:
    """Afterwards the file holds all of the old data or all of the new."""
    draft = None
    try:
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as file:
            draft = Path(file.name)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        if draft:
            draft.unlink(missing_ok=True)
        raise BadInput(f"{path}: cannot be written: {error.strerror}. Nothing was changed.") from None
