import re

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tableumpire.board.wording import say
from tableumpire.rules.engine.offers import Action
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.measure.ruleset import Measure
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tests.browser import scenarios
from tests.browser.chromium import PHONE
from tests.rules.playing import yard
from tests.rules.skirmish.battles import black, red, scenario
from tests.rules.stealth import tables as raids


def test_dice_of_any_faces_are_tapped_in_and_a_slip_is_taken_back(play, monkeypatch):
    def roll(ruling):
        rolled = ruling.roll(say("lot", "Roll the lot."), (6, 10, 100, 20))
        ruling.log("roll", say("rolled", "Rolled {text}.", str(rolled)))

    monkeypatch.setattr(
        Measure, "offers", lambda *_: [Offer(Action(id="roll", label="Roll", primary=True), roll)]
    )
    screen = play(yard(), size=PHONE)
    screen.take("roll")
    expect(screen.headline).to_have_text("Roll the lot.")
    screen.roll(2)
    screen.press("Take the last die back")
    screen.roll(3, 10, 4, 7)
    screen.check_layout()
    screen.press("Enter 47")
    screen.check_layout()
    screen.roll(19)
    assert screen.view["log"][-1]["text"] == "Rolled (3, 10, 47, 19)."


def duel():
    others = [black(f"spare {n}", 40, 20 + 2 * n) for n in range(9)]
    return scenario_from(scenario(red("Ash", 10, 10), black("Birch", 20, 10), *others))


def test_after_a_move_the_targets_come_first_and_the_roll_is_announced(play):
    screen = play(duel(), size=PHONE)
    for action in ("start", "chit:red", "activate:Ash", "order:advance"):
        screen.take(action)
    screen.roll(3)
    screen.drag("Ash", (12, 10))
    screen.take("confirm")
    target = re.compile("^Birch A casualty")
    expect(screen.button(target)).to_be_in_viewport(ratio=1)
    screen.press(target)
    screen.roll(4)
    screen.roll(5)
    expect(screen.page.locator(".announcer")).to_have_text("Birch: saved (rolled 5, needing 4+).")


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_sides_named_black_and_white_are_drawn_so_in_either_theme(play, theme):
    pieces = [
        {"name": side, "side": side, "at": [10 * n, 10]} for n, side in enumerate(("black", "white"), 1)
    ]
    screen = play(yard(pieces=pieces), theme=theme)
    dark, light = "rgb(12, 17, 18)", "rgb(255, 255, 255)"
    for side, fill, ink in (("black", dark, light), ("white", light, dark)):
        expect(screen.piece(side).locator(".token")).to_have_css("fill", fill)
        expect(screen.piece(side).locator("text")).to_have_css("fill", ink)


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_a_wrecks_label_stands_out_from_the_wreck(play, theme):
    screen = play(yard(terrain=[scenarios.block("wreck of Imp", "wall", 14, 14, 8, 5)]), theme=theme)
    shot = screen.page.locator(".label.place-name text").screenshot()
    light = (cv2.imdecode(np.frombuffer(shot, np.uint8), cv2.IMREAD_GRAYSCALE) / 255) ** 2.2 + 0.05
    ground = np.median(light)
    # The contrast that WCAG asks of enhanced text.
    assert max(light.max() / ground, ground / light.min()) > 7


def test_the_noise_of_a_run_shows_round_the_runner(play):
    screen = play(scenarios.raid())
    screen.take("start")
    screen.drag("Fox", (14, 2))
    screen.take("confirm", "Fox")
    screen.roll(6)
    noise, runner = screen.page.locator(".mark.noise"), screen.piece("Fox").locator(".halo")
    assert noise.bounding_box()["width"] > 1.5 * runner.bounding_box()["width"]


def test_a_move_that_a_question_holds_up_is_told_once(play):
    screen = play(raids.scenario(raids.raider(24, 22), raids.patroller(9, 24, route=(2, 3), to=3)))
    screen.take("start")
    screen.drag("Fox", (22, 22))
    screen.take("end-turn")
    expect(screen.button("Sound the alarm")).to_be_visible()
    expect(screen.panel.get_by_text(re.compile("^Fox walks"))).to_have_count(1)
