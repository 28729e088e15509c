"""A second tap, or a key, must not act on what has taken the place of the thing that was meant."""

import re
import time

import pytest
from playwright.sync_api import expect

from tableumpire.rules.engine.commands import Drag
from tests.browser import scenarios
from tests.browser.test_prompts import duel
from tests.rules.playing import yard


def middle(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap_twice(screen, pixel):
    """The second comes 300 ms later by the page's clock, and after the first has had its effect."""
    page = screen.page
    page.clock.install()
    page.clock.pause_at(time.time() + 1)
    for _ in range(2):
        page.touchscreen.tap(*pixel)
        page.evaluate("fetch('/api/view').then(() => {})")
        expect(page.locator(".screen")).not_to_have_attribute("aria-busy", "true")
        page.clock.run_for(300)
    page.clock.resume()
    screen.catch_up()


def test_start_and_done_tapped_twice_do_not_end_the_raiders_turn(play):
    screen = play(scenarios.raid())
    tap_twice(screen, middle(screen.button(re.compile("^Start the raid"))))
    assert (screen.game["turn"], screen.game["errands"]) == (1, [])
    screen.take("end-turn")
    tap_twice(screen, middle(screen.button(re.compile("^Done"))))
    assert (screen.game["turn"], screen.game["errands"]) == (2, [])


def test_a_die_tapped_twice_answers_one_roll(play):
    screen = play(duel())
    for action in ("start", "chit:red", "activate:Ash", "order:advance"):
        screen.take(action)
    screen.roll(3)
    screen.drag("Ash", (12, 10))
    screen.take("confirm")
    screen.press(re.compile("^Birch A casualty"))
    before = screen.view["revision"]
    tap_twice(screen, middle(screen.button("4", screen.panel)))
    assert screen.view["revision"] == before + 1 and screen.game["prompt"]


def test_a_spot_tapped_twice_gets_one_figure(play):
    screen = play(scenarios.raid_to_deploy())
    screen.press("Fox", screen.panel)
    tap_twice(screen, screen.pixel((26, 3)))
    assert screen.place("Fox") and not screen.place("Hare")


def test_a_menu_opened_by_a_double_tap_stays_open(play):
    screen = play(yard())
    tap_twice(screen, middle(screen.button("Menu")))
    expect(screen.page.get_by_role("dialog")).to_be_visible()


@pytest.fixture
def walked(play, dashboard):
    screen = play(yard())
    for y in (10, 12, 14):
        dashboard.umpire.live.tap(Drag(piece="Ash", to=(10, y)))
    screen.catch_up()
    return screen


def test_undo_can_be_drummed_on(walked):
    tap_twice(walked, middle(walked.button("Undo")))
    assert walked.place("Ash") == (10, 10)


def test_the_undo_key_leaves_the_game_alone_during_the_replay(walked):
    walked.press("Log")
    walked.press("Replay")
    walked.page.keyboard.press("Control+z")
    walked.page.keyboard.press("Escape")
    walked.catch_up()
    assert walked.place("Ash") == (10, 14)
    walked.page.keyboard.press("Control+z")
    walked.catch_up()
    assert walked.place("Ash") == (10, 12)
