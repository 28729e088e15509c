from playwright.sync_api import expect

from rules.measure import Measure
from tests.browser.chromium import PHONE
from tests.rules.playing import yard


def test_dice_of_any_faces_are_tapped_in_and_a_slip_is_taken_back(play, monkeypatch):
    def act(self, ruling, act):
        ruling.log("roll", f"Rolled {ruling.roll('Roll the lot.', (6, 10, 100, 20))}.")

    monkeypatch.setattr(Measure, "act", act)
    screen = play(yard(), size=PHONE)
    screen.drag("Ash", (10, 12))
    screen.take("confirm-all")
    expect(screen.headline).to_have_text("Roll the lot.")
    screen.roll(2)
    screen.press("Take the last die back")
    screen.roll(3, 10, 4, 7)
    screen.check_layout()
    screen.press("Enter 47")
    screen.check_layout()
    screen.roll(19)
    assert screen.view["log"][-1]["text"] == "Rolled (3, 10, 47, 19)."
