"""Measuring, placing and naming by taps on the picture of a simulated table."""

import math
import re
from dataclasses import replace

import cv2
import pytest
from playwright.sync_api import expect

from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.simulation import SimulatedTable
from tests.browser.chromium import PHONE
from tests.browser.screen import Screen
from tests.browser.test_setup_guide import choose_file, jpeg, on_screen, tap
from tests.filming import Filming
from tests.tableumpire.guide.tables import camera_over
from tests.web.conftest import paired

PLACES = {"Ann": (8, 8), "Bo": (12, 7), "Ogre": (20, 24)}


def painted(placed=True):
    """Nobody has a tag."""
    pieces = [
        {"name": name, "side": "blue" if name == "Ogre" else "red", "base_mm": 40 if name == "Ogre" else 25}
        | ({"at": at} if placed else {})
        for name, at in PLACES.items()
    ]
    return scenario_from({"table": {"width": 36, "depth": 36}, "pieces": pieces})


def roughly(name):
    x, y = PLACES[name]
    return x - 0.3, y + 0.2


def photograph_with_no_cards(page, table, button):
    """As by a phone, which takes its lens's distortion out."""
    camera, lens = camera_over(SimulatedTable(painted())), table.lens
    table.lift_anchors()
    choose_file(page, button, "table.jpg", jpeg(cv2.undistort(table.draw(0), lens.matrix, lens.distortion)))
    straight = replace(camera, lens=replace(lens, distortion=0 * lens.distortion))
    for corner in straight.pixel_from_table([(0, 0, 0), (36, 0, 0), (36, 36, 0), (0, 36, 0)]):
        page.locator(".second-tap").wait_for(state="detached")
        page.touchscreen.tap(**on_screen(page.locator(".picture .touchable"), [corner])[0])
    tap(page, "Use these corners")
    expect(page.locator(".table-picture")).to_be_visible()
    return Screen(page)


def test_one_photo_gives_a_ruler_and_then_names_and_the_next_photo(dashboard, open_page):
    page, table = open_page(dashboard.link()), SimulatedTable(painted())
    tap(page, "Just measure", "link")
    tap(page, "3 × 3 ft")
    screen = photograph_with_no_cards(page, table, "Take a photo")
    screen.tap(roughly("Ann"))
    screen.tap(roughly("Ogre"))
    expect(screen.headline).to_contain_text("from base to base")
    gap = math.dist(PLACES["Ann"], PLACES["Ogre"]) - (25 + 40) / 50.8
    assert float(screen.headline.inner_text().partition("″")[0]) == pytest.approx(gap, abs=0.15)
    expect(screen.panel).to_contain_text("With no anchor cards, a place may be out by")
    screen.check_layout()

    screen.press("Name the figures")
    page.get_by_label("Name", exact=True).fill("Scout 1")
    for name, offered in (("Ann", "Scout 2"), ("Bo", "Scout 3")):
        screen.tap(roughly(name))
        expect(screen.headline).to_have_text(f"Tap {offered}.")
    screen.press("blue")
    screen.tap(roughly("Ogre"))
    expect(screen.headline).to_have_text("Tap Blue 2.")
    screen.press("That is everyone")
    expect(screen.panel.get_by_text("The set-up was changed.")).to_have_count(1)
    assert screen.place("Scout 2") == pytest.approx(PLACES["Bo"], abs=0.15)
    assert screen.state("Blue 1")["width"] == pytest.approx(40 / 25.4)

    table.put("Bo", 12, 12)
    tap(page, "Take another photo", "link")
    screen = photograph_with_no_cards(page, table, "Take a photo")
    screen.tap((12.2, 12.2))
    screen.press("Scout 2", page.get_by_role("region", name="Who is this?"))
    assert screen.state("Scout 2")["moved"] == pytest.approx(5, abs=0.15)
    assert paired(dashboard, "umpire").get("/api/setup/games").json["draft"] is None


def test_cards_in_the_photo_spare_the_corners_and_a_camera_with_none_offers_them(dashboard, open_page):
    page, table = open_page(dashboard.link()), SimulatedTable(painted(), (1280, 720))
    tap(page, "Just measure", "link")
    choose_file(page, "Take a photo", "table.jpg", jpeg(table.draw(0)))
    expect(page.locator(".panel")).to_contain_text(re.compile("Trace the terrain.*Use a live camera"))
    expect(page.locator(".panel")).not_to_contain_text("anchor cards")
    table.lift_anchors()
    Filming(dashboard.umpire, table).watch(0.2)
    tap(page, "No cards? Tap the corners", "link")
    expect(page.get_by_role("button", name="No cards? Tap the corners")).to_be_visible()


def test_a_force_is_tapped_onto_the_picture_which_players_see_only_when_allowed(play, dashboard):
    dashboard.umpire.start(painted(placed=False))
    dashboard.umpire.take_photo(jpeg(SimulatedTable(painted()).draw(0)))
    screen, player = play(), play(role="player", size=PHONE)
    screen.tap(roughly("Ann"))
    screen.press("Ann", screen.page.get_by_role("region", name="Who is this?"))
    expect(screen.headline).to_have_text("Tap where Bo stands.")
    screen.tap(roughly("Bo"))
    for name in ("Ann", "Bo"):
        assert screen.place(name) == pytest.approx(PLACES[name], abs=0.1)
    expect(screen.panel).to_contain_text(re.compile(r"shifted away from the camera, by up to \d+%"))
    screen.press("Drawing")
    expect(screen.page.locator(".table-picture")).to_have_count(0)

    program = paired(dashboard, "player")
    assert player.view["camera"]["table_picture"] is None
    assert program.get("/api/table.jpg").status_code == 403
    screen.choose("Players see the table’s picture", "On")
    expect(player.page.locator(".table-picture")).to_be_visible()
    player.check_layout()
    player.press("Picture")
    assert program.get("/api/picture.jpg").status_code == 403
    assert program.post("/api/share-picture", json={"shared": True}).status_code == 403
    dashboard.umpire.start(painted())
    assert program.get("/api/table.jpg").status_code == 403
    expect(player.page.locator(".table-picture")).to_have_count(0)
