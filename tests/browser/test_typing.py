"""What is typed in the guide counts, however it is written and whatever is tapped next."""

import math
import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_setup_guide import fill, tap

WIDTHS = {
    '48"': 48, "48”": 48, "48 in.": 48, "4'": 48, "4ft": 48, "6 Feet": 72, "3’6”": 42, "3 ft 8": 44,
    "44½": 44.5, '44 1/2"': 44.5, "22,5": 22.5, "127cm": 50, "1.27 m": 50, "762 mm": 30,
}  # fmt: skip


@pytest.fixture
def page(dashboard, open_page):
    page = open_page(dashboard.link())
    tap(page, "New game")
    expect(page.get_by_label("Width", exact=True)).to_be_visible()
    return page


def test_a_width_is_taken_as_people_type_it_and_a_refused_one_holds_up_next(page):
    read = "async (all) => { const { inchesIn } = await import('/static/setup/typed-lengths.js');"
    read += "return all.map((text) => inchesIn(text, 1)); }"
    assert page.evaluate(read, list(WIDTHS)) == pytest.approx(list(WIDTHS.values()))
    assert all(map(math.isnan, page.evaluate(read, ["", "wide", "4 x 6", "48 48", "4 yards", "-4", "1.2.3"])))

    width = page.get_by_label("Width", exact=True)
    width.fill("4")
    tap(page, "Next: Forces", "link")
    expect(page.get_by_role("alert")).to_contain_text("type 4 ft")
    expect(width).to_be_focused()
    expect(width).to_have_value("4")
    width.fill('48"')
    tap(page, "Next: Forces", "link")
    expect(page.get_by_role("heading", name="Who is fighting?")).to_be_visible()
    tap(page, "Table", "link")
    expect(width).to_have_value("48")


def test_the_first_tap_after_typing_a_name_reaches_the_renamed_figure(page):
    tap(page, "Forces", "link")
    fill(page, "Name", "Ann")
    tap(page, "Add")
    tap(page, re.compile("^Ann"))
    sheet, held = page.get_by_role("dialog"), []
    # The renaming is still on its way when the tap comes.
    page.route("**/api/setup/edit?*", lambda route: held.append(route), times=1)
    sheet.get_by_label("Name").fill("Anna")
    tap(page, "Oblong")
    held[0].continue_()
    expect(sheet.get_by_label("Length, mm")).to_be_visible()
    expect(page.get_by_role("dialog", name="Anna")).to_be_visible()
