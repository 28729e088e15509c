"""The ways that raiders can be played."""

from tableumpire.rules.engine.judge import legal_actions
from tableumpire.rules.engine.seat import Policy, Seat, at_random
from tableumpire.rules.stealth.automatic.creeping import creep
from tableumpire.rules.stealth.automatic.fighting import fight, recover, shoot
from tableumpire.rules.stealth.automatic.goals import GIVE_UP
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.setup.keys import INFILTRATORS


def _deploy(seat: Seat) -> None:
    offered = {action.id: action for action in legal_actions(seat.game)}
    seat.act("set-out" if "set-out" in offered else next(id for id, each in offered.items() if each.primary))


def careful(seat: Seat) -> None:
    raid = raid_of(seat.game)
    if raid.phase == "deployment":
        _deploy(seat)
    elif raid.phase == "stealth":
        creep(seat)
    elif raid.phase == "skirmish":
        at_random(seat)
    elif raid.opening is None:
        seat.act("open-turn")
    else:
        fight(seat)


def loud(seat: Seat) -> None:
    """The careful raiders with no stealth: the alarm is up from the start."""
    if raid_of(seat.game).phase == "stealth":
        seat.act("alarm")
    else:
        careful(seat)


def stand_and_shoot(seat: Seat) -> None:
    """They raise the alarm and shoot whoever shows, until the raid is called off."""
    if raid_of(seat.game).opening is None or seat.game.turn > GIVE_UP:
        loud(seat)
        return
    for name in seat.game.on_table(INFILTRATORS):
        shoot(seat, name)
    for name in () if seat.game.outcome else seat.game.on_table(INFILTRATORS):
        recover(seat, name)
    if not seat.game.outcome:
        seat.act("end-turn")


POLICIES: dict[str, Policy] = {"careful": careful, "loud": loud, "stand-and-shoot": stand_and_shoot}
