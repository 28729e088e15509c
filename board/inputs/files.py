"""Reading files as people save them, and writing them so that a power cut loses nothing."""

import os
import secrets
import time
from contextlib import suppress
from pathlib import Path

import chardet

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput

# What editors and spreadsheets write. Among all that there are, a few short names may fit a rare one best.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "cp850",
    "cp874", "cp932", "cp949", "gb18030", "big5", *(f"cp{page}" for page in range(1250, 1258)),
)  # fmt: skip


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
    """Text in whatever encoding it was saved, with its line ends made plain."""
    if len(data) > limits.TEXT_BYTES:
        raise BadInput(f"{name}: is larger than the limit of {limits.TEXT_BYTES // 1_000_000} MB for text.")
    encoding = chardet.detect(data, max_bytes=limits.TEXT_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise BadInput(f"{name}: is not a text file. Save it as plain text, in UTF-8.")
    return data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path, limits.TEXT_BYTES), str(path))


def replace_patiently(draft: Path, path: Path) -> None:
    """On Windows a virus scanner or OneDrive holds each new file for a moment."""
    for _ in range(10):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.1)
    draft.replace(path)


def write_atomically(path: Path, data: bytes) -> None:
    """Afterwards the file holds all of the old data or all of the new."""
    # Not tempfile's: only their owner may read those, and a scenario is for sharing.
    draft = path.parent / f".{secrets.token_hex(8)}.draft"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        replace_patiently(draft, path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise BadInput(f"{path}: cannot be written: {error.strerror}. Nothing was changed.") from None


def delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: cannot be deleted: {error.strerror}. Check that it is not locked.") from None
