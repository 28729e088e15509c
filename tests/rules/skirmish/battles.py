"""Small battles for tests. The players draw their own chits, so a test says whose go it is."""

from fractions import Fraction

from tableumpire.rules.engine.commands import Overrule
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.last_word import PREFIX
from tests.rules.playing import Players

HULL = {"base_mm": [50.8, 101.6], "height_mm": 40}


def piece(name, side, x, y, **keys):
    """Bases are an inch across, so ranges are easy to read."""
    return {"name": name, "side": side, "at": [x, y], "base_mm": 25.4, **keys}


def red(name, x, y, **keys):
    return piece(name, "red", x, y, **keys)


def black(name, x, y, **keys):
    return piece(name, "black", x, y, **keys)


def box(name, kind, x0, y0, x1, y1, **keys):
    return {"name": name, "kind": kind, "outline": [[x0, y0], [x1, y0], [x1, y1], [x0, y1]], **keys}


def scenario(*pieces, terrain=(), tables=None, **options):
    return {
        "ruleset": "sf-skirmish",
        "table": {"width": 48, "depth": 48},
        "options": {"own_cup": True, "events": False, **options},
        "terrain": list(terrain),
        "pieces": list(pieces),
        **(tables or {}),
    }


class Battle(Players):
    def __init__(self, *pieces, start=True, **more):
        super().__init__(scenario(*pieces, **more))
        if start:
            self.act("start")

    @property
    def offered(self):
        return {action.id: action for action in self.scene.actions if not action.id.startswith(PREFIX)}

    @property
    def notices(self):
        return " ".join(str(notice.text) for notice in self.scene.notices)

    @property
    def told(self):
        return " ".join(str(event.text) for event in self.log)

    @property
    def targets(self):
        shoot = self.offered.get("shoot")
        return {str(option.label): option for option in shoot.targets} if shoot else {}

    def out(self, name):
        return self.game.pieces[name].out

    def badges(self, name):
        return tuple(map(str, self.scene.pieces[name].badges))

    def verdict(self, observer, target):
        return ruleset_named("sf-skirmish").verdict(self.game, observer, target)

    def overrule(self, observer, target, **word):
        self.tell(Overrule(observer=observer, target=target, **word))

    def activate(self, name):
        chit = f"chit:{self.game.figure(name).side}"
        if chit in self.offered:
            self.act(chit)
        if "activate" in self.offered and any(
            a.piece == name and a.id == "activate" for a in self.scene.actions
        ):
            self.act("activate", name)
        else:
            self.act(next(key for key in self.offered if key.startswith("activate:")))

    def order(self, name, order, *dice, **more):
        self.activate(name)
        self.act(f"order:{order}", **more)
        if dice:
            self.roll(*dice)

    def shoot(self, target, *rolls):
        self.act("shoot", target=self.targets[target].id)
        for dice in rolls:
            self.roll(*dice)

    def move(self, name, x, y):
        self.drag(name, x, y)
        self.act("confirm")

    def rest(self, *names):
        for name in names:
            self.activate(name)
            self.act("end")

    def event(self, name, rolled):
        self.act("chit:")
        self.activate(name)
        self.roll(rolled)


def fractions(odds):
    return {str(each.label): Fraction(each.fraction) for each in odds}
