"""Terrain with windows, floors and slopes, drawn with a finger and played on."""

import time

import pytest
from playwright.sync_api import expect

from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.simulation import SimulatedTable
from tests.board.layouts import ruin, surveyed_ruin
from tests.browser.chromium import PHONE
from tests.browser.test_setup_guide import draw, eventually, jpeg, on_screen, tap
from tests.vision.test_knocks import town

PIECES = [{"name": "Ann", "side": "red", "at": (12, 3)}, {"name": "Bo", "side": "blue", "at": (12, 11.5)}]
BARE = {"table": {"width": 36, "depth": 36}, "pieces": PIECES}


def touch(page, x, y):
    page.touchscreen.tap(**on_screen(page.get_by_label("The table from above"), [(x, -y)])[0])


def test_a_hill_gets_its_foot_and_a_stamped_ruin_a_window_and_a_warning_when_off_the_table(
    dashboard, open_page
):
    dashboard.umpire.start(scenario_from(BARE))
    page = open_page(dashboard.link())
    page.goto(f"{dashboard.address()}/setup#terrain")

    def terrain():
        return dashboard.umpire.scenario().terrain

    tap(page, "Hill")
    draw(page, [(8, 24), (12, 24), (12, 28), (8, 28), (8, 24.3)])
    tap(page, "Foot")
    draw(page, [(4, 21), (15, 20), (16, 31), (5, 32), (4, 21.3)])
    expect(page.get_by_role("button", name="Remove its foot")).to_be_visible()
    tap(page, "Done")
    page.get_by_text("My terrain").tap()
    tap(page, "Ruined corner")
    touch(page, 25, 12)
    tap(page, "Window")
    tap(page, "2.5″ up")
    touch(page, 22, 12.5)
    eventually(page, lambda: len(terrain()[1].openings) == 6)
    assert terrain()[1].openings[-1].bottom == 3.1
    tap(page, "Window")
    draw(page, [(26.5, 10.1), (30, 10.1), (36.5, 10.1)])
    expect(page.get_by_text("ruin is partly off the table")).to_be_visible()
    assert terrain()[2].shape.bounds[0] > 32


def test_each_part_of_a_surveyed_ruin_can_be_tapped_and_a_double_tap_makes_one_window(dashboard, open_page):
    dashboard.umpire.start(scenario_from({**BARE, "terrain": surveyed_ruin()}))
    page = open_page(dashboard.link())
    page.goto(f"{dashboard.address()}/setup#terrain")
    name = page.get_by_label("Name", exact=True)
    expect(page.locator("text.label")).to_have_text(["ruin 1"])
    touch(page, 7.5, 7.5)
    expect(name).to_have_value("ruin 1 floor 1")
    page.get_by_role("group", name="Its parts").get_by_role("button", name="ruin 1").tap()
    draw(page, [(7.5, 7.5), (12, 12), (17.5, 17.5)])
    eventually(page, lambda: dashboard.umpire.scenario().terrain[2].shape.bounds[0] > 14)
    tap(page, "Done")
    touch(page, 15.4, 17)
    expect(name).to_have_value("ruin 1 wall 2")
    tap(page, "Window")
    fingers = page.context.new_cdp_session(page)
    points = on_screen(page.get_by_label("The table from above"), [(15.1, -17)])
    now = time.time()
    for n, kind in enumerate(["touchStart", "touchEnd"] * 2):
        touching = {"type": kind, "touchPoints": [] if n % 2 else points, "timestamp": now + n / 20}
        fingers.send("Input.dispatchTouchEvent", touching)
    touch(page, 15.1, 18.5)
    eventually(page, lambda: any(each.at[1] > 18 for each in dashboard.umpire.scenario().terrain[2].openings))
    assert len(dashboard.umpire.scenario().terrain[2].openings) == 2


def test_one_sees_what_he_sees_and_a_tap_takes_his_target_upstairs(play):
    screen = play(scenario_from({**BARE, "terrain": ruin()}), size=PHONE)
    screen.select("Ann")
    screen.tap((12, 11.5))
    screen.page.get_by_text("See what Ann sees").tap()
    picture = screen.page.get_by_alt_text("Bo, as Ann sees him")
    eventually(screen.page, lambda: picture.evaluate("picture => picture.naturalWidth") == 601)
    expect(picture).to_be_in_viewport(ratio=0.9)
    screen.press("Select Bo")
    screen.press("Change floor: 2.5″ up")
    expect(screen.page.get_by_text("Bo has moved 2.5″, of which 2.5″ is climbing").first).to_be_visible()
    expect(screen.piece("Bo")).to_have_accessible_name("Bo, blue, upstairs")


def test_the_map_follows_knocked_terrain_at_a_tap(dashboard, play):
    screen = play(town())
    dashboard.umpire.take_photo(jpeg(SimulatedTable(town()).draw(0)))
    with screen.page.expect_response("**/api/knocks"):
        pass
    dashboard.umpire.take_photo(jpeg(SimulatedTable(town((1, 0))).draw(0)))
    expect(screen.page.get_by_text("To put it back: 1″ to your left.")).to_be_visible()
    screen.choose("My edge", "Right")
    expect(screen.page.get_by_text("To put it back: 1″ away from you.")).to_be_visible()
    screen.press("Move it on the map")
    expect(screen.page.get_by_label("Knocked terrain")).to_be_hidden()
    corners = [each.outline[0] for each in dashboard.umpire.scenario().terrain[:2]]
    assert corners == [pytest.approx(each.outline[0], abs=0.15) for each in town((1, 0)).terrain[:2]]
