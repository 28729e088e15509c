"""Plain miniatures, followed through the simulated camera."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tableumpire.board.pieces import Stance
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.simulation import SimulatedTable
from tableumpire.web.backend import FigureDoubt
from tests.filming import Filming
from tests.rules.playing import yard

FIRST_GAME = load_scenario(Path(__file__).parents[2] / "tableumpire" / "samples" / "first-game.toml")


class Table:
    """The players' hands, on a table where nobody has a tag. The raiders are not in the scenario's set-up."""

    def __init__(self, dashboard, play):
        plain = [piece.but(aruco=None) for piece in FIRST_GAME.pieces]
        self.real = SimulatedTable(FIRST_GAME.but(pieces=tuple(plain)), (1280, 720))
        unplaced = [piece.but(at=None) if piece.side == "infiltrators" else piece for piece in plain]
        dashboard.umpire.start(FIRST_GAME.but(pieces=tuple(unplaced)))
        self.camera = Filming(dashboard.umpire, self.real)
        self.camera.watch(1)
        self.screen = play()

    def move(self, name, x, y, facing=90):
        self.real.carry(name, x, y, facing)
        self.camera.watch(1.2)
        self.screen.catch_up()
        assert self.screen.place(name) == pytest.approx((x, y), abs=0.16), name

    def end_turn(self):
        """A sentry's move is ticked off with no tap."""
        self.screen.take("end-turn")
        for errand in self.screen.game["errands"]:
            self.move(errand["piece"], *(errand["to"][key] for key in ("x", "y", "facing")))
        assert self.screen.game["errands"] == []


def test_the_first_game_is_won_with_no_tags(dashboard, play):
    table = Table(dashboard, play)
    screen = table.screen
    screen.press("Fox", screen.panel)
    screen.tap((5.2, 5))
    screen.tap((8, 5))
    table.camera.watch(1)
    assert screen.place("Owl") == pytest.approx((7.8, 5.2), abs=0.1)
    screen.take("start")

    table.move("Fox", 2, 8.5)
    screen.select("Fox")
    expect(screen.panel).to_contain_text("Followed by its looks. It faces the way that it walked.")
    for _ in range(4):
        table.end_turn()
    table.move("Fox", 3.9, 14)
    table.end_turn()
    table.move("Fox", 6.4, 14.45)
    screen.take("task", "Fox")
    screen.roll(6)
    table.end_turn()
    for name, x, y in (("Fox", 0.55, 14.6), ("Owl", 7.8, 0.55)):
        table.move(name, x, y)
        screen.take("leave", name)
    expect(screen.headline).to_contain_text("The infiltrators win")


def test_two_that_may_have_been_confused_are_told_apart_by_one_tap(play, camera, dashboard, monkeypatch):
    screen, said = play(yard()), []
    monkeypatch.setattr(dashboard.umpire.tracking, "take_word", said.append)
    (ash, birch) = (screen.place(name) for name in ("Ash", "Birch"))
    doubts = [(("Ash", "Birch"), ash), (("Birch", "Ash"), birch)]
    camera.report(doubts=[FigureDoubt(names=names, x=x, y=y, facing=0) for names, (x, y) in doubts])
    expect(screen.panel.get_by_role("heading", name="Which is Ash?")).to_be_visible()
    expect(screen.page.locator(".mark.doubt")).to_have_count(2)
    screen.check_layout()
    screen.tap((birch[0] + 0.4, birch[1]))
    assert said == [{"Ash": Stance(*birch)}]
