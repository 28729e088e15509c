"""A game with nobody at the table, and the policy that any ruleset can be played by."""

from collections.abc import Callable, Sequence
from random import Random

from tableumpire.rules.engine.commands import Act, Answer, Begin, Command, Drag
from tableumpire.rules.engine.judge import judge, legal_actions
from tableumpire.rules.engine.offers import Option, Prompt, Spot
from tableumpire.rules.engine.ruleset import rules_of
from tableumpire.rules.engine.state import Event, Game, new_game
from tableumpire.rules.scenarios.scenario import Scenario

Choose = Callable[[Sequence[Option]], Option]


def _first(options: Sequence[Option]) -> Option:
    return options[0]


class Seat:
    """Where a policy sits. Dice are rolled and errands are run at once, so no question is ever left open."""

    def __init__(self, scenario: Scenario, seed: int | str) -> None:
        self.game = new_game(scenario)
        self.log: list[Event] = []
        self.alarm: tuple[int, Spot | None] | None = None  # its turn and place
        self.random, self._dice = Random(f"policy {seed}"), Random(f"dice {seed}")
        self.tell(Begin())

    def tell(self, command: Command, choose: Choose = _first) -> None:
        """`choose` answers any question that has options."""

        def answer(prompt: Prompt) -> Answer:
            if prompt.options:
                return Answer(option=choose(prompt.options).id)
            return Answer(dice=tuple(self._dice.randint(1, faces) for faces in prompt.dice))

        game, events = judge(self.game, command, answer)
        self.game = game.but(errands=()) if game.errands else game
        self.log += events
        if alarm := next((event for event in events if event.kind == "alarm"), None):
            self.alarm = self.alarm or (alarm.turn, _place_of(game, alarm))

    def act(
        self, action: str, piece: str | None = None, *, target: str | None = None, point: Spot | None = None
    ) -> None:
        self.tell(Act(action=action, piece=piece, target=target, point=point))


def _place_of(game: Game, event: Event) -> Spot | None:
    stance = game.pieces[event.piece].at if event.piece else None
    at = event.path[-1] if event.path else stance.point if stance else None
    return (round(at[0], 2), round(at[1], 2)) if at else None


# Gives at least one command. It is called again and again until the game is over.
Policy = Callable[[Seat], None]


def random_command(game: Game, random: Random) -> Command | None:
    """Something that the page would let a player do. None if the rules leave no way on."""
    if game.question:
        options = game.question.prompt.options
        return Answer(option=random.choice(options).id) if options else Answer()
    actions, table = legal_actions(game), game.scenario.table

    def near(name: str | None, reach: float) -> Spot:
        place = game.pieces[name].place if name else None
        if place is None:
            return random.uniform(0, table.width), random.uniform(0, table.depth)
        x, y = (each + random.uniform(-reach, reach) for each in place.point)
        return min(max(x, 0), table.width), min(max(y, 0), table.depth)

    waiting = [name for name, state in game.pieces.items() if not state.at and not state.out]
    may_act = rules_of(game).active(game)
    movers = waiting or [name for name in game.on_table() if name in may_act]
    if movers and (not actions or random.random() < 0.35):
        name = random.choice(movers)
        return Drag(piece=name, to=near(name, 5), facing=random.uniform(0, 360))
    if not actions:
        return None
    action = random.choices(actions, [0.05 if each.minor else 1 + 2 * each.primary for each in actions])[0]
    return Act(
        action=action.id,
        piece=action.piece,
        target=random.choice(action.targets).id if action.needs == "target" else None,
        point=near(action.piece, action.reach or 8) if action.needs == "point" else None,
    )


def at_random(seat: Seat) -> None:
    if command := random_command(seat.game, seat.random):
        seat.tell(command, seat.random.choice)
