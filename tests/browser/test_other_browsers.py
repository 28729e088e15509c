"""One short game in each of the other two engines, from the start screen to the replay."""

import pytest

from tableumpire.rules.scenarios.scenario_file import save_scenario
from tests.browser import scenarios
from tests.browser.other_browsers import firefox, webkit
from tests.browser.screen import LAYOUT_FAULTS, PIXEL

# Its middle, once a click there would reach it.
_CONTROL = """
    const words = (each) => (each.getAttribute("aria-label") ?? each.innerText).trim();
    const all = [...document.querySelectorAll("button:enabled, a, label")];
    const control = all.find((each) => words(each).startsWith(arguments[0]));
    if (!control || document.querySelector("[aria-busy=true]")) return null;
    control.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = control.getBoundingClientRect();
    const middle = [x + width / 2, y + height * 0.7];
    return control.contains(document.elementFromPoint(...middle)) && middle;
"""
_WATCH = """
    window.faults = [];
    addEventListener("error", ({ message }) => faults.push(message));
    addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
"""


class Player:
    def __init__(self, window):
        self.window = window

    def press(self, *labels):
        for label in labels:
            self.window.stroke(self.window.until(_CONTROL, label))

    def sees(self, words):
        self.window.until("return document.body?.innerText.includes(arguments[0])", words)

    def drag(self, start, end):
        self.window.until("return !document.querySelector('.second-tap, [aria-busy=true]')")
        ends = [self.window.run(f"return ({PIXEL})(arguments[0])", point) for point in (start, end)]
        self.window.stroke(*ends)

    def finds_no_fault(self):
        # A token that is still sliding to its place passes under its labels.
        self.window.until("return !document.getAnimations().some((each) => each instanceof CSSTransition)")
        assert self.window.run(f"const check = {LAYOUT_FAULTS}; return [...faults, ...check()]") == []


@pytest.mark.parametrize("engine", [webkit, firefox])
def test_a_short_raid_is_set_up_and_won(engine, dashboard, tmp_path):
    (tmp_path / "scenarios").mkdir()
    raid = scenarios.raid()
    fox, *sentries = raid.pieces
    save_scenario(raid.but(pieces=(fox.but(at=(26, 3)), *sentries)), tmp_path / "scenarios" / "raid.toml")
    with engine(tmp_path) as window:
        player = Player(window)
        window.visit(dashboard.link())
        player.press("The pump house", "Depth")
        window.run("document.activeElement.select()")
        window.type("4 ft")
        player.press("Save", "Start the game")
        player.sees("Start the raid")
        assert dashboard.umpire.scenario().table.depth == 48
        window.run(_WATCH)

        player.press("Start the raid", "Danger")
        window.until("return document.querySelector('.danger-map .spotted')?.getBBox().width")
        player.drag((26, 3), (26, 7.4))
        player.sees("moved 4.")
        player.finds_no_fault()
        player.press("Fox: set the charge", "6", "End the turn")
        player.sees("Move Rover")
        player.finds_no_fault()
        player.press("Done")
        player.drag((26, 7.4), (26, 1.6))
        player.press("End the turn", "Done")
        player.drag((26, 1.6), (26, 0.5))
        player.press("Fox: leave")
        player.sees("The infiltrators win")
        player.press("Watch the replay", "Step on")
        player.sees("Step 2 of")
        player.finds_no_fault()
