"""Two cameras over one table, each of which sees a little over half of it."""

import pytest
from click.testing import CliRunner

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.lens import Lens
from tableumpire.cli import cli
from tableumpire.dashboard import Dashboard
from tableumpire.devices import Optics
from tableumpire.simulation import SimulatedTable
from tests.filming import Filming
from tests.rules.playing import yard
from tests.tableumpire.guide.conftest import Tablet
from tests.vision.sources.servers import Http, serving
from tests.vision.sources.webcams import Computer

HALVES = {"left": slice(380, 1120), "right": slice(800, 1540)}


class Cameras:
    def __init__(self, umpire):
        self.table, self.seconds, self.each = SimulatedTable(yard()), 0.0, {}
        for name, columns in HALVES.items():
            self.each[name] = Filming(umpire, self.table, name, beside=True)
            matrix = self.table.lens.matrix.copy()
            matrix[0, 2] -= columns.start
            lens = Lens(matrix, self.table.lens.distortion, (columns.stop - columns.start, 1080))
            umpire.devices.cameras[-1].place(Optics(lens))

    def watch(self, seconds=1.5, by=HALVES):
        frames = round(seconds * 10)
        while frames := frames - (not self.table.busy):
            self.seconds += 0.1
            image = self.table.draw(self.seconds)
            for name in by:
                self.each[name].show(image[:, HALVES[name]].copy())


@pytest.fixture
def dashboard(tmp_path):
    with Dashboard(tmp_path) as dashboard:
        yield dashboard


def test_a_move_from_one_view_into_the_other_counts_once_and_a_dead_camera_moves_nobody(dashboard):
    umpire = dashboard.umpire
    umpire.start(yard())
    cameras = Cameras(umpire)
    cameras.watch(2)
    assert [each.state for each in umpire.snapshot().camera.devices] == ["tracking"] * 2
    assert umpire.snapshot().tracks.items() >= {("Ash", "seen"), ("Birch", "seen")}
    cameras.table.carry("Ash", 28, 20)
    cameras.watch(2)
    assert umpire.snapshot().game.place("Ash").point == pytest.approx((28, 20), abs=0.1)
    assert len(umpire.steps()) == 2

    cameras.each["right"].trouble = "It is unplugged."
    cameras.watch(by=["left"])
    umpire.tracking.report()
    now = umpire.snapshot()
    assert (now.camera.state, now.camera.trouble, now.tracks["Ash"]) == ("tracking", None, "covered")
    assert list(map(str, now.camera.notices)) == ["Play goes on without right for now. It is unplugged."]
    cameras.each["right"].trouble = None
    cameras.watch()
    now = umpire.snapshot()
    assert (now.camera.notices, now.tracks["Ash"], len(umpire.steps())) == ((), "seen", 2)

    replayed = CliRunner().invoke(cli, ["track", umpire.save_the_minute()["folder"]]).stdout
    assert replayed.count(" moves ") == replayed.count("Ash moves 21.6") == 1


def test_the_guide_judges_the_framing_of_all_the_cameras_together(dashboard):
    def framing(name):
        look = tablet.ask(f"look?camera={name}")
        assert (look["camera"], len(look["cards"])) == (name, 5)
        return [each["weight"] for each in look["findings"] if each["topic"] == "framing"]

    tablet = Tablet(dashboard)
    Cameras(dashboard.umpire).watch(0.2)
    assert (framing("left"), framing("right")) == (["note"], [])
    tablet.ask("placing?camera=right", {"camera_height": 50})
    assert [each.optics.camera_height for each in dashboard.umpire.devices.cameras] == [None, 50]
    tablet.ask("camera", {"remove": "left"})
    assert framing("right") == ["fault"]


def test_up_to_four_streams_are_told_apart_and_none_is_taken_twice(dashboard):
    devices = dashboard.umpire.devices
    with serving(Http) as camera:
        for number in range(4):
            devices.open(f"http://{camera.host}/video{number}", beside=True)
        for number, words in (0, "in use already"), (4, "At most 4"):
            with pytest.raises(BadInput, match=words):
                devices.open(f"http://{camera.host}/video{number}", beside=True)
    assert len({each.name for each in devices.cameras}) == 4


def test_play_takes_several_cameras_and_those_chosen_in_the_guide_next_time(tmp_path, monkeypatch):
    def play(*options):
        assert CliRunner().invoke(cli, ["play", "--data-dir", str(tmp_path), *options]).exit_code == 0
        return opened.pop()

    def serve(dashboard, *_):
        opened.append([(each.name, each.optics.camera_height) for each in dashboard.umpire.devices.cameras])

    Computer(monkeypatch).sizes, opened = [(640, 480)], []
    monkeypatch.setattr("tableumpire.cli.play.serve_until_stopped", serve)
    both = play("--camera", "c920", "--camera", "0", "--camera-height", "40")
    assert both == [("Table cam C920", 40), ("Lid camera", None)]
    with Dashboard(tmp_path) as dashboard:
        tablet = Tablet(dashboard)
        for index in 2, 0:
            tablet.ask("camera", {"index": index, "beside": True})
    assert play() == [("Table cam C920", None), ("Lid camera", None)]
