"""A phone as the camera, from the QR code to a move. Its camera is a film."""

import math
import time

import cv2
import pytest
from playwright.sync_api import expect

from tableumpire.simulation import SimulatedTable
from tests.browser.chromium import PHONE, launch
from tests.rules.playing import yard

_A_CALL = "document.querySelector('video').srcObject.getTracks()[0].stop()"


def shoot(table, path):
    """Chromium plays it round and round, and opens it afresh whenever the camera is opened."""
    frames = (cv2.cvtColor(table.draw(n), cv2.COLOR_BGR2YUV_I420).tobytes() for n in range(7))
    header = "YUV4MPEG2 W{} H{} F10:1 Ip A1:1 C420jpeg\n".format(*table.lens.size).encode()
    path.with_suffix(".new").write_bytes(header + b"".join(b"FRAME\n" + frame for frame in frames))
    path.with_suffix(".new").replace(path)


@pytest.fixture
def phone(playwright, browser, tmp_path):
    film = f"--use-file-for-fake-video-capture={tmp_path / 'film.y4m'}"
    with launch(playwright, "--use-fake-device-for-media-stream", film) as chromium:
        size = {"width": PHONE[0], "height": PHONE[1]}
        page = chromium.new_context(
            viewport=size, ignore_https_errors=True, permissions=["camera", "screen-wake-lock"]
        ).new_page()
        errors = []
        page.on("pageerror", errors.append)
        yield page
    assert errors == []


def test_a_phone_joins_by_its_code_follows_a_move_and_comes_back_by_itself(
    dashboard, open_page, phone, tmp_path
):
    def until(holds):
        deadline = time.monotonic() + 120
        while not holds():
            assert time.monotonic() < deadline, umpire.snapshot().camera
            phone.wait_for_timeout(100)

    def is_seen_at(point):
        seen = umpire.snapshot().game.pieces["Ash"].seen
        return seen and math.dist(seen.point, point) < 0.15

    umpire, table = dashboard.umpire, SimulatedTable(yard(), (1280, 960))
    umpire.start(yard())
    shoot(table, tmp_path / "film.y4m")
    guide = open_page(dashboard.link())
    guide.goto(f"{dashboard.address()}/setup#camera")
    guide.get_by_role("button", name="Use a phone").tap()
    expect(guide.get_by_text("It will warn")).to_be_visible()
    phone.goto(guide.get_by_role("link", name="A QR code").get_attribute("href"))
    expect(guide.get_by_role("button", name="Use a phone")).to_be_visible()
    guide.close()
    until(lambda: is_seen_at((10, 8)))
    expect(phone.get_by_role("status")).to_contain_text("The table is found, from 8 anchor cards")
    expect(phone.locator("polygon")).to_have_count(8)
    expect(phone.get_by_text("The screen may go off")).to_have_count(0)
    (device,) = umpire.devices.cameras

    def gap_between_pictures():
        first = device.frame
        until(lambda: device.frame is not first)
        return device.frame.seconds - first.seconds

    until(lambda: min(gap_between_pictures() for _ in range(3)) > 0.7)

    table.put("Ash", 10, 14)
    shoot(table, tmp_path / "film.y4m")
    phone.evaluate(_A_CALL)
    until(lambda: is_seen_at((10, 14)))

    phone.context.set_offline(True)
    expect(phone.get_by_role("status")).to_contain_text("cannot be reached")
    phone.context.set_offline(False)
    expect(phone.get_by_role("status")).to_contain_text("The table is found")

    # A real browser turns the video with the screen. The film stays put, so the page's correction shows.
    upside_down = cv2.rotate(device.frame.image, cv2.ROTATE_180)
    phone.evaluate("window.orientation = 180")
    until(lambda: cv2.absdiff(device.frame.image, upside_down).mean() < 5)
    assert umpire.devices.cameras == (device,)
