"""The guide, by touch, with the simulated table as a network camera that it knows nothing about."""

import itertools
import re
import time
from functools import lru_cache

import cv2
import numpy as np
import pypdfium2
import pytest
import shapely
from playwright.sync_api import expect

from tableumpire.dashboard import Dashboard
from tableumpire.rules.scenarios.scenario_file import load_scenario, scenario_from
from tests.browser.chromium import PHONE
from tests.calibration.sheets import LENS, waved_sheet
from tests.calibration.test_rig_check import with_card_warped
from tests.tableumpire.guide.tables import (
    BARN,
    BARN_HEIGHT,
    PLACES,
    STRANGER,
    TAGS,
    WOOD,
    camera_over,
    real_table,
)
from tests.vision.sources.servers import Http, serving

ROSTER = "Name;Side;Base (mm)\nOlga;blue;25,0\nPiet;blue;25\n"
DUEL = {
    "name": "Duel",
    "table": {"width": 36, "depth": 36},
    "terrain": [{"name": "hut", "kind": "building", "outline": [(10, 10), (20, 10), (20, 20), (10, 20)]}],
    "pieces": [{"name": "Ann", "side": "red", "at": (5, 5)}, {"name": "Bo", "side": "blue", "at": (30, 30)}],
}


class Phone(Http):
    def answer(self, _method, _path):
        self.reply(200, "Content-Type: multipart/x-mixed-replace; boundary=frame")
        shades = itertools.cycle([0, 255])
        while self.server.on:
            picture = flickered(self.server.picture, next(shades))
            self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + picture + b"\r\n")
            time.sleep(0.2)


def jpeg(image):
    return cv2.imencode(".jpg", image)[1].tobytes()


@lru_cache(2)
def flickered(picture, shade):
    """A camera that sends the very same picture for ever is taken for frozen."""
    image = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR)
    image[0, 0] = shade
    return jpeg(image)


@pytest.fixture
def dashboard(tmp_path, monkeypatch):
    monkeypatch.setattr("tableumpire.devices.owner.list_cameras", list)
    with Dashboard(tmp_path) as dashboard:
        dashboard.serve()
        yield dashboard


@pytest.fixture(scope="module")
def table():
    return real_table()


@pytest.fixture
def phone(table):
    with serving(Phone) as phone:
        phone.picture = jpeg(table.draw(0))
        yield phone


def tap(page, name, role="button"):
    page.get_by_role(role, name=name, exact=isinstance(name, str)).tap()


def fill(page, label, text):
    page.get_by_label(label, exact=True).last.fill(text)
    page.keyboard.press("Tab")


def choose_file(page, button, name, data):
    with page.expect_file_chooser() as chooser:
        tap(page, button)
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def on_screen(svg, points):
    return svg.evaluate(
        """(svg, points) => points.map(([x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()))
                                  .map(({ x, y }) => ({ x, y }))""",
        np.asarray(points, float).tolist(),
    )


def draw(page, inches):
    """With a finger, on the table from above."""
    first, *rest = on_screen(page.get_by_label("The table from above"), np.multiply(inches, (1, -1)))
    screen = page.context.new_cdp_session(page)
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [first]})
    for point in rest:
        screen.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
    # A finger that leaves at speed starts a fling, and Chromium spends the next tap on stopping it.
    page.wait_for_timeout(200)
    screen.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [rest[-1]]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def eventually(page, holds):
    for _ in range(300):
        if holds():
            return
        page.wait_for_timeout(100)
    assert holds()


def describe_the_table(page):
    tap(page, "New game")
    fill(page, "Name of the game", "Barn <b>raid</b>")
    tap(page, "cm")
    tap(page, "120 × 90")
    expect(page.get_by_label("Width", exact=True)).to_have_value("120")
    fill(page, "Width", "91,44")
    fill(page, "Depth", "91.44")
    tap(page, "in")
    expect(page.get_by_role("button", name="3 × 3 ft")).to_have_attribute("aria-pressed", "true")


def raise_the_forces(page):
    tap(page, "Next: Forces", "link")
    fill(page, "Name", "Scout")
    tap(page, "More")
    tap(page, "More")
    tap(page, "Add")
    expect(page.get_by_role("button", name="Scout 3")).to_contain_text(f"Tag {TAGS[2]}")
    choose_file(page, "Import a list", "blue.csv", ROSTER.encode("utf-16"))
    expect(page.get_by_role("button", name="Piet")).to_contain_text(f"Tag {TAGS[4]}")


