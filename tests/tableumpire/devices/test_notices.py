"""What is amiss with a camera reaches the play screen, in the reader's units."""

import cv2
import pytest

from tableumpire.dashboard import Dashboard
from tableumpire.devices import Optics
from tableumpire.simulation import SimulatedTable
from tests.filming import Filming
from tests.rules.playing import yard


@pytest.fixture
def dashboard(tmp_path):
    with Dashboard(tmp_path) as dashboard:
        dashboard.umpire.start(yard())
        yield dashboard


def camera_in_centimetres(dashboard):
    client = dashboard.app.test_client()
    client.get(dashboard.link())
    return client.get("/api/view?units=cm").json["camera"]


def test_a_height_in_the_wrong_units_is_doubted_until_it_is_mended(dashboard):
    camera = Filming(dashboard.umpire, SimulatedTable(yard()))
    camera.watch(0.2)
    device = dashboard.umpire.devices.first
    height = device.look.pose.camera.position[2]
    device.place(Optics(camera_height=2.54 * height))
    camera.watch(0.5)
    (notice,) = camera_in_centimetres(dashboard)["notices"]
    assert "cm above the table" in notice and "″" not in notice
    device.place(Optics(camera_height=height))
    camera.watch(0.5)
    assert camera_in_centimetres(dashboard)["notices"] == []


def test_a_stretched_picture_is_named_while_tracking_goes_on(dashboard):
    camera = Filming(dashboard.umpire, SimulatedTable(yard()))
    dashboard.umpire.devices.first.place(Optics())
    for _ in range(3):
        camera.show(cv2.resize(camera.table.draw(0), (1440, 1080)))
    health = camera_in_centimetres(dashboard)
    assert health["state"] == "tracking" and "stretched" in health["notices"][0]
