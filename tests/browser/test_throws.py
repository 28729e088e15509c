"""The page when the camera reads the dice."""

import pytest
from playwright.sync_api import expect

from tableumpire.play import throws
from tests.browser.chromium import PHONE
from tests.rules.playing import yard
from tests.tableumpire.play.test_throws import offer_a_roll, roll_of


@pytest.fixture
def screen(play, camera, monkeypatch):
    offer_a_roll(monkeypatch, (6, 6, 6))
    screen = play(yard(), size=PHONE)
    camera.report()
    screen.take("roll")
    return screen


def test_a_throw_is_shown_and_play_goes_on_without_a_tap(screen, dashboard):
    expect(screen.panel).to_contain_text("They count from left to right")
    dashboard.umpire.tracking.throws.hear(roll_of(2, 5, 5))
    expect(screen.page.locator(".announcer")).to_have_text("Rolled (2, 5, 5).")


def test_doubts_are_asked_about_and_a_die_is_corrected_in_any_window(screen, play, dashboard, monkeypatch):
    monkeypatch.setattr(throws, "_SECONDS_A_DIE", 600)
    monkeypatch.setattr(throws, "_LONGEST_SECONDS", 600)
    hear, other = dashboard.umpire.tracking.throws.hear, play()
    hear(roll_of(1, 2, 3, 4))
    expect(screen.panel).to_contain_text("The camera read 4 dice, and this roll takes 3.")
    hear(roll_of("emblem", "cocked", 4))
    expect(screen.panel).to_contain_text("What does the emblem count as?")
    screen.check_layout()
    screen.roll(6)
    expect(screen.panel).to_contain_text("This die is cocked.")
    hear(roll_of(2))
    expect(screen.page.locator(".counting")).to_be_visible()
    other.press("Die 3: 4")
    expect(screen.page.locator(".counting")).to_have_count(0)
    other.roll(3)
    expect(screen.button("Die 3: 3")).to_be_visible()
    screen.press("Go on")
    expect(other.page.locator(".announcer")).to_have_text("Rolled (6, 2, 3).")
