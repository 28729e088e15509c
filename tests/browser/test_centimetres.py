"""A player who chose centimetres never sees an inch in the guide."""

import re

import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.browser.test_setup_guide import choose_file, draw, fill, jpeg, tap
from tests.tableumpire.guide.tables import real_table

INCH = re.compile(r"″|\binch|\d\s*(?:\"|(?:in|ft)\b)", re.IGNORECASE)
_ALL_WORDS = """() => [document.body.textContent, ...[...document.querySelectorAll("*")].flatMap(
    (each) => ["aria-label", "placeholder", "title"].map((name) => each.getAttribute(name) ?? ""),
)].join("\\n")"""


def inches_in(text):
    return [text[max(0, found.start() - 40) : found.end()] for found in INCH.finditer(text)]


def shows(page, words):
    expect(page.get_by_text(words).first).to_be_visible()
    assert inches_in(page.evaluate(_ALL_WORDS)) == []


@pytest.fixture
def page(dashboard, open_page, expected_errors):
    expected_errors.append("status of 400")
    page = open_page(dashboard.link())
    tap(page, "New game")
    tap(page, "cm")
    return page


def test_the_options_profiles_and_complaints_of_every_ruleset(page):
    fill(page, "Width", "10")
    shows(page, "should be at least 15.24 cm, not 10 cm")
    for rules in ("SF skirmish", "Stealth", "Your own rules"):
        tap(page, re.compile(f"^{rules}"))
        expect(page.get_by_role("button", name=rules)).to_have_attribute("aria-pressed", "true")
        shows(page, "Lines are 10 cm apart")
        tap(page, "Forces", "link")
        if rules == "SF skirmish":
            # The refused width holds the player back, once.
            expect(page.get_by_label("Width", exact=True)).to_be_focused()
            tap(page, "Forces", "link")
        tap(page, "Add")
        page.locator(".roster .tile").last.tap()
        shows(page, "The tag goes")
        tap(page, "Done")
        tap(page, "Table", "link")
    page.get_by_text("Options and house rules").tap()
    expect(page.get_by_label("The usual move, in cm")).to_have_value("15.24")
    fill(page, "The usual move, in cm", "99999")
    shows(page, "should be at most 3048 cm")


def test_the_kit_the_camera_and_the_terrain(page, dashboard):
    tap(page, "Forces", "link")
    tap(page, "Add")
    tap(page, "Print", "link")
    shows(page, "over the middle")
    with page.expect_download() as download:
        tap(page, "Get the kit (PDF)", "link")
    kit = "\n".join(
        each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(download.value.path())
    )
    assert "cm" in kit and inches_in(kit) == []

    tap(page, "Camera", "link")
    shows(page, "camera")
    tap(page, "Calibrate", "link")
    choose_file(page, "Take a photo", "table.jpg", jpeg(real_table().draw(0)))
    shows(page, "Its lines are 5 cm apart")
    shows(page, "On a 5.1 cm hill")
    fill(page, "Camera's height above the table, in centimetres", "10")
    shows(page, "should be at least 15.24 cm, not 10 cm")
    fill(page, "Camera's height above the table, in centimetres", "1,27 m")

    tap(page, "Terrain", "link")
    shows(page, "corner to corner of its top")
    tap(page, "Ruin")
    draw(page, [(10, 10), (12, 12), (15, 15)])
    tap(page, "More")
    expect(page.locator("output")).to_have_text("8\u00a0cm")
    fill(page, "Heights of its floors, such as 0 7.5", "500")
    shows(page, "nearly reach the camera")
    fill(page, "Heights of its floors, such as 0 7.5", "5,08")
    tap(page, "Save", "link")
    shows(page, "91.4 × 91.4 cm")
    tap(page, "Start the game")
    expect(page).to_have_url(re.compile(r":\d+/$"))
    (ruin,) = dashboard.umpire.scenario().terrain
    assert (ruin.height, ruin.floors) == (3.15, (0, 2))
    assert dashboard.umpire.devices.first.optics.camera_height == 50
