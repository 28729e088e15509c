"""Passengers."""

import math
from collections.abc import Sequence

from tableumpire.board.ranges import within
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.moves import GRACE, whereabouts
from tableumpire.rules.engine.offers import Option
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Errand, Game
from tableumpire.rules.skirmish.battle import EMBARKED, battle_of, change_battle, survives
from tableumpire.rules.skirmish.moving.placing import reach_of, room_near
from tableumpire.rules.skirmish.seeing.field import Field


def passengers(game: Game, vehicle: str) -> list[str]:
    return [name for name, carrier in battle_of(game).aboard.items() if carrier == vehicle]


def transports(at: Field, team: Sequence[str], *, anywhere: bool = False) -> list[Option]:
    """The side's vehicles that have room for the whole team, and are near enough to one of it."""
    game = at.game
    if not team or at.kits[team[0]].kind not in ("figure", "bot") or at.kits[team[0]].carries:
        return []
    found = []
    for vehicle in game.on_table(game.figure(team[0]).side):
        if not at.kits[vehicle].carries:
            continue
        room = at.kits[vehicle].carries - sum(game.pieces[n].figures for n in passengers(game, vehicle))
        near = anywhere or any(
            within(at.tape.range(name, vehicle), at.options.boarding + GRACE) for name in team
        )
        if near and room >= sum(game.pieces[name].figures for name in team):
            found.append(Option(id=vehicle, label=vehicle, why=say("seats-free", "{count:seat} free", room)))
    return found


def embark(ruling: Ruling, team: Sequence[str], vehicle: str) -> None:
    for name in team:
        start = whereabouts(ruling.game, name)
        ruling.drop_errand(name)
        if start:
            ruling.set_errand(
                Errand(
                    piece=name,
                    start=start,
                    to=None,
                    why=say("is-aboard", "{piece} is aboard {piece}.", name, vehicle),
                )
            )
        ruling.change_piece(name, move=None, nudged_from=None, out=EMBARKED)
        ruling.change_status(name, drop=["prone"])
    change_battle(ruling, aboard=battle_of(ruling.game).aboard | dict.fromkeys(team, vehicle))
    ruling.log("embark", say("boarded", "{pieces} boarded {piece}.", tuple(team), vehicle), vehicle)


def disembark(ruling: Ruling, team: Sequence[str], verb: str = "got out of") -> None:
    """They stand at the vehicle's rear, or where it last was."""
    aboard = battle_of(ruling.game).aboard
    for name in team:
        vehicle = aboard[name]
        place = ruling.game.pieces[vehicle].place or ruling.game.pieces[vehicle].at
        assert place
        back, ahead = reach_of(ruling.game, vehicle) + 1, math.radians(place.facing)
        door = place.x - back * math.cos(ahead), place.y - back * math.sin(ahead)
        ruling.send(
            name,
            room_near(ruling.game, name, door, place.facing),
            say("gets-out", "{piece} {text} {piece}.", name, verb, vehicle),
        )
    if team:
        change_battle(ruling, aboard={name: each for name, each in aboard.items() if name not in team})
        ruling.log(
            "disembark",
            say("disembarked", "{pieces} {text} {piece}.", tuple(team), verb, aboard[team[0]]),
            team[0],
        )


def lose_passengers(ruling: Ruling, vehicle: str, out: str, why: Text) -> None:
    lost = passengers(ruling.game, vehicle)
    for name in lost:
        ruling.change_piece(name, out=out)
    if lost:
        aboard = battle_of(ruling.game).aboard
        change_battle(ruling, aboard={name: each for name, each in aboard.items() if name not in lost})
        ruling.log(
            "removed", say("passengers-lost", "{pieces} {text}.", tuple(lost), why), lost[0], tone="warning"
        )


def mend_passenger_lists(ruling: Ruling) -> None:
    """After the players have removed, returned or struck off pieces by their own word."""
    game, was = ruling.game, battle_of(ruling.game).aboard
    aboard = {name: each for name, each in was.items() if name in game.pieces}
    aboard = {name: each for name, each in aboard.items() if game.pieces[name].out == EMBARKED}
    for name in [name for name, vehicle in aboard.items() if vehicle not in game.pieces]:
        ruling.change_piece(name, at=None, out=None)
        del aboard[name]
    if aboard != was:
        change_battle(ruling, aboard=aboard)
    for vehicle in dict.fromkeys(aboard.values()):
        if not survives(game, vehicle):
            disembark(ruling, passengers(ruling.game, vehicle), "bailed out of")
