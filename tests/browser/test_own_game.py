"""A club game, from two army lists to a round played by touch."""

import re

from playwright.sync_api import expect

from tests.browser.screen import Screen
from tests.browser.test_setup_guide import choose_file, fill, tap
from tests.rules.test_army_lists import BROOD, COMPANY

DROP = """(text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "brood.json"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
DEPLOYMENT = {
    "Captain": (20, 10),
    "Pikemen ×10": (30, 11),
    "Pikemen (2) ×10": (45, 11),
    "War wagon": (60, 6),
    "Swarmers ×20": (30, 37),
    "Brood mother": (50, 40),
}


def test_two_lists_are_imported_and_deployed_and_play_a_round(dashboard, open_page):
    page = open_page(dashboard.link())
    tap(page, "New game")
    tap(page, re.compile("^Your own rules"))
    page.get_by_label("Conventions").select_option(label="Squads")
    expect(page.get_by_label("Width", exact=True)).to_have_value("72")
    tap(page, "Forces", "link")
    choose_file(page, "Import a list", "company.ros", COMPANY)
    expect(page.get_by_text("no base, so 25 mm was taken: Pikemen.")).to_be_visible()
    page.evaluate(DROP, BROOD.decode())
    expect(page.locator(".roster .tile")).to_have_count(43)
    page.locator(".roster .tile", has_text="Pikemen 1").first.tap()
    page.get_by_label("Change all 10 of Pikemen alike").check()
    fill(page, "Width, mm", "28")
    fill(page, "Range of Musket", "20")
    tap(page, "Done")
    page.evaluate("fetch('/api/setup/start', {method: 'POST'}).then(() => location.assign('/'))")
    page.wait_for_selector(".mat")

    screen = Screen(page)
    screen.press("Captain")
    for unit, at in DEPLOYMENT.items():
        if unit.startswith("Swarmers"):
            screen.press(unit)
        screen.tap(at)
    assert all(piece["place"] for piece in screen.game["pieces"])
    assert screen.game["notices"] == []
    assert round(screen.state("Sergeant")["width"] * 25.4) == 28
    screen.press("Begin the game")
    screen.take("round")
    screen.take("objective")
    screen.tap((30, 19))

    x, y = screen.place("Pikemen 2")
    screen.drag("Pikemen 2", (x, y + 8))
    expect(screen.panel).to_contain_text(re.compile(r"Too far: .* of 5″\. So have 9 more\."))
    screen.drag("Pikemen 2", (x, y + 5))
    expect(screen.panel).not_to_contain_text("Too far")
    screen.press("Confirm moves")
    expect(screen.labels.filter(has_text="Objective 1: Free Company")).to_be_visible()
    expect(screen.panel.get_by_role("list", name="Enemy units").get_by_role("button")).to_have_count(2)
    screen.tap("Swarmers 5")
    line = "1 of 1 in range and sight with Mortar, 4 of 8 with Musket, charge 20″"
    expect(screen.panel.get_by_role("region", name="Unit to unit")).to_contain_text(line)
    expect(page.locator(".mark.able")).to_have_count(5)
    screen.check_layout()

    screen.take("activate", "Pikemen 2")
    expect(page.locator(".piece.spent")).to_have_count(10)
    screen.take("wound", "Brood mother")
    expect(screen.panel).to_contain_text("5 of 6 wounds")
    screen.take("score:Free Company")
    screen.take("round")
    expect(page.locator(".phase")).to_have_text("Round 2 · Free Company 1, The Brood 0")


def test_conventions_are_saved_shared_and_opened_in_centimetres(dashboard, open_page, tmp_path):
    page = open_page(dashboard.link())
    tap(page, "New game")
    tap(page, re.compile("^Your own rules"))
    page.get_by_label("Conventions").select_option(label="Small scale, in centimetres")
    expect(page.get_by_label("Width", exact=True)).to_have_value("180")
    page.get_by_text("Options and house rules").tap()
    fill(page, "The usual move, in cm", "20")
    tap(page, "Save as my own")
    fill(page, "Name of these conventions", "Thursdays")
    with page.expect_download() as download:
        tap(page, "Share", "link")
    download.value.save_as(shared := tmp_path / "shared.toml")
    assert "move = 20" in shared.read_text()

    page.get_by_label("Conventions", exact=True).select_option(label="Ranks")
    expect(page.get_by_label("The usual move, in inches")).to_have_value("4")
    choose_file(page, "Open a file", "shared.toml", shared.read_bytes())
    expect(page.get_by_label("The usual move, in cm")).to_have_value("20")
