import errno
import os

import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import decode_text, read_bytes, write_atomically


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    assert decode_text('name = "Zoë"\r\nside = 1\r'.encode(encoding), "f") == 'name = "Zoë"\nside = 1\n'


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("Иван;red\n" + "Пётр", "cp1251"),
        ("Łukasz Żółć", "cp1250"),
        ("Jürgen;red\nJosé", "mac-roman"),
        ("Jürgen;red\nJosé", "cp1252"),
        ("Ann;red\n" * 30_000 + "Zoë", "utf-8"),
    ],
    ids=lambda each: each[-9:],
)
def test_names_keep_their_letters_in_the_encodings_that_spreadsheets_use(names, encoding):
    text = f"name;side\n{names};blue\n"
    assert decode_text(text.encode(encoding), "f") == text


def test_a_file_that_is_not_text_is_refused():
    with pytest.raises(BadInput, match="f: is not a text file"):
        decode_text(bytes(range(256)), "f")


def test_a_file_over_the_limit_is_refused(tmp_path):
    (tmp_path / "big").write_bytes(b"x" * 2_000_001)
    with pytest.raises(BadInput, match="big: is larger than the limit of 2 MB"):
        read_bytes(tmp_path / "big", 2_000_000)


def test_a_write_that_fails_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "raid.toml"
    write_atomically(path, b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BadInput, match="No space left"):
        write_atomically(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_a_new_file_is_as_readable_as_any_other_and_an_old_one_keeps_its_mode(tmp_path):
    plain, path = tmp_path / "plain", tmp_path / "raid.toml"
    plain.write_bytes(b"new")
    write_atomically(path, b"new")
    assert path.stat().st_mode == plain.stat().st_mode
    path.chmod(0o640)
    write_atomically(path, b"newer")
    assert path.stat().st_mode & 0o777 == 0o640
