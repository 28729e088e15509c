"""One whole raid through the simulated camera, played as untidily as people play."""

from contextlib import closing
from secrets import token_hex

import pytest

from tableumpire.play.umpire import Umpire
from tableumpire.rules.engine.commands import Act, Answer
from tableumpire.rules.engine.judge import scene_of
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.simulation import SimulatedTable
from tests.filming import Filming

POINTS = {1: (8, 31), 2: (28, 31), 3: (12, 23)}
SHED = [[14, 12], [20, 12], [20, 16], [14, 16]]
RAID = scenario_from(
    {
        "name": "The shed",
        "ruleset": "stealth",
        "table": {"width": 36, "depth": 36},
        "terrain": [
            {"name": "the shed", "kind": "building", "height": 1.5, "outline": SHED, "objective": True}
        ],
        "pieces": [
            {"name": "Ash", "side": "infiltrators", "aruco": 11},
            {"name": "Birch", "side": "infiltrators", "aruco": 12},
            {"name": "Post", "side": "defenders", "aruco": 21, "sentry": "static"},
            {
                "name": "Rover",
                "side": "defenders",
                "aruco": 22,
                "sentry": "patrol",
                "route": [1, 2],
                "next": 2,
            },
        ],
    }
)


class Evening:
    """The players, their table and the program, for one sitting."""

    def __init__(self, data_dir, seed):
        self.umpire, self.table = Umpire(data_dir), SimulatedTable(RAID, seed=seed)
        self.camera = Filming(self.umpire, self.table)

    def close(self):
        self.umpire.close()

    @property
    def game(self):
        return self.umpire.snapshot().game

    @property
    def warnings(self):
        return " ".join(str(notice.text) for notice in scene_of(self.game).notices if notice.tone == "danger")

    def act(self, action, piece=None, roll=None):
        self.umpire.tap(Act(action=action, piece=piece), token_hex(), self.umpire.snapshot().moment)
        if roll:
            self.umpire.tap(Answer(dice=[roll]), token_hex(), self.umpire.snapshot().moment)
        assert self.game.question is None, str(self.game.question.prompt.text)

    def carry(self, name, x, y, facing=90):
        self.table.carry(name, x, y, facing)
        self.camera.watch(1)

    def end_turn(self):
        """The sentry is put down a little wide of his mark, as hands do."""
        self.act("end-turn")
        for errand in self.game.errands:
            self.carry(errand.piece, errand.to.x + 0.2, errand.to.y - 0.15, errand.to.facing + 9)
        assert self.game.errands == ()

    def lay_the_dice(self):
        for number, at in POINTS.items():
            self.table.put_die("red", number, *at)


def deploy(evening):
    evening.umpire.start(RAID)
    evening.lay_the_dice()
    for name, *stance in [
        ("Ash", 17, 5, 90),
        ("Birch", 27, 5, 90),
        ("Post", 27, 12, 90),
        ("Rover", 10, 31, 0),
    ]:
        evening.table.put(name, *stance)
    evening.camera.watch(3)
    evening.act("start")
    assert {point.number: point.at for point in evening.game.states["stealth"].points} == {
        number: pytest.approx(at, abs=0.2) for number, at in POINTS.items()
    }


def fumble_through_the_first_turn(evening):
    locked, post = evening.game.states["stealth"].points, evening.game.place("Post")
    evening.carry("Birch", 27, 16)
    assert "Post" in evening.warnings
    evening.carry("Birch", 27, 10.15)
    evening.carry("Ash", 13, 8)
    evening.carry("Ash", 17, 10.5)
    assert evening.warnings == ""

    evening.carry("Post", 28, 12.4, 130)
    assert ([errand.piece for errand in evening.game.errands], evening.game.place("Post")) == (["Post"], post)
    evening.carry("Post", 27.1, 12.1, 95)

    evening.table.put_die("red", 2, 6, 10)
    evening.table.put_die("green", 5, 7.5, 12)
    evening.camera.watch(3)
    assert len(evening.game.dice) == 5
    evening.end_turn()
    assert (
        evening.game.states["stealth"].points,
        evening.game.states["stealth"].noises,
        evening.game.turn,
    ) == (locked, (), 2)
    evening.table.lift_die(6, 10)
    evening.table.lift_die(7.5, 12)


def strike(evening):
    evening.act("kill:Post", "Birch", roll=5)
    evening.carry("Post", 34.5, 9)
    evening.carry("Ash", 17, 11.45)
    evening.act("task", "Ash", roll=6)
    evening.end_turn()
    assert (evening.game.states["stealth"].charges, evening.game.on_table("defenders")) == (
        ("the shed",),
        ["Rover"],
    )


def lay_the_table_again(evening, paused):
    evening.umpire.resume(evening.umpire.live.saved_games()[0].id)
    evening.camera.watch(1)
    evening.lay_the_dice()
    for name in paused.on_table():
        x, y, _, facing, _ = paused.place(name)
        evening.carry(name, 22, 20)
        evening.carry(name, x - 0.15, y - 0.1, facing)
    evening.act("table:continue")
    assert {name: evening.game.place(name) for name in evening.game.on_table()} == {
        name: paused.place(name) for name in paused.on_table()
    }
    assert (evening.game.errands, evening.game.states["stealth"].points) == (
        (),
        paused.states["stealth"].points,
    )


def get_away(evening):
    evening.carry("Ash", 15, 5.9, 270)
    evening.carry("Birch", 27, 5, 270)
    evening.end_turn()
    for name, x in (("Ash", 15), ("Birch", 27)):
        evening.carry(name, x, 0.9, 270)
        evening.act("leave", name)


def test_an_untidy_raid_comes_out_as_it_should(tmp_path):
    with closing(Evening(tmp_path, seed=1)) as evening:
        deploy(evening)
        fumble_through_the_first_turn(evening)
        strike(evening)
        evening.act("table:pause")
        for name in evening.table.stances:
            evening.table.lift(name)
        evening.camera.watch(1)
        paused = evening.game
    with closing(Evening(tmp_path, seed=2)) as next_week:
        lay_the_table_again(next_week, paused)
        get_away(next_week)
        log, game = next_week.umpire.snapshot().log, next_week.game
    assert game.outcome.winner
    assert [game.pieces[name].out for name in ("Ash", "Birch", "Rover")] == ["escaped", "escaped", None]
    assert not [event for event in log if event.kind == "alarm"]
    first_move = next(event for event in log if event.piece == "Ash" and event.path)
    assert "5.5″" in str(first_move.text)