def print_the_kit(page):
    tap(page, "Next: Print", "link")
    expect(page.get_by_text("Your tags are large enough")).to_be_visible()
    with page.expect_download() as download:
        tap(page, "Get the kit (PDF)", "link")
    assert "Olga" in pypdfium2.PdfDocument(download.value.path())[2].get_textpage().get_text_range()


def connect(page, phone):
    tap(page, "Camera", "link")
    page.get_by_label("The address that its app shows").fill(f"me:sesame@{phone.host}/video")
    tap(page, "Connect")
    expect(page.get_by_alt_text("What the camera sees")).to_be_visible()
    expect(page.get_by_label("The address that its app shows")).to_have_value("")
    assert "sesame" not in page.content()


def find_the_table(page):
    tap(page, "Next: Calibrate", "link")
    expect(page.get_by_label("8 anchor cards found")).to_be_visible()
    expect(page.get_by_text("Ready to play")).to_be_visible()
    expect(page.get_by_text("On a 2″ hill")).to_be_visible()
    fill(page, "Camera's height above the table, in inches", "50")
    expect(page.get_by_text("On a 2″ hill")).to_be_hidden()
    tap(page, "Who is it?")
    expect(page.get_by_role("dialog")).to_contain_text(f"Who has tag {STRANGER}?")
    fill(page, "Name", "Latecomer")
    tap(page, "That is Latecomer")
    expect(page.get_by_text("6 of 6 tags in view")).to_be_visible()


def trace_the_terrain(page, table):
    tap(page, "Next: Terrain", "link")
    expect(page.get_by_role("button", name="Refresh picture")).to_be_visible()
    camera = camera_over(table)
    roof = camera.table_from_pixel(camera.pixel_from_table([(x, y, BARN_HEIGHT) for x, y in BARN]))[:, :2]
    draw(page, [roof[0], roof.mean(0), roof[2]])
    for _ in range(4):
        tap(page, "More")
    expect(page.locator("output")).to_have_text("3.5″")
    page.get_by_label("It is an objective").tap()
    tap(page, "Done")
    tap(page, "Woods")
    draw(page, WOOD)
    tap(page, "Dense")
    tap(page, "Done")
    tap(page, "Wall")
    draw(page, [(18, 16.15), (22, 17.1), (27, 18.15)])
    expect(page.get_by_label("Name")).to_have_value("wall 1")


def save(page):
    tap(page, "Next: Save", "link")
    expect(page.get_by_text("The camera sees the table, and 6 of 6 tags")).to_be_visible()
    tap(page, "Save the scenario")
    expect(page.get_by_text("Saved as")).to_be_visible()


def test_seven_steps_lead_from_an_empty_table_to_a_tracked_game(dashboard, table, phone, tmp_path, open_page):
    page = open_page(dashboard.link())
    describe_the_table(page)
    raise_the_forces(page)
    print_the_kit(page)
    connect(page, phone)
    find_the_table(page)
    trace_the_terrain(page, table)
    save(page)
    tap(page, "Start the game")
    expect(page).to_have_url(re.compile(r":\d+/$"))

    def game():
        return dashboard.umpire.snapshot().game

    eventually(page, lambda: all(piece.at for piece in game().pieces.values()))
    assert game().pieces["Piet"].at.point == pytest.approx(PLACES[4], abs=0.1)
    barn, wood, wall = game().scenario.terrain
    assert barn.shape.hausdorff_distance(shapely.Polygon(BARN)) < 0.15
    assert (barn.objective, wood.dense, len(wall.outline)) == (True, True, 4)
    assert load_scenario(tmp_path / "scenarios" / "barn-b-raid-b.toml") == game().scenario
    assert not any(b"sesame" in path.read_bytes() for path in tmp_path.rglob("*.*"))


def test_terrain_is_moved_reshaped_deleted_and_brought_back_in_mid_game(dashboard, open_page):
    dashboard.umpire.start(scenario_from(DUEL))
    page = open_page(dashboard.link())
    page.goto(f"{dashboard.address()}/setup#terrain")

    def becomes(*outline):
        def holds():
            now = [corner for feature in dashboard.umpire.scenario().terrain for corner in feature.outline]
            return len(now) == len(outline) and np.allclose(now, outline, atol=0.15)

        eventually(page, holds)
        page.wait_for_timeout(200)

    tap(page, "hut")
    draw(page, [(13, 13), (14, 14), (15, 14)])
    becomes((12, 11), (22, 11), (22, 21), (12, 21))
    draw(page, [(22, 21), (23, 22), (25, 24)])
    draw(page, [(17, 11), (17, 10), (17, 8)])
    becomes((12, 11), (17, 8), (22, 11), (25, 24), (12, 21))
    tap(page, "Delete")
    becomes()
    tap(page, "↶ Undo")
    becomes((12, 11), (17, 8), (22, 11), (25, 24), (12, 21))


