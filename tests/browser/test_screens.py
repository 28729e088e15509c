"""Several screens, and networks that fail."""

import pytest
from playwright.sync_api import expect

from tableumpire.rules.engine.commands import Act, Drag
from tests.browser import scenarios
from tests.browser.chromium import PHONE
from tests.browser.screen import SLEEP, Screen
from tests.rules.playing import yard


def test_the_players_view_keeps_in_step_and_is_sent_no_secrets(play):
    umpire = play(scenarios.raid())
    player = play(role="player", size=PHONE)
    expect(umpire.piece("Lurker")).to_be_visible()
    expect(umpire.page.locator(".mark.route, .mark.arrow")).to_have_count(2)

    umpire.take("start")
    umpire.drag("Fox", (7, 9))
    expect(player.panel).to_contain_text("moved 5″")
    expect(player.panel.get_by_role("list", name="Ranges").get_by_role("listitem")).to_have_count(2)
    expect(player.page.locator(".mark.route, .mark.arrow:not(.move)")).to_have_count(0)
    expect(player.page.locator(".next-steps button")).to_have_count(0)
    player.drag("Fox", (2, 2))
    assert player.place("Fox") == pytest.approx((7, 9), abs=0.2)
    assert "Lurker" not in str(player.view)
    player.check_layout()


def test_a_laptop_and_its_tv_keep_their_roles_in_one_browser(play, dashboard):
    laptop = play(scenarios.raid())

    def another_window(role):
        page = laptop.page.context.new_page()
        page.goto(dashboard.link(role))
        return Screen(page)

    tv = another_window("player")
    laptop.take("start")
    laptop.page.reload()
    expect(laptop.piece("Lurker")).to_be_visible()
    another_window("umpire").page.close()
    tv.press("Log")
    tv.press("Replay")
    expect(tv.piece("Fox")).to_be_visible()
    expect(tv.piece("Lurker")).to_have_count(0)
    tv.page.reload()
    expect(tv.page.get_by_text("Players’ view")).to_be_visible()


@pytest.mark.parametrize("announced", [True, False], ids=["told of waking", "never told"])
def test_a_page_that_slept_through_ten_moves_is_right_after_waking(play, dashboard, announced):
    screen = play(yard(), script=SLEEP)
    screen.page.evaluate("fallAsleep()")
    for move in range(1, 11):
        dashboard.umpire.live.tap(Drag(piece="Ash", to=(10, 8 + move)))
    if not announced:
        expect(screen.headline).to_contain_text("Connection lost")
        expect(screen.page.locator(".stage")).to_have_css("filter", "grayscale(1)")
    assert screen.pixel("Ash") == pytest.approx(screen.pixel((10, 8)), abs=1)

    screen.page.evaluate("wakeUp", announced)
    expect(screen.panel).to_contain_text("Ash has moved 10″")
    expect(screen.page.locator(".stage")).to_have_css("filter", "none")
    assert screen.pixel("Ash") == pytest.approx(screen.pixel((10, 18)), abs=1)


def test_a_tap_whose_reply_is_lost_is_sent_again_and_applies_once(play, dashboard, expected_errors):
    screen = play(yard())
    for y in (10, 12):
        dashboard.umpire.live.tap(Drag(piece="Ash", to=(10, y)))
    screen.catch_up()
    sent = []

    def lose_the_first_reply(route):
        sent.append(route.request.post_data_json)
        if len(sent) > 1:
            return route.continue_()
        route.fetch()
        return route.abort()

    expected_errors.append("ERR_FAILED")
    screen.page.route("**/api/tap", lose_the_first_reply)
    screen.press("Undo")
    assert len(sent) == 2 and sent[0] == sent[1]
    assert screen.place("Ash") == (10, 10)


def test_a_device_pairs_by_the_code_on_the_umpires_screen(play, open_page, dashboard, expected_errors):
    umpire = play(yard())
    umpire.press("Menu")
    umpire.press("Add a screen")
    code = umpire.page.locator(".invitation .code").inner_text()

    page = open_page(f"{dashboard.address()}/pair/an-old-link", size=PHONE)
    expect(page.get_by_text("earlier run")).to_be_visible()
    expected_errors.append("status of 403")
    page.get_by_label("The code").fill("123")
    page.get_by_role("button", name="Join").tap()
    expect(page.get_by_role("alert")).to_contain_text("That is not the code")
    page.get_by_label("The code").fill(code)
    page.get_by_role("button", name="Join").tap()
    expect(page.get_by_text("Players’ view")).to_be_visible()


def test_the_page_asks_for_nothing_from_elsewhere_and_can_go_on_the_home_screen(play, dashboard):
    screen = play(yard())
    fetched = screen.page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
    assert len(fetched) > 10 and all(each.startswith(f"{dashboard.address()}/") for each in fetched)
    manifest = screen.page.request.get(
        screen.page.evaluate("document.querySelector('[rel=manifest]').href")
    ).json()
    assert manifest["display"] == "standalone"
    assert all(
        screen.page.request.get(f"{dashboard.address()}/static/{icon['src']}").ok
        for icon in manifest["icons"]
    )


def test_names_and_notes_stay_text(play):
    name = "<b id=bold>Ash</b>"
    piece = {"name": name, "side": "<i>red", "at": [10, 10], "notes": "<img src=x>"}
    screen = play(yard(pieces=[piece], notes="<script>1</script>"))
    expect(screen.panel).to_contain_text("<script>1</script>")
    screen.tap((10, 10))
    expect(screen.panel).to_contain_text("<img src=x>")
    expect(screen.panel.get_by_role("heading", name=name)).to_be_visible()
    expect(screen.page.locator("#bold")).to_have_count(0)


def test_the_replay_scrubs_through_the_game_and_its_report_opens_on_its_own(
    play, dashboard, open_page, tmp_path
):
    screen = play(yard())
    for y in (12, 16):
        dashboard.umpire.live.tap(Drag(piece="Ash", to=(10, y)))
        dashboard.umpire.live.tap(Act(action="confirm-all"))
    screen.press("Log")
    screen.press("Replay")
    expect(screen.headline).to_have_text("Step 1 of 5")
    assert screen.pixel("Ash") == pytest.approx(screen.pixel((10, 8)), abs=1)
    screen.page.get_by_role("slider").fill("2")
    expect(screen.panel).to_contain_text("Ash moved 4″.")
    assert screen.pixel("Ash") == pytest.approx(screen.pixel((10, 12)), abs=1)
    screen.check_layout()
    screen.press("Play")
    expect(screen.headline).to_have_text("Step 5 of 5")

    with screen.page.expect_download() as download:
        screen.page.get_by_role("link", name="Save the battle report").tap()
    saved = tmp_path / download.value.suggested_filename
    download.value.save_as(saved)
    report = open_page(saved.as_uri())
    expect(report.get_by_role("heading", level=1)).to_have_text("Yard")
    expect(report.locator(".arrow")).to_have_count(2)
