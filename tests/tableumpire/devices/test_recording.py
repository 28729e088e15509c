import json
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.pieces import Stance
from tableumpire.cli import cli
from tableumpire.devices import Devices, recorder
from tableumpire.play.umpire import Umpire
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.simulation import SimulatedTable
from tableumpire.vision.frames import Frame
from tableumpire.vision.tracks import Beliefs, Track
from tests.filming import Filming
from tests.rules.playing import yard

YARD = yard()


def moves_replayed(folder):
    result = CliRunner().invoke(cli, ["track", str(folder), "--json"])
    assert result.exit_code == 0, result.output
    lines = map(json.loads, result.stdout.splitlines())
    return [(move["name"], round(move["distance"])) for line in lines for move in line["moves"]]


def test_a_recording_replays_the_move_even_after_the_cards_were_lifted(tmp_path):
    with closing(Umpire(tmp_path)) as umpire:
        umpire.start(YARD)
        camera = Filming(umpire, SimulatedTable(YARD))
        camera.watch(0.5)
        camera.table.lift_anchors()
        umpire.devices.recorder.record_to(tmp_path / "evening")
        camera.watch(1)
        camera.table.carry("Ash", 10, 14)
        camera.watch(1.8)
        saved = umpire.save_the_minute()
    for folder in tmp_path / "evening", Path(saved["folder"]):
        assert moves_replayed(folder) == [("Ash", 6)]
        times = [int(path.stem) for path in pictures(folder)]
        assert max(np.diff(times)) > 250  # the observer passed over the frames between
        assert "pictures of the room" in (folder / "README.txt").read_text()
        assert (folder / "camera-1" / "lens.yml").exists()


@pytest.fixture
def devices(tmp_path):
    with closing(Devices(tmp_path)) as devices:
        yield devices


def film(devices, seconds, stirring=True, game="first"):
    for number in range(seconds * 10):
        image = np.full((48, 64, 3), number * 40 * stirring % 256, np.uint8)
        devices.recorder.keep(devices.photos, Frame(image, number / 10), game, YARD)


def pictures(folder):
    return sorted(Path(folder).glob("camera-1/*.jpg"))


def test_only_the_last_minute_is_kept_and_little_of_a_quiet_one(devices):
    with pytest.raises(BadInput, match="nothing to save"):
        devices.recorder.save_the_minute()
    film(devices, 100)
    busy = devices.recorder.save_the_minute()
    film(devices, 100, stirring=False, game="second")
    quiet = devices.recorder.save_the_minute()
    assert (busy.seconds, quiet.seconds) == pytest.approx((60, 60), abs=1)
    assert [len(pictures(each.folder)) for each in (busy, quiet)] == pytest.approx([600, 60], abs=1)


def test_past_their_limits_both_kinds_keep_the_newest_pictures(devices, tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "MINUTE_BYTES", 10_000)
    monkeypatch.setattr(recorder, "FOLDER_BYTES", 20_000)
    devices.recorder.record_to(tmp_path / "evening")
    film(devices, 10)
    for folder, most in (devices.recorder.save_the_minute().folder, 10_000), (tmp_path / "evening", 20_000):
        assert 0.9 * most < sum(path.stat().st_size for path in pictures(folder)) <= most
        assert int(pictures(folder)[-1].stem) > 9_900


def test_a_figure_with_no_tag_starts_where_the_recording_found_it(devices):
    devices.photos.beliefs = Beliefs(YARD.board, YARD.pieces, (Track("Cedar", Stance(5, 6, 0, 0), "seen"),))
    film(devices, 1)
    recorded = load_scenario(Path(devices.recorder.save_the_minute().folder) / "scenario.toml")
    assert [piece.at for piece in recorded.pieces] == [(10, 8), (20, 8), (5, 6)]


def test_a_second_game_is_recorded_beside_the_first(devices, tmp_path):
    devices.recorder.record_to(tmp_path / "evening")
    film(devices, 1)
    film(devices, 2, game="second")
    assert [len(pictures(tmp_path / "evening" / each)) for each in ("", "game-1")] == [10, 20]


def test_a_folder_that_holds_anything_is_refused_and_one_that_fails_ends_the_recording(devices, tmp_path):
    (tmp_path / "holiday.jpg").touch()
    with pytest.raises(BadInput, match="not empty"):
        devices.recorder.record_to(tmp_path)
    devices.recorder.record_to(tmp_path / "evening")
    (tmp_path / "evening" / "camera-1").touch()
    film(devices, 1)
    assert "Recording has stopped" in devices.recorder.trouble and not devices.recorder.is_recording


def test_track_says_when_a_folder_is_no_recording(tmp_path):
    result = CliRunner().invoke(cli, ["track", str(tmp_path)])
    assert result.exit_code and "is not a recording" in result.output
