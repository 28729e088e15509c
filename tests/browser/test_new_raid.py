"""From the end of one raid to the start of the next."""

import threading

from playwright.sync_api import expect

from tableumpire.rules.engine.rolling import Progress
from tableumpire.rules.stealth.ruleset import Stealth
from tests.rules.stealth.rolled import untried
from tests.rules.stealth.tables import sample


def test_one_tap_at_the_end_rolls_the_next_raid_and_guides_its_deployment(play, monkeypatch):
    go = threading.Event()

    def roll(scenario, difficulty, seed, tell):
        tell(Progress(0.5, 37))
        go.wait(30)
        return untried(scenario, "rescue")

    monkeypatch.setattr(Stealth, "roller", lambda _: roll)
    screen = play(sample("first-game"))
    expect(screen.button("Hard")).to_have_count(0)
    screen.take("table:end")
    screen.press_label("End it")
    expect(screen.button("Hard")).to_be_visible()
    screen.check_layout()
    screen.press("Hard")
    expect(screen.panel).to_contain_text("to make it hard. Trial games so far: 37.")
    go.set()
    expect(screen.headline).to_contain_text("on its ghost")
    expect(screen.panel).to_contain_text("Free him, and get him off the table")
    expect(screen.panel).to_contain_text("Lay red dice on the patrol points")
