"""Defenders who may be nothing.

A contact is an ordinary defender, with his own miniature, until he is settled. Whatever reads the truth
settles him as it does, so nothing on show can depend on it.
"""

from collections.abc import Sequence

from tableumpire.board.wording import say
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.stealth.mission.keys import roles_of
from tableumpire.rules.stealth.pressure.luck import change_pressure, luck, pressure_of
from tableumpire.rules.stealth.setup.keys import DEFENDERS, unit_of
from tableumpire.rules.stealth.setup.options import options_of

NOTHING = "nothing"


def is_expendable(game: Game, name: str) -> bool:
    """One of the rank and file, whose miniature may stand for a shadow or for a fresh guard."""
    return unit_of(game.figure(name)) == "troops" and roles_of(game.scenario).get(name) != "officer"


def deal(ruling: Ruling) -> None:
    """Each has his own chance, so settling one says little of the rest. At least half are guards."""
    game, options = ruling.game, options_of(ruling.game.scenario)
    if not options.contacts:
        return
    names = [n for n in game.on_table(DEFENDERS) if is_expendable(game, n) and not game.pieces[n].secret]
    random = luck(ruling, "contacts")
    decoys = [name for name in random.sample(names, len(names)) if random.random() < options.decoys]
    change_pressure(ruling, contacts=tuple(names), decoys=tuple(decoys[: len(names) // 2]))


def contacts_of(game: Game) -> list[str]:
    return [name for name in pressure_of(game).contacts if name in game.pieces and game.pieces[name].place]


def is_a_guard(ruling: Ruling, name: str) -> bool:
    """Whether there is anybody there. A contact is settled by the asking."""
    pressure = pressure_of(ruling.game)
    if name in pressure.contacts:
        change_pressure(ruling, contacts=tuple(each for each in pressure.contacts if each != name))
        if name in pressure.decoys:
            ruling.remove(name, NOTHING, say("only-a-shadow", "{piece} was only a shadow.", name))
        else:
            ruling.log("contact", say("is-a-guard", "{piece} is a real guard.", name), name, tone="warning")
    return ruling.game.pieces[name].place is not None


def make_out(ruling: Ruling, lookouts: Sequence[str]) -> None:
    game, reach = ruling.game, options_of(ruling.game.scenario).contact_range
    for name in contacts_of(game):
        tape = tape_of(game)
        if any(tape.range(n, name) <= reach and tape.sight(n, name).verdict != "blocked" for n in lookouts):
            is_a_guard(ruling, name)


def settle_all(ruling: Ruling) -> None:
    """At the alarm, when only the shadows are news."""
    for name in contacts_of(ruling.game):
        if name in pressure_of(ruling.game).decoys:
            is_a_guard(ruling, name)
    change_pressure(ruling, contacts=())