def test_terrain_is_turned_by_its_knob_and_a_double_tap_drops_a_corner(dashboard, open_page):
    dashboard.umpire.start(scenario_from(DUEL))
    page = open_page(dashboard.link())
    page.goto(f"{dashboard.address()}/setup#terrain")
    surface = page.get_by_label("The table from above")

    def outline():
        return np.array(dashboard.umpire.scenario().terrain[0].outline)

    def double_tap(x, y):
        # With times of its own, so that a slow machine does not part the two taps.
        screen, now = page.context.new_cdp_session(page), time.time()
        for n, fingers in enumerate([on_screen(surface, [(x, -y)]), []] * 2):
            touch = {"type": "touchStart" if fingers else "touchEnd", "touchPoints": fingers}
            screen.send("Input.dispatchTouchEvent", {**touch, "timestamp": now + n * 0.05})

    tap(page, "hut")
    knob = -page.locator(".handle").last.evaluate("knob => knob.transform.baseVal[0].matrix.f")
    draw(page, [(15, knob), (12, 21), (10, 20)])
    reach = 5 * 2**0.5
    diamond = np.array([(15, 15 - reach), (15 + reach, 15), (15, 15 + reach), (15 - reach, 15)])
    eventually(page, lambda: np.allclose(outline(), diamond, atol=0.2))
    page.wait_for_timeout(200)
    double_tap(*diamond[1])
    eventually(page, lambda: len(outline()) == 3)
    assert outline() == pytest.approx(diamond[[0, 2, 3]], abs=0.2)
    expect(page.locator(".handle:not(.new)")).to_have_count(4)
    # A triangle has no corner to spare, and the page does not ask the server to drop one.
    double_tap(*diamond[0])
    tap(page, "↶ Undo")
    eventually(page, lambda: len(outline()) == 4)


def test_a_phone_with_no_cards_takes_a_photo_and_taps_the_corners(
    dashboard, table, expected_errors, open_page
):
    expected_errors.append("status of 400")
    image = table.draw(0).copy()
    pixels = camera_over(table).pixel_from_table
    for centre in pixels([(x, y, 0) for x, y in table.board.table.anchor_centres().values()]):
        cv2.circle(image, centre.astype(int), 50, (90, 90, 90), -1)
    page = open_page(dashboard.link(), PHONE)
    tap(page, "New game")
    tap(page, "Calibrate", "link")
    choose_file(page, "Take a photo", "notes.jpg", b"not a photo")
    expect(page.get_by_role("alert")).to_contain_text("not a photo")
    choose_file(page, "Take a photo", "table.jpg", jpeg(image))
    expect(page.get_by_text("No anchor cards are in view")).to_be_visible()

    tap(page, "No cards? Tap the corners")
    for corner in pixels([(0, 0, 0), (36, 0, 0), (36, 36, 0), (0, 36, 0)]):
        page.touchscreen.tap(**on_screen(page.locator(".picture .touchable"), [corner])[0])
    tap(page, "Use these corners")
    expect(page.get_by_text(f"Tag {TAGS[0]} is on the table, 8″ across")).to_be_attached()
    assert page.evaluate("document.querySelector('main').scrollWidth") <= PHONE[0]

    choose_file(page, "Take another photo", "table.jpg", jpeg(image))
    tap(page, "No cards? Tap the corners")
    tap(page, "Use these corners")
    expect(page.get_by_text(f"Tag {TAGS[0]} is on the table, 8″ across")).to_be_attached()


def test_a_card_that_is_out_of_place_is_not_shown_as_well_laid(dashboard, open_page, table):
    image = table.draw(0)
    with_card_warped(image, 4, shift=(19, 0))
    dashboard.umpire.start(scenario_from(DUEL))
    dashboard.umpire.take_photo(jpeg(image))
    page = open_page(dashboard.link())
    page.goto(f"{dashboard.address()}/setup#calibrate")
    expect(page.locator(".lamps .misplaced")).to_have_text(["4"])
    expect(page.locator(".found-card.misplaced")).to_have_count(1)


