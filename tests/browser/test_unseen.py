"""When the camera loses a figure, the page asks, explains and keeps the evidence."""

import re

from playwright.sync_api import expect

from tableumpire.simulation import SimulatedTable
from tests.browser.chromium import PHONE
from tests.filming import Filming
from tests.rules.playing import yard


def test_a_lost_figure_is_asked_about_and_explained_and_the_minute_is_saved(play, dashboard, tmp_path):
    screen = play(yard(), size=PHONE)
    camera = Filming(dashboard.umpire, SimulatedTable(yard()))
    camera.watch()
    camera.table.lift("Ash")
    camera.watch()
    expect(screen.panel.get_by_role("region", name="Where is Ash?")).to_be_visible()
    why = screen.panel.get_by_role("group", name="Why Ash is not seen")
    expect(why).to_contain_text("nothing like its tag")
    expect(why.get_by_role("img")).not_to_have_js_property("naturalWidth", 0)
    expect(screen.panel).not_to_contain_text("Found by its tag")
    screen.check_layout()
    screen.page.keyboard.press("Escape")
    screen.select("Ash")
    expect(why).to_be_in_viewport(ratio=0.9)

    screen.press("Show it on the board")
    screen.tap((12, 16))
    assert [round(each) for each in screen.place("Ash")] == [12, 16]
    expect(screen.panel).not_to_contain_text("Where is")

    screen.press(re.compile("^Camera"))
    screen.press("Save the last minute")
    expect(screen.page.get_by_text("holds pictures of this room")).to_be_visible()
    assert len(list(tmp_path.glob("recordings/*/camera-1/*.jpg"))) > 10
