"""Small raids for tests. The table is 48 by 36, with the defenders at y = 0."""

from fractions import Fraction
from pathlib import Path

import tableumpire
from tableumpire.board.pieces import Die
from tableumpire.rules.engine.commands import DiceSeen
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.last_word import PREFIX
from tableumpire.rules.scenarios.scenario_file import load_scenario, scenario_from
from tests.rules.playing import Players

STEALTH = ruleset_named("stealth")
TRIANGLE = {1: (24, 4), 2: (9, 24), 3: (39, 24)}
# Between the centres of two touching 25 mm bases.
BASES = 25 / 25.4


def box(name, kind, left, near, right, far, **more):
    return {
        "name": name,
        "kind": kind,
        "outline": [[left, near], [right, near], [right, far], [left, far]],
        **more,
    }


def raider(x, y, name="Fox", **more):
    return {"name": name, "side": "infiltrators", "at": [x, y], **more}


def post(x, y, facing=0, name="Post", **more):
    return {"name": name, "side": "defenders", "sentry": "static", "at": [x, y], "facing": facing, **more}


def patroller(x, y, route=(1, 2), to=2, name="Rover", **more):
    keys = {"sentry": "patrol", "route": list(route), "next": to, "at": [x, y], "facing": 90}
    return {"name": name, "side": "defenders", **keys, **more}


def unplaced(name, sentry="patrol", **more):
    return {"name": name, "side": "defenders", "sentry": sentry, **more}


def scenario(*pieces, terrain=(), points=TRIANGLE, noises=(), edge="near", mission=None, **options):
    return scenario_from(
        {
            "ruleset": "stealth",
            "table": {"width": 48, "depth": 36, "defenders_edge": edge},
            "options": options,
            "mission": mission or {},
            "terrain": list(terrain),
            "pieces": list(pieces),
            "patrol_points": [{"number": number, "at": at} for number, at in points.items()],
            "noises": [{"at": at} for at in noises],
        }
    )


def sample(name):
    return load_scenario(Path(tableumpire.__file__).parent / "samples" / f"{name}.toml")


class Raiders(Players):
    def at(self, name):
        return self.game.place(name).point

    def verdict(self, observer="Post", target="Fox"):
        return STEALTH.verdict(self.game, observer, target)

    def action(self, action, piece=None):
        return next((each for each in self.scene.actions if (each.id, each.piece) == (action, piece)), None)

    def end_turn(self):
        """And tells the game that the sentries' miniatures have been moved."""
        self.act("end-turn")
        self.tidy()

    def tidy(self):
        while self.game.errands and not self.prompt:
            self.act(f"{PREFIX}done", self.game.errands[0].piece)

    def lay(self, *dice):
        self.tell(DiceSeen(dice=tuple(Die(*die) for die in dice)))

    def answer(self, label):
        """Takes the answer to a question that does not hold up play."""
        action = next(
            each for each in self.scene.actions if str(each.asks) and str(each.label).startswith(label)
        )
        self.act(action.id, action.piece)

    @property
    def questions(self):
        return list(dict.fromkeys(str(action.asks) for action in self.scene.actions if str(action.asks)))

    @property
    def notices(self):
        return " ".join(str(notice.text) for notice in self.scene.notices)

    @property
    def warnings(self):
        return " ".join(str(n.text) for n in self.scene.notices if n.tone != "plain" and not n.secret)

    @property
    def alarms(self):
        return [str(event.text) for event in self.log if event.kind == "alarm"]

    @property
    def noises(self):
        return [noise.at for noise in self.game.states["stealth"].noises]

    @property
    def points(self):
        return {point.number: point.at for point in self.game.states["stealth"].points}


def deploying(*pieces, **more):
    return Raiders(scenario(*pieces, **more))


def raid(*pieces, **more):
    players = deploying(*pieces, **more)
    players.act("start")
    return players


def fight(*pieces, opening=3, **more):
    players = raid(*pieces, **more)
    players.act("alarm")
    players.act("open-turn")
    players.roll(opening)
    return players


def fractions(chances):
    return [Fraction(each.fraction) for each in chances]
