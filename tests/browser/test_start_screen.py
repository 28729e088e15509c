"""Going on with a game, deleting one, and a guide that is open twice."""

import re

from playwright.sync_api import expect

from tableumpire.rules.engine.commands import Drag
from tests.browser.test_setup_guide import fill, tap
from tests.rules.playing import yard


def test_after_a_restart_one_button_goes_on_with_the_unfinished_game(dashboard, play):
    umpire = dashboard.umpire
    umpire.start(yard())
    umpire.tap(Drag(piece="Ash", to=(3, 3)), "tap", None)
    umpire.restart(yard())
    screen = play()
    screen.check_layout()
    screen.press(re.compile("^Go on with the unfinished game"))
    expect(screen.page.get_by_text("This is a new game")).to_be_hidden()
    screen.catch_up()
    assert screen.place("Ash") == (3, 3)
    assert len(umpire.live.saved_games()) == 1


def test_a_second_tab_follows_the_draft_into_the_game_which_is_then_deleted(dashboard, open_page):
    page = open_page(dashboard.link())
    tap(page, re.compile("First game"))
    fill(page, "Name of the game", "Tuesday")
    tap(page, "Forces", "link")
    expect(page.get_by_role("heading", name="Who is fighting?")).to_be_visible()
    other = page.context.new_page()
    other.goto(page.url)
    fill(other, "Name", "Latecomer")
    tap(page, "Save", "link")
    tap(page, "Start the game")
    expect(page).to_have_url(re.compile(r":\d+/$"))
    page.close()

    tap(other, "Add")
    expect(other.get_by_role("link", name="Back to the game")).to_be_visible()
    expect(other.get_by_role("button", name="Latecomer")).to_be_visible()
    assert dashboard.umpire.scenario().pieces[-1].name == "Latecomer"

    tap(other, "Games", "link")
    tap(other, "Delete this game")
    tap(other, "Keep it")
    for kind, left in (("scenario", 1), ("game", 0)):
        tap(other, f"Delete this {kind}")
        tap(other, f"Delete the {kind}")
        expect(other.get_by_role("group", name="Tuesday")).to_have_count(left)
    expect(other.get_by_role("link", name="Back to Tuesday")).to_be_hidden()
