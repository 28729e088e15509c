"""What earlier releases stored still opens, and what they offered is still there."""

import json
import shutil
from contextlib import closing
from random import Random

import pytest

from tableumpire.dashboard import Dashboard
from tableumpire.rules.skirmish.setup.keys import SkirmishData, SkirmishKeys
from tableumpire.rules.stealth.setup.keys import Markers, StealthKeys
from tableumpire.rules.storage.sitting import Sitting
from tests.freezing import FIXTURES, PUBLIC, contents, public_names
from tests.rules.playing import random_command
from tests.web.conftest import paired

STORED = sorted(path for path in FIXTURES.glob("format-*/*") if path.suffix != ".json")
GAMES = [path for path in STORED if path.suffix == ".umpire"]


def label(path):
    return f"{path.parent.name}/{path.name}"


def as_known_then(now, then):
    """Without the keys that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_known_then(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_known_then(*pair) for pair in zip(now, then, strict=True)]
    return now


def with_every_key(scenario):
    pieces = [piece | defaults(piece, StealthKeys, SkirmishKeys) for piece in scenario["pieces"]]
    return scenario | defaults(scenario, Markers, SkirmishData) | {"pieces": pieces}


def defaults(given, *models):
    return {k: v for each in models for k, v in each().model_dump(mode="json").items() if k not in given}


def as_format_1(now):
    """It listed every ruleset's keys, and had a place for each one's state."""
    if "pieces" in now:
        return with_every_key(now)
    if "game" not in now:
        return now
    game = now["game"]
    game["outcome"] = game["outcome"] and game["outcome"]["why"]
    raid, battle = (game["states"].get(name) for name in ("stealth", "sf-skirmish"))
    raid = raid | {"phase": "combat"} if raid and raid["phase"] == "skirmish" else raid
    return now | {
        "game": game | {"raid": raid, "battle": battle, "scenario": with_every_key(game["scenario"])}
    }


def test_there_are_files_of_every_kind_from_the_first_format():
    first = {path.suffix for path in STORED if path.parent.name == "format-1"}
    assert first == {".toml", ".yml", ".umpire"}


@pytest.mark.parametrize("stored", STORED, ids=label)
def test_a_stored_file_opens_whole(stored, tmp_path):
    then = json.loads(stored.with_name(f"{stored.name}.json").read_text())
    copy = shutil.copyfile(stored, tmp_path / stored.name)
    now = contents(copy)
    assert as_known_then(as_format_1(now) if stored.parent.name == "format-1" else now, then) == then


@pytest.mark.parametrize("stored", GAMES, ids=label)
def test_a_stored_game_can_be_played_on(stored, tmp_path):
    random = Random(1)
    sitting = Sitting.restore(shutil.copyfile(stored, tmp_path / stored.name), random)
    with closing(sitting.journal):
        before = sitting.game
        for _ in range(20):
            if not sitting.game.outcome:
                sitting.tell(random_command(sitting.game, random))
    assert sitting.game != before


@pytest.mark.parametrize("stored", GAMES, ids=label)
def test_a_stored_game_is_shown_and_reported(stored, tmp_path):
    with Dashboard(tmp_path) as dashboard:
        shutil.copyfile(stored, tmp_path / "games" / stored.name)
        dashboard.umpire.resume(stored.stem)
        umpire = paired(dashboard, "umpire")
        name = umpire.get("/api/view").json["game"]["name"]
        assert name in umpire.get("/api/battle-report").text


def test_every_command_flag_route_and_key_that_was_offered_still_is():
    assert set(PUBLIC.read_text().splitlines()) - public_names() == set()
