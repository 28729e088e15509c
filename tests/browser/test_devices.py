"""Choosing and setting cameras in the guide, and a tablet's own ways."""

import re

from playwright.sync_api import expect

from tests.rules.playing import yard
from tests.vision.sources.conftest import eventually
from tests.vision.sources.webcams import Computer


def camera_step(dashboard, open_page):
    page = open_page(dashboard.link())
    page.goto(f"{dashboard.address()}/setup#camera")
    return page


def test_a_webcam_is_given_a_size_and_a_fellow_and_then_done_without(
    dashboard, open_page, monkeypatch, expected_errors
):
    expected_errors.append("status of 404")
    Computer(monkeypatch).intervals = dict.fromkeys([(1920, 1080), (1280, 720)], 0.08)
    page = camera_step(dashboard, open_page)
    expect(page.get_by_role("button", name="Play without a camera")).to_be_visible()
    page.get_by_role("button", name="Table cam C920").tap()
    page.get_by_label("Picture size").select_option("1280 × 720")
    expect(page.get_by_text(re.compile("C920 · 1280 × 720"))).to_be_visible()
    page.get_by_role("button", name="Focus again").tap()
    page.get_by_role("button", name="Add another camera").tap()
    page.get_by_role("button", name="Lid camera").tap()
    in_use = page.get_by_role("group", name="Cameras in use")
    expect(in_use.get_by_role("button", pressed=True)).to_have_text("Lid camera")
    page.get_by_role("button", name="Remove this one").tap()
    expect(in_use).to_have_count(0)
    expect(page.get_by_text(re.compile("C920 · 1280 × 720"))).to_be_visible()
    page.get_by_role("button", name="Play without a camera").tap()
    expect(page).to_have_url(re.compile("#terrain"))
    eventually(lambda: not dashboard.umpire.devices.cameras)


def test_a_home_screen_app_sends_a_download_to_safari_with_the_code(play, dashboard):
    screen = play(yard(), script="navigator.standalone = true")
    screen.press("Menu")
    screen.page.get_by_role("link", name="Save the battle report").tap()
    sheet = screen.page.get_by_role("dialog", name="Save it from Safari")
    expect(sheet).to_contain_text(dashboard.pairing.passes["umpire"].spaced_code)
    expect(sheet.get_by_role("link")).to_have_attribute("href", re.compile("battle-report"))
    sheet.get_by_role("button", name="Close").tap()
    expect(sheet).to_have_count(0)
