"""Plays games in tests, as a tablet and a camera would."""

from random import Random

from tableumpire.board.pieces import Stance
from tableumpire.board.wording import STORED
from tableumpire.rules.engine.commands import Act, Answer, Begin, Drag, Seen
from tableumpire.rules.engine.dice import judge_and_roll
from tableumpire.rules.engine.judge import legal_actions, scene_of
from tableumpire.rules.engine.ruleset import rules_of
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
    """Something that the page would let a player do. Fails if the rules leave no way on."""
    if game.question:
        options = game.question.prompt.options
        return Answer(option=random.choice(options).id) if options else Answer()
    actions, table = legal_actions(game), game.scenario.table
    assert actions or game.outcome or game.ruleset == "measure", "no way on"

    def near(name, reach):
        place = game.pieces[name].place if name else None
        if place is None:
            return random.uniform(0, table.width), random.uniform(0, table.depth)
        x, y = (each + random.uniform(-reach, reach) for each in place.point)
        return min(max(x, 0), table.width), min(max(y, 0), table.depth)

    waiting = [name for name, state in game.pieces.items() if not state.at and not state.out]
    may_act = rules_of(game).active(game)
    active = [name for name in game.on_table() if name in may_act]
    movers = waiting or active or ([] if actions else game.on_table())
    if movers and (not actions or random.random() < 0.35):
        name = random.choice(movers)
        return Drag(piece=name, to=near(name, 5), facing=random.uniform(0, 360))
    action = random.choices(actions, [0.05 if each.minor else 1 + 2 * each.primary for each in actions])[0]
    return Act(
        action=action.id,
        piece=action.piece,
        target=random.choice(action.targets).id if action.needs == "target" else None,
        point=near(action.piece, action.reach or 8) if action.needs == "point" else None,
    )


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
