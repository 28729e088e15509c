"""Any file that lists forces: a spreadsheet or an army list, known by its contents and not its name."""

import io
import json
import zipfile
import zlib
from pathlib import PurePath
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree
from pydantic import ValidationError

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import decode_text
from tableumpire.rules.scenarios.army_lists.army import Army, as_roster
from tableumpire.rules.scenarios.army_lists.army_forge import read_army_forge
from tableumpire.rules.scenarios.army_lists.battlescribe import from_xml, read_battlescribe
from tableumpire.rules.scenarios.roster_file import Roster, parse_roster
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.workbook import sheet_as_csv

_AGAIN = "Export it again from the list builder."


def read_forces(data: bytes, name: str, beside: Scenario | None = None) -> Roster:
    """An army list becomes a side of its own, beside those of that scenario."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(
            f"{name}: is an older or a locked workbook. Save it as .xlsx or CSV, with no password."
        )
    if data.startswith(b"PK"):
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                return _from_zip(archive, data, name, beside)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
            if data.startswith(b"PK\x03\x04"):
                raise BadInput(f"{name}: is a zip file that is damaged or locked. {_AGAIN}") from None
    return _from_text(decode_text(data, name), name, beside)


def _from_zip(archive: zipfile.ZipFile, data: bytes, name: str, beside: Scenario | None) -> Roster:
    # zipfile reads no more of a member than its stated size.
    if sum(each.file_size for each in archive.infolist()) > limits.UNPACKED_BYTES:
        most = limits.UNPACKED_BYTES // 1_000_000
        raise BadInput(f"{name}: unpacked, is larger than the limit of {most} MB. Is it the right file?")
    members = [each for each in archive.namelist() if not each.endswith("/") and "__MACOSX" not in each]
    if "xl/workbook.xml" in members:
        text, notes = sheet_as_csv(data, name)
        return parse_roster(text, name, notes)
    if "content.xml" in members:
        raise BadInput(f"{name}: is an OpenDocument file. Save it as .xlsx or CSV.")
    lists = [each for each in members if each.casefold().endswith((".ros", ".json"))] or members
    if len(lists) != 1:
        raise BadInput(f"{name}: holds {len(lists)} files. Unpack it, and import one list at a time.")
    return _from_text(decode_text(archive.read(lists[0]), name), name, beside)


def _from_text(text: str, name: str, beside: Scenario | None) -> Roster:
    start = text.lstrip()[:1]
    if start not in ("<", "{"):
        return parse_roster(text, name)
    try:
        army = _from_xml(text.lstrip(), name) if start == "<" else _from_json(text, name)
    except (ParseError, json.JSONDecodeError) as error:
        raise BadInput(f"{name}: is damaged or cut short: {error}. {_AGAIN}") from None
    except RecursionError:
        raise BadInput(f"{name}: is nested too deeply to be an army list. Is it the right file?") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = "/".join(map(str, first["loc"][-6:]))
        raise BadInput(f"{name}: cannot be read at {place}: {first['msg'].lower()}. {_AGAIN}") from None
    return as_roster(army, beside)


def _from_xml(text: str, name: str) -> Army:
    try:
        root = ElementTree.fromstring(text, forbid_dtd=True)
    except DefusedXmlException:
        root = None
    if root is None or root.tag.rpartition("}")[2] != "roster":
        raise BadInput(f"{name}: is a web page or other XML, not a roster. Export the list as .ros or .rosz.")
    return read_battlescribe(from_xml(root), name, PurePath(name).stem)


def _from_json(text: str, name: str) -> Army:
    tree, unnamed = json.loads(text, parse_int=str), PurePath(name).stem
    if "roster" in tree or "forces" in tree:
        return read_battlescribe(tree.get("roster", tree), name, unnamed)
    if "units" in tree:
        return read_army_forge(tree, name, unnamed)
    raise BadInput(
        f"{name}: names no units with their sizes. From Army Forge, export the JSON for Tabletop Simulator; "
        "from New Recruit, JSON or .rosz."
    )
