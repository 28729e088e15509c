"""The terrain from photos of the simulated table, by touch."""

import re
from urllib.parse import urljoin

from playwright.sync_api import expect

from tableumpire.rules.scenarios.scenario_file import scenario_toml
from tests.browser.test_setup_guide import tap
from tests.vision.survey.walk import BARE, BEARINGS, jpeg_from


def choose_photos(page, photos):
    with page.expect_file_chooser() as chooser:
        tap(page, "Choose photos")
    chooser.value.set_files(
        [{"name": name, "mimeType": "image/jpeg", "buffer": data} for name, data in photos]
    )


def test_a_walk_round_the_table_traces_it(dashboard, open_page):
    page = open_page(dashboard.link("umpire"))
    page.request.post(urljoin(page.url, "/api/setup/scenario"), data=scenario_toml(BARE).encode())
    page.goto(urljoin(page.url, "/setup?new#terrain"))
    tap(page, "Measure it from photos")

    photos = [(f"{bearing}.jpg", jpeg_from(bearing)) for bearing in BEARINGS]
    choose_photos(page, [("<b>cat</b>.jpg", b"no photo"), *photos[:4]])
    expect(page.get_by_text("4 photos. Still wanted: near, near right.")).to_be_visible()
    expect(page.get_by_text("<b>cat</b>.jpg: is not a photo")).to_be_visible()
    choose_photos(page, photos[4:])
    expect(page.get_by_text("That is enough.")).to_be_visible()
    tap(page, "Measure the terrain")
    expect(page.get_by_role("progressbar", name="Measuring")).to_be_visible()
    expect(page.get_by_role("heading", name="Found 5 features")).to_be_visible(timeout=120_000)

    page.locator(".offer", has=page.locator("path.building")).tap()
    page.get_by_label("Kind").select_option("impassable")
    expect(page.get_by_role("heading", name="impassable 1")).to_be_visible()
    tap(page, "Done")
    tap(page, re.compile("^woods 1"))
    page.get_by_label("Leave it out").tap()
    tap(page, "Done")
    tap(page, "Accept 4")
    expect(page.get_by_text("4 features added.")).to_be_visible()
    expect(page.get_by_label("The table from above").locator("image")).to_be_visible()
    terrain = page.request.get(urljoin(page.url, "/api/setup/state")).json()["scenario"]["terrain"]
    assert {each["kind"] for each in terrain} == {"hill", "impassable", "wall", "ruin", "floor"}
