"""The pages have never heard of the ruleset in tests/plugin."""

from playwright.sync_api import expect

from tests.browser.screen import Screen


def test_a_ruleset_that_plugs_in_is_set_up_in_the_guide_and_played_on_the_page(plugin, dashboard, open_page):
    page = open_page(dashboard.link("umpire"))
    page.get_by_role("button", name="New game").tap()
    page.get_by_role("button", name="King of the hill").tap()
    page.get_by_role("button", name="cm", exact=True).tap()
    page.get_by_text("Options and house rules").tap()
    radius = page.get_by_label("The hill's radius, in cm")
    expect(radius).to_have_value("12.7")
    radius.fill("20")
    radius.press("Enter")
    page.get_by_role("link", name="Forces").first.tap()
    page.get_by_label("Name", exact=True).fill("Ann")
    page.get_by_role("button", name="Add", exact=True).tap()
    page.locator(".tile", has_text="Ann").tap()
    for worth in "23":
        page.get_by_role("group", name="Worth").get_by_role("button").last.tap()
        expect(page.get_by_role("group", name="Worth")).to_contain_text(worth)
    page.get_by_role("button", name="Done").tap()
    page.get_by_role("link", name="Save").first.tap()
    page.get_by_role("button", name="Start the game").tap()
    page.wait_for_selector(".screen")

    screen = Screen(page)
    expect(screen.headline).to_have_text("Get within 20 cm of the middle.")
    screen.press("Ann")
    screen.tap((18, 12))
    screen.take("claim", "Ann")
    screen.roll(4)
    expect(screen.headline).to_have_text("Red holds the hill.")
    assert screen.game["winner"] == "red"
