"""The page with a camera: guided moves, doubts, a pause, and photos."""

import re

import cv2
import pytest
from playwright.sync_api import expect

from tableumpire.board.pieces import Die
from tableumpire.simulation import SimulatedTable
from tableumpire.web.backend import UnknownTag
from tests.browser import scenarios
from tests.rules.playing import yard

_LISTENING = """
window.heard = [];
speechSynthesis.speak = (words) => heard.push(words.text);
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function () {
    heard.push(this.type === "sawtooth" ? "(siren)" : "(tick)");
    start.call(this);
};
"""


def hears(screen, words):
    screen.page.wait_for_function("(words) => heard.some((each) => each.includes(words))", arg=words)


def test_a_sentry_is_guided_to_his_ghost_in_the_words_of_where_i_sit(play, camera):
    screen = play(scenarios.raid(), script=_LISTENING)
    camera.report()
    camera.see("Rover", 6, 30, 0)
    screen.choose("Speak moves", "On")
    screen.take("start")
    screen.take("end-turn")
    guide = screen.panel.get_by_role("region", name="Guided move")
    expect(screen.headline).to_have_text("Move Rover to its ghost.")
    expect(guide).to_contain_text("towards point 2")
    expect(screen.page.locator(".mark.errand")).to_have_count(2)
    hears(screen, "Move Rover to its ghost. 6 inches right.")

    camera.see("Rover", 13.5, 30, 0)
    expect(guide.locator(".hint")).to_have_text("1½″ further left")
    hears(screen, "1 and a half inches further left")
    screen.choose("My edge", "Far")
    expect(guide.locator(".hint")).to_have_text("1½″ further right")
    camera.see("Rover", 12.2, 30, 45)
    expect(guide.locator(".hint")).to_have_text("Turn 45° clockwise")

    camera.see("Rover", 12.2, 30, 10)
    expect(guide).to_have_count(0)
    hears(screen, "(tick)")


def test_the_alarm_sounds_when_a_seen_move_is_confirmed(play):
    screen = play(scenarios.raid(), script=_LISTENING)
    screen.drag("Fox", (16, 4))
    screen.take("start")
    screen.drag("Fox", (16, 9))
    expect(screen.panel.locator(".note.danger")).to_contain_text("spots Fox")
    assert screen.page.evaluate("heard") == []
    screen.take("confirm", "Fox")
    hears(screen, "(siren)")


def test_doubts_show_at_a_glance(play, camera):
    screen = play(yard())
    camera.report({"Birch": "covered"})
    expect(screen.button("Camera: 1 covered")).to_be_visible()
    expect(screen.button("Birch, blue, covered")).to_be_visible()

    camera.see_dice(Die("red", None, 30, 30))
    expect(screen.page.get_by_role("img", name="red die, unread")).to_be_visible()
    screen.tap((30, 30))
    screen.press("2", screen.page.get_by_role("dialog"))
    expect(screen.page.get_by_role("img", name="red die, 2")).to_be_visible()

    camera.report(unknown_tags=[UnknownTag(code=88, x=5, y=30)])
    expect(screen.panel.get_by_role("link", name="Who is tag 88?")).to_have_attribute(
        "href", "/setup?tag=88#forces"
    )

    camera.report(state="lost", trouble="The camera is unplugged.")
    expect(screen.button("Camera: Camera lost")).to_be_visible()
    expect(screen.panel).to_contain_text("The camera is unplugged.")


def test_lifting_a_miniature_selects_it_and_shows_how_far_it_may_go(play, camera):
    screen = play(yard())
    camera.see("Ash", 10, 8, 0)
    camera.report()
    expect(screen.button("Camera: Live")).to_be_visible()
    screen.drag("Ash", (12, 14))
    assert screen.place("Ash") == (10, 8), "a stray swipe must not overrule the camera"

    camera.lift("Ash")
    expect(screen.panel.get_by_role("heading", name="Ash")).to_be_visible()
    expect(screen.page.locator(".label.move-ring")).to_have_text("move 6″")


def test_resuming_shows_which_pieces_are_back_in_place(play, camera, dashboard):
    dashboard.umpire.live.photographer = lambda: jpeg_of(SimulatedTable(yard()))
    screen = play(yard())
    screen.take("table:pause")
    expect(screen.panel.get_by_alt_text("The table at the pause")).not_to_have_js_property("naturalWidth", 0)
    screen.press("Resume")
    camera.report()
    camera.see("Ash", 10, 8, 0)
    camera.see("Birch", 20, 10, 180)
    expect(screen.panel).to_contain_text("1 of 2 pieces in place")
    expect(screen.panel.get_by_role("listitem")).to_have_text(re.compile(r"Birch\s*2″ towards you"))
    screen.check_layout()
    screen.press("Continue")
    expect(screen.headline).to_have_text("Move Birch to its ghost.")


def jpeg_of(table):
    return cv2.imencode(".jpg", table.draw(0))[1].tobytes()


def test_a_photo_stands_in_for_a_camera(play, expected_errors, tmp_path):
    screen, table = play(yard()), SimulatedTable(yard())
    table.put("Ash", 10, 14)
    screen.press("Camera: No camera")
    chooser = screen.page.get_by_role("dialog").get_by_label("Take a photo of the table")

    expected_errors.append("status of 400")
    chooser.set_input_files({"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"not a photo"})
    expect(screen.page.get_by_role("alert")).to_contain_text("The photo")

    expect(chooser).to_be_enabled()
    with (tmp_path / "film.jpg").open("wb") as huge:
        huge.truncate(50_000_001)
    chooser.set_input_files(huge.name)
    expect(screen.page.get_by_role("alert")).to_contain_text("film.jpg: is larger than the limit of 50 MB")

    expect(chooser).to_be_enabled()
    chooser.set_input_files({"name": "table.jpg", "mimeType": "image/jpeg", "buffer": jpeg_of(table)})
    expect(screen.panel).to_contain_text("Ash has moved")
    screen.catch_up()
    assert screen.place("Ash") == pytest.approx((10, 14), abs=0.3)
