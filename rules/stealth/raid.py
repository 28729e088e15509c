"""Reading and changing a game's raid."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tableumpire.board.inputs.fields import Point
from tableumpire.board.pieces import Stance
from tableumpire.rules.engine.commands import Act
from tableumpire.rules.engine.moves import in_place, whereabouts
from tableumpire.rules.engine.offers import Action
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Figure, Scenario
from tableumpire.rules.stealth.state import Activation, Deed, Noise, Patrol, PatrolPoint, Raid

_UNTOUCHED = Activation()


class Offer(NamedTuple):
    """A button, and what it does."""

    action: Action
    take: Callable[[Ruling, Act], object]


def offer(action: Action, deed: Callable[..., object], *given: object) -> Offer:
    """Calls `deed(ruling, *given)`, with the target or the point last if the action needs one."""

    def take(ruling: Ruling, act: Act) -> None:
        tapped = [act.target if action.needs == "target" else act.point] if action.needs else []
        deed(ruling, *given, *tapped)

    return Offer(action, take)


def written_patrol(figure: Figure) -> Patrol:
    return Patrol(route=figure.route, leg=figure.route.index(figure.next) if figure.next else 0)


def first_raid(scenario: Scenario) -> Raid:
    return Raid(
        points=tuple(PatrolPoint(number=point.number, at=point.at) for point in scenario.patrol_points),
        patrols={f.name: written_patrol(f) for f in scenario.pieces if f.patrols and f.route},
        noises=tuple(Noise(number=n, at=noise.at) for n, noise in enumerate(scenario.noises, 1)),
    )


def raid_of(game: Game) -> Raid:
    """Before the game begins, the one that the scenario describes."""
    return game.raid or first_raid(game.scenario)


def change_raid(ruling: Ruling, **fields: Any) -> None:
    ruling.change(raid=raid_of(ruling.game).but(**fields))


def points_of(game: Game) -> dict[int, Point]:
    return {point.number: point.at for point in raid_of(game).points}


def activation_of(game: Game, name: str) -> Activation:
    return game.raid.activations.get(name, _UNTOUCHED) if game.raid else _UNTOUCHED


def change_activation(ruling: Ruling, name: str, **fields: Any) -> None:
    changed = activation_of(ruling.game, name).but(**fields)
    change_raid(ruling, activations={**raid_of(ruling.game).activations, name: changed})


def note_deed(ruling: Ruling, name: str, deed: Deed, maneuvers: int = 0) -> None:
    so_far = activation_of(ruling.game, name)
    change_activation(ruling, name, deeds=(*so_far.deeds, deed), spent=so_far.spent + maneuvers)


def maneuvers_of(game: Game, name: str) -> int:
    written = game.figure(name).maneuvers
    return game.raid.maneuvers.get(name, written) if game.raid else written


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
    ruling.log("phase", f"Turn {ruling.game.turn}.")


def guide(ruling: Ruling, name: str, to: Stance, why: str, path: Sequence[Point] = ()) -> None:
    """Gives a piece its ruled place, and asks for a hand only if the miniature is not there already."""
    here = whereabouts(ruling.game, name)
    ruling.send(name, to, why, path)
    if here and in_place(here, to):
        ruling.drop_errand(name)
