"""Plays games in tests, as a tablet and a camera would."""

from random import Random

from tableumpire.board.pieces import Stance
from tableumpire.board.wording import STORED
from tableumpire.rules.engine import seat
from tableumpire.rules.engine.commands import Act, Answer, Begin, Drag, Seen
from tableumpire.rules.engine.dice import judge_and_roll
from tableumpire.rules.engine.judge import scene_of
from tableumpire.rules.engine.state import Game, new_game
from tableumpire.rules.scenarios.scenario_file import scenario_from


class Players:
    def __init__(self, scenario, seed=0):
        self.random = Random(seed)
        self.game = new_game(scenario_from(scenario) if isinstance(scenario, dict) else scenario)
        self.log = []
        self.tell(Begin())

    def tell(self, command):
        (self.game, events), _ = judge_and_roll(self.game, command, self.random)
        self.log += events
        return events

    def act(self, action, piece=None, **more):
        return self.tell(Act(action=action, piece=piece, **more))

    def roll(self, *dice):
        return self.tell(Answer(dice=dice))

    def choose(self, option):
        return self.tell(Answer(option=option))

    def drag(self, piece, x, y, facing=None):
        return self.tell(Drag(piece=piece, to=(x, y), facing=facing))

    def see(self, piece, x, y, facing=0, error=0.03):
        return self.tell(Seen(piece=piece, at=Stance(x, y, 0, facing, error)))

    def lift(self, piece):
        return self.tell(Seen(piece=piece, at=None))

    @property
    def scene(self):
        return scene_of(self.game)

    @property
    def ending(self):
        return str(self.game.outcome.why)

    @property
    def prompt(self):
        return self.game.question.prompt if self.game.question else None


def random_command(game, random):
    """Fails if the rules leave no way on. Plain measuring names no piece as active, as any may be moved."""
    command = seat.random_command(game, random)
    may_drag = game.ruleset == "measure" and not game.question and game.on_table()
    if may_drag and (command is None or random.random() < 0.35):
        table = game.scenario.table
        to = random.uniform(0, table.width), random.uniform(0, table.depth)
        return Drag(piece=random.choice(game.on_table()), to=to)
    assert command, "no way on"
    return command


def survives_saving(game):
    return Game.model_validate_json(game.model_dump_json(context=STORED)) == game


def yard(**changes):
    """A small game of plain measuring."""
    wall = {
        "name": "wall",
        "kind": "wall",
        "height": 2,
        "outline": [[15, 4], [15.3, 4], [15.3, 12], [15, 12]],
    }
    ruin = {"name": "ruin", "kind": "ruin", "floors": [0, 3], "outline": [[2, 20], [8, 20], [8, 26], [2, 26]]}
    pieces = [
        {"name": "Ash", "side": "red", "aruco": 17, "at": [10, 8]},
        {"name": "Birch", "side": "blue", "aruco": 18, "at": [20, 8], "facing": 180},
        {"name": "Cedar", "side": "blue", "at": [20, 20]},
    ]
    table = {"width": 36, "depth": 36}
    return scenario_from(
        {"name": "Yard", "table": table, "terrain": [wall, ruin], "pieces": pieces, **changes}
    )
