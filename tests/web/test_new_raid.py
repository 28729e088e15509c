import threading
import time
from itertools import count

import pytest

from tableumpire.rules.engine.commands import Act, Answer, Begin
from tableumpire.rules.engine.headless import play_out, policies_for
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.stealth.mission import mission_of
from tableumpire.rules.stealth.ruleset import Stealth
from tests.rules.stealth.rolled import KINDS, in_haste, untried
from tests.rules.stealth.tables import sample

ROLL = "/api/setup/new-raid"
FIRST = sample("first-game")


class AtThePage(Seat):
    """Taps only the buttons that the page is sent, and rolls sixes before the alarm."""

    def __init__(self, dashboard, client, scenario):
        self.umpire, self.client, self.keys = dashboard.umpire, client, count()
        super().__init__(scenario, 0)

    def tell(self, command, choose=lambda options: options[0]):
        if isinstance(command, Begin):
            self.umpire.start(self.game.scenario)
        else:
            self.tap(command)
        while (game := self.umpire.snapshot().game).question or game.errands:
            if not game.question:
                self.tap(Act(action="table:done", piece=game.errands[0].piece))
            elif (prompt := game.question.prompt).options:
                self.tap(Answer(option=choose(prompt.options).id))
            else:
                ours = prompt.piece and game.figure(prompt.piece).side == "infiltrators"
                self.tap(Answer(dice=(6 if ours else 3,) * len(prompt.dice)))
        self.game = game

    def tap(self, tap):
        if isinstance(tap, Act):
            buttons = self.client.get("/api/view").json["game"]["actions"]
            assert (tap.action, tap.piece) in [(each["id"], each["piece"]) for each in buttons]
        body = {"key": str(next(self.keys)), "tap": tap.model_dump(mode="json")}
        assert self.client.post("/api/tap", json=body).status_code == 200


@pytest.mark.parametrize(
    ("kind", "deed"), list(zip(KINDS, ["blew up", "freed", "stole", "silenced", "got through"], strict=True))
)
def test_every_mission_can_be_won_from_the_page(dashboard, umpire, kind, deed):
    raid = untried(FIRST, kind, hardest=True)
    raid = raid.but(options={"arc": 30})
    play_out(AtThePage(dashboard, umpire, raid), policies_for(raid)["careful"])
    game = umpire.get("/api/view").json["game"]
    assert game["winner"] == "infiltrators"
    assert deed in game["outcome"]


def until_rolled(client, query=""):
    while (state := client.get(ROLL + query).json)["rolling"]:
        time.sleep(0.02)
    return state


@pytest.fixture
def held(monkeypatch):
    """A roll that is over when the test says so."""
    go = threading.Event()

    def roll(scenario, difficulty, seed, tell):
        go.wait(30)
        return untried(scenario, "steal")

    monkeypatch.setattr(Stealth, "roller", lambda _: roll)
    yield go
    go.set()


def test_one_tap_starts_a_new_raid_and_the_old_game_stays_saved(dashboard, umpire, player, monkeypatch):
    in_haste(monkeypatch)
    monkeypatch.setattr("secrets.randbelow", lambda _: 1)
    assert not umpire.get(ROLL).json["offered"]
    assert umpire.post(ROLL, json={"difficulty": "easy"}).status_code == 400
    dashboard.umpire.start(FIRST)
    old = dashboard.umpire.snapshot().game_id
    assert player.post(ROLL, json={"difficulty": "easy"}).status_code == 403
    assert umpire.post(ROLL, json={"difficulty": "easy"}).json["rolling"]["difficulty"] == "easy"
    assert until_rolled(umpire)["started"]
    assert old in [each["id"] for each in umpire.get("/api/setup/games").json["saved"]]
    seen = player.get("/api/view").json["game"]
    briefing = mission_of(dashboard.umpire.scenario()).briefing.splitlines()
    assert [each["text"] for each in seen["notices"][:2]] == briefing
    assert {each["why"] for each in seen["errands"]} == {""}
    assert "route" not in [mark["kind"] for mark in seen["marks"]]


def test_a_second_tap_joins_the_roll_and_the_draft_is_kept(dashboard, umpire, held):
    begin = {"key": "1", "edit": {"type": "begin", "sample": "sample/first-game"}}
    umpire.post("/api/setup/edit?new", json=begin)
    umpire.post("/api/setup/edit?new", json={"key": "2", "edit": {"type": "change-game", "name": "Mine"}})
    numbers = [
        umpire.post(f"{ROLL}?new", json={"difficulty": each}).json["number"] for each in ("easy", "hard")
    ]
    held.set()
    assert (numbers, until_rolled(umpire, "?new")["started"]) == ([1, 1], True)
    assert mission_of(dashboard.umpire.scenario()).kind == "steal"
    assert "saved/mine" in [each["id"].lower() for each in umpire.get("/api/setup/games").json["scenarios"]]


def test_a_raid_does_not_take_the_place_of_a_game_that_has_gone_on_meanwhile(dashboard, umpire, held):
    dashboard.umpire.start(FIRST)
    umpire.post(ROLL, json={"difficulty": "easy"})
    dashboard.umpire.tap(Act(action="start"), "1", None)
    held.set()
    assert "was not started" in until_rolled(umpire)["trouble"]
    assert dashboard.umpire.scenario() == FIRST
    assert umpire.get("/api/setup/games").json["scenarios"][0]["scenario"]["name"].startswith("Steal")
