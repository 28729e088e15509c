"""Reading and changing a game's raid."""

from collections.abc import Sequence
from typing import Any

from tableumpire.board.inputs.fields import Point
from tableumpire.board.pieces import Stance
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.moves import in_place, whereabouts
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import TURN_BEGINS, Game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.setup.keys import Markers, StealthKeys, keys_of
from tableumpire.rules.stealth.state import Activation, Deed, Noise, Patrol, PatrolPoint, Raid

_UNTOUCHED = Activation()


def _written_patrol(keys: StealthKeys) -> Patrol:
    return Patrol(route=keys.route, leg=keys.route.index(keys.next) if keys.next else 0)


@by_identity
def first_raid(scenario: Scenario) -> Raid:
    markers = scenario.keyed(Markers)
    return Raid(
        points=tuple(PatrolPoint(number=point.number, at=point.at) for point in markers.patrol_points),
        patrols={f.name: _written_patrol(keys) for f in scenario.pieces if (keys := keys_of(f)).route},
        noises=tuple(Noise(number=n, at=noise.at) for n, noise in enumerate(markers.noises, 1)),
    )


def raid_of(game: Game) -> Raid:
    """Before the game begins, the one that the scenario describes."""
    return game.state(Raid) or first_raid(game.scenario)


def change_raid(ruling: Ruling, **fields: Any) -> None:
    ruling.keep(raid_of(ruling.game).but(**fields))


def points_of(game: Game) -> dict[int, Point]:
    return {point.number: point.at for point in raid_of(game).points}


def activation_of(game: Game, name: str) -> Activation:
    return raid_of(game).activations.get(name, _UNTOUCHED)


def change_activation(ruling: Ruling, name: str, **fields: Any) -> None:
    changed = activation_of(ruling.game, name).but(**fields)
    change_raid(ruling, activations={**raid_of(ruling.game).activations, name: changed})


def note_deed(ruling: Ruling, name: str, deed: Deed, maneuvers: int = 0) -> None:
    so_far = activation_of(ruling.game, name)
    change_activation(ruling, name, deeds=(*so_far.deeds, deed), spent=so_far.spent + maneuvers)


def maneuvers_of(game: Game, name: str) -> int:
    return raid_of(game).maneuvers.get(name, keys_of(game.figure(name)).maneuvers)


def maneuvers_left(game: Game, name: str) -> int:
    return max(0, maneuvers_of(game, name) - activation_of(game, name).spent)


def make_noise(ruling: Ruling, at: Point, lures: str | None = None) -> None:
    noises = raid_of(ruling.game).noises
    number = max((noise.number for noise in noises), default=0) + 1
    change_raid(ruling, noises=(*noises, Noise(number=number, at=at, lures=lures)))


def next_turn(ruling: Ruling) -> None:
    ruling.change(turn=ruling.game.turn + 1)
    change_raid(ruling, activations={}, opening=None)
    for name, state in ruling.game.pieces.items():
        if state.status:
            # A sneak lasts until his next maneuver.
            ruling.change_status(name, drop=["moved", "fired", "bouncing"])
    ruling.log("phase", say(TURN_BEGINS, "Turn {count}.", ruling.game.turn))


def guide(ruling: Ruling, name: str, to: Stance, why: Text, path: Sequence[Point] = ()) -> None:
    """Gives a piece its ruled place, and asks for a hand only if the miniature is not there already."""
    here = whereabouts(ruling.game, name)
    ruling.send(name, to, why, path)
    if here and in_place(here, to):
        ruling.drop_errand(name)
