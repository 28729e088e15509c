"""A whole ruleset. Sides take turns, and a figure near the table's middle rolls to score its worth."""

import math
from fractions import Fraction

from tableumpire.board.inputs.complaints import checked
from tableumpire.board.inputs.fields import Inches, Typed, Whole
from tableumpire.board.wording import say
from tableumpire.rules.engine.catalogue import Catalogue, PieceField, Switch
from tableumpire.rules.engine.offers import Action, Mark, Notice, Scene, chance
from tableumpire.rules.engine.ruleset import Offer, Ruleset
from tableumpire.rules.engine.state import State


class Keys(Typed):
    worth: Whole = 1


class Options(Typed):
    reach: Inches = 5
    goal: Whole = 3


class Score(State):
    ruleset = "hill"

    points: dict[str, int]


class KingOfTheHill(Ruleset):
    title = "King of the hill"
    about = "Hold the middle of the table."
    state = Score
    piece_keys = (Keys,)

    def check(self, scenario):
        options_of(scenario)

    def catalogue(self, scenario):
        return Catalogue(
            fields=(PieceField(key="worth", label="Worth", kind="count", default=1),),
            switches=(Switch(key="reach", label="The hill's radius", default=5, length=True),),
        )

    def begin(self, ruling):
        ruling.keep(Score(points={}))
        ruling.change(turn=1)

    def active(self, game):
        return game.on_table(side_to_play(game))

    def handling(self, game, name):
        return "move" if name in self.active(game) else "nudge"

    def offers(self, game):
        yield Offer(Action(id="end", label="End the turn", primary=True), end_turn)
        for name in self.active(game):
            if math.dist(game.place(name).point, middle(game)) <= options_of(game.scenario).reach:
                yield Offer(Action(id="claim", label="Claim the hill", piece=name), claim, name)

    def carry_on(self, ruling):
        for side, points in ruling.game.state(Score).points.items():
            if points >= options_of(ruling.game.scenario).goal and not ruling.game.outcome:
                ruling.finish(side, say("held", "{Text} holds the hill.", side))

    def scene(self, game):
        reach = options_of(game.scenario).reach
        return Scene(
            phase=say("to-play", "{Text} to play", side_to_play(game)),
            headline=say("aim", "Get within {length} of the middle.", reach),
            marks=(Mark(kind="ring", points=(middle(game),), radius=reach),),
            notices=tuple(
                Notice(text=say("score", "{Text} has {count:point}.", side, points), tone="plain")
                for side, points in game.state(Score).points.items()
            ),
        )


def options_of(scenario):
    return checked(Options, scenario.options, ("options",))


def middle(game):
    return game.scenario.table.width / 2, game.scenario.table.depth / 2


def side_to_play(game):
    return game.scenario.sides[(game.turn - 1) % len(game.scenario.sides)]


def claim(ruling, name):
    odds = [chance("It scores", Fraction(1, 2))]
    (die,) = ruling.roll(say("claim", "Roll for {piece}: 4 or more scores.", name), piece=name, odds=odds)
    if die >= 4:
        figure, points = ruling.game.figure(name), ruling.game.state(Score).points
        worth = figure.keyed(Keys).worth
        ruling.keep(Score(points={**points, figure.side: points.get(figure.side, 0) + worth}))
        ruling.log("score", say("scored", "{piece} scores {count}.", name, worth), name)
    end_turn(ruling)


def end_turn(ruling):
    for name in ruling.game.on_table():
        ruling.confirm_move(name)
    ruling.change(turn=ruling.game.turn + 1)
