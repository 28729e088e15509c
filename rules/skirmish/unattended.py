"""A battle with nobody at the table."""

from tableumpire.board.inputs.errors import BadInput
from tableumpire.rules.engine.commands import Act
from tableumpire.rules.engine.objectives import objectives_of
from tableumpire.rules.engine.seat import Policy, Seat, random_command
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.skirmish.battle import automatic_sides, battle_of
from tableumpire.rules.skirmish.moving.placing import undeployed
from tableumpire.rules.skirmish.setup.forces import forces_of

# What is left by then may be unable to harm, reach or spot each other.
LAST_TURN = 30


def unattended(scenario: Scenario) -> tuple[Scenario, str]:
    forces, note = forces_of(scenario), ""
    if len(forces.sides) < 2:
        raise BadInput("A skirmish needs two sides that fight. Add the enemy's pieces.")
    options = {**scenario.options, "own_cup": False}
    if not objectives_of(scenario):
        last = forces.options.turn_limit or LAST_TURN
        options["turn_limit"] = last
        note = (
            f"There are no objectives, so a battle in which two sides are left after turn {last} is a draw."
        )
    return scenario.but(options=options), note


def _deploy(seat: Seat) -> None:
    if undeployed(seat.game):
        seat.act("line-up")
    seat.act("start")


def automatic(seat: Seat) -> None:
    """The app plays every side."""
    if not battle_of(seat.game).deploying:
        seat.act("play")
        return
    for side in forces_of(seat.game.scenario).sides:
        if side not in automatic_sides(seat.game):
            seat.act("automatic", target=side)
    _deploy(seat)


def at_random(seat: Seat) -> None:
    """For the sides that the scenario leaves to players. It never concedes, or changes the scenario."""
    if battle_of(seat.game).deploying:
        _deploy(seat)
    elif battle_of(seat.game).chit in automatic_sides(seat.game):
        seat.act("play")
    elif command := random_command(seat.game, seat.random):
        if isinstance(command, Act) and command.action.startswith("concede"):
            at_random(seat)
        else:
            seat.tell(command, seat.random.choice)


POLICIES: dict[str, Policy] = {"automatic": automatic, "random": at_random}