def test_waving_the_sheet_measures_the_lens(dashboard, phone, open_page):
    phone.picture = jpeg(waved_sheet()[0])
    page = open_page(dashboard.link())
    tap(page, "New game")
    connect(page, phone)
    tap(page, "Calibrate", "link")
    page.get_by_text("Lens: estimated").tap()
    tap(page, "Measure the lens")
    for count, image in enumerate(waved_sheet(), 1):
        phone.picture = jpeg(image)
        expect(page.get_by_role("heading", name=f"{count} view")).to_be_visible()
    expect(page.get_by_text("That is enough")).to_be_visible()
    tap(page, "Finish")
    expect(page.get_by_text("Lens: measured")).to_be_visible()
    assert dashboard.umpire.devices.first.optics.lens.matrix[0, 0] == pytest.approx(
        LENS.matrix[0, 0], rel=0.01
    )


def test_a_skirmish_is_built_from_profiles_and_played_with_no_camera(dashboard, open_page):
    page = open_page(dashboard.link())
    tap(page, "New game")
    tap(page, re.compile("^SF skirmish"))
    tap(page, "Forces", "link")
    tap(page, "No tag")
    tap(page, "More")
    tap(page, "Add a team")
    tap(page, "Black")
    tap(page, "Less")
    page.get_by_label("Profile").select_option("Sniper")
    tap(page, "Add")
    tap(page, re.compile("^Sniper"))
    page.get_by_label("Add to Weapons").select_option("pistol")
    fill(page, "Name", "Vera")
    expect(page.get_by_role("dialog", name="Vera")).to_be_visible()
    tap(page, "Done")
    page.get_by_label("The app plays this side").nth(1).tap()
    tap(page, "Save", "link")
    tap(page, "Start the game")
    expect(page.get_by_text("The app plays black.")).to_be_visible()
    one, two, vera = dashboard.umpire.scenario().pieces
    assert one.team and one.team == two.team and one.code is None
    assert (vera.side, vera.training, vera.weapons) == ("black", "sniper", ["rifle", "pistol"])


def test_the_start_screen_offers_samples_and_saved_games(dashboard, open_page):
    dashboard.umpire.start(scenario_from(DUEL))
    page = open_page(dashboard.link())
    page.goto(f"{dashboard.address()}/setup#games")
    tap(page, re.compile("Raid on the relay station"))
    tap(page, "2 × 2 ft")
    expect(page.get_by_text("beyond the edge of a table this small")).to_be_visible()
    tap(page, "↶ Undo")
    expect(page.get_by_text("beyond the edge")).to_be_hidden()
    tap(page, "Save", "link")
    tap(page, "Start the game")
    expect(page).to_have_url(re.compile(r":\d+/$"))
    assert dashboard.umpire.scenario().ruleset == "stealth"
    page.goto(f"{dashboard.address()}/setup#games")
    tap(page, re.compile("^Duel"))
    expect(page).to_have_url(re.compile(r":\d+/$"))
    assert dashboard.umpire.scenario().name == "Duel"


def test_the_play_screen_can_ask_who_a_tag_is(dashboard, open_page):
    dashboard.umpire.start(scenario_from(DUEL))
    page = open_page(dashboard.link())
    page.goto(f"{dashboard.address()}/setup?tag=88#forces")
    page.get_by_label("It is").select_option("Bo")
    tap(page, "That is Bo")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert dashboard.umpire.scenario().pieces[1].aruco == 88


def test_two_fingers_zoom_and_draw_nothing(dashboard, open_page):
    dashboard.umpire.start(scenario_from(DUEL))
    page = open_page(dashboard.link())
    page.goto(f"{dashboard.address()}/setup#terrain")
    surface = page.get_by_label("The table from above")
    near, far = [(24, -25), (28, -25)], [(22, -25), (30, -25)]
    before, after = on_screen(surface, near), on_screen(surface, far)
    screen = page.context.new_cdp_session(page)
    for kind, fingers in (("touchStart", before), ("touchMove", after), ("touchEnd", [])):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    eventually(page, lambda: on_screen(surface, near) == [pytest.approx(each, abs=3) for each in after])
    assert len(dashboard.umpire.scenario().terrain) == 1


def test_a_phone_on_its_side_has_room_to_trace(dashboard, open_page):
    dashboard.umpire.start(scenario_from(DUEL))
    page = open_page(dashboard.link(), PHONE[::-1])
    page.goto(f"{dashboard.address()}/setup#terrain")
    expect(page.get_by_role("button", name="Hedge")).to_be_in_viewport()
    near, far = on_screen(page.get_by_label("The table from above"), [(0, 0), (0, -36)])
    assert near["y"] - far["y"] > 160
