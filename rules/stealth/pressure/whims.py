"""Patrollers who pause, turn round or change route. A whim comes as they set off, so no forecast shows it."""

from random import Random

from tableumpire.board.wording import Message, say
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.pressure.luck import luck
from tableumpire.rules.stealth.raid import change_raid, points_of, raid_of
from tableumpire.rules.stealth.sentries.patrols import SentryMove, next_moves
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.state import Patrol

# Those that the route die gives.
_USUAL_ROUTES = ((1, 2, 3), (1, 3, 2), (1, 2), (1, 3))


def indulge(ruling: Ruling) -> None:
    options = options_of(ruling.game.scenario)
    if not options.restless:
        return
    for name in _patrollers(ruling.game):
        random, whims = luck(ruling, f"whim {name}"), options.whims
        chance, patrol = random.random(), raid_of(ruling.game).patrols[name]
        if chance >= whims.pause + whims.turn + whims.reroute or _heeds_a_noise(ruling.game, name):
            continue
        if chance < whims.pause:
            _take(ruling, name, patrol.but(halted=True), say("whim-pause", "{piece} stops to listen.", name))
        elif chance < whims.pause + whims.turn:
            _take(ruling, name, _reversed(patrol), say("whim-turn", "{piece} turns round.", name))
        else:
            other = _rerouted(ruling.game, patrol, random)
            _take(ruling, name, other, say("whim-route", "{piece} takes another route.", name), secret=True)


def reroute_all(ruling: Ruling) -> None:
    for name in _patrollers(ruling.game):
        patrol = raid_of(ruling.game).patrols[name]
        _order(ruling, name, _rerouted(ruling.game, patrol, luck(ruling, f"relief {name}")))


def _patrollers(game: Game) -> list[str]:
    return [name for name in game.on_table() if name in raid_of(game).patrols]


def _move_of(game: Game, name: str) -> SentryMove:
    return next(move for move in next_moves(game) if move.name == name)


def _heeds_a_noise(game: Game, name: str) -> bool:
    """He has no whims then, so a distraction can be relied on."""
    move = _move_of(game, name)
    return bool(move.reached or (move.patrol and move.patrol.noise))


def _order(ruling: Ruling, name: str, patrol: Patrol) -> None:
    change_raid(ruling, patrols={**raid_of(ruling.game).patrols, name: patrol})


def _take(ruling: Ruling, name: str, patrol: Patrol, news: Message, *, secret: bool = False) -> None:
    """One that nobody could notice, such as turning round at the end of a beat, is no news."""
    before = _move_of(ruling.game, name).path
    _order(ruling, name, patrol)
    if _move_of(ruling.game, name).path != before:
        ruling.log("whim", news, name, tone="warning", secret=secret)


def _reversed(patrol: Patrol) -> Patrol:
    """Making for the point that he last left."""
    return patrol.but(route=patrol.route[::-1], leg=-patrol.leg % len(patrol.route))


def _rerouted(game: Game, patrol: Patrol, random: Random) -> Patrol:
    """A comrade's route or a usual one. With no other to take, he turns round."""
    known = dict.fromkeys([*(each.route for each in raid_of(game).patrols.values()), *_USUAL_ROUTES])
    routes = [each for each in known if set(patrol.route) != set(each) <= points_of(game).keys()]
    if not routes:
        return _reversed(patrol)
    route = random.choice(routes)
    return patrol.but(route=route, leg=random.randrange(len(route)))
