"""Hand to hand."""

import math
from collections.abc import Sequence

import shapely

from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.paths import standing_room
from tableumpire.board.pieces import Stance, bearing
from tableumpire.board.ranges import Standing, in_contact, range_between
from tableumpire.board.terrain import BLOCKING
from tableumpire.board.wording import Text, Throw, say
from tableumpire.rules.engine.offers import Chance, Option, chance
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.skirmish.battle import is_automatic, roll_throw
from tableumpire.rules.skirmish.fighting.chances import Result, fight_odds, fight_result
from tableumpire.rules.skirmish.fighting.harm import lose_figures
from tableumpire.rules.skirmish.moving.placing import on_the_table
from tableumpire.rules.skirmish.seeing.field import Field, field_of
from tableumpire.rules.skirmish.setup.forces import forces_of

Captures = tuple[bool, bool]

# No base with its tab is in contact from further off than this.
_NEAR = 12.0
_STEP = 0.1


def opponents(at: Field, name: str) -> list[str]:
    """The enemies in contact with it that can fight, nearest first. Vehicles and flyers do not."""
    game = at.game
    if at.kits[name].fight is None:
        return []
    hostile = set(at.forces.sides) - {game.figure(name).side}
    gaps, own = at.tape.pairs.ranges[at.index(name)].tolist(), game.standing(name)
    near = sorted((gap, other) for gap, other in zip(gaps, at.names, strict=True) if gap < _NEAR)
    return [
        other
        for _, other in near
        if game.figure(other).side in hostile and at.kits[other].fight and _touch(own, game.standing(other))
    ]


def _touch(one: Standing, other: Standing) -> bool:
    level = abs(one.feet - other.feet) <= max(one.piece.height, other.piece.height)
    return level and in_contact(one, other)


def fight_all(ruling: Ruling, names: Sequence[str]) -> None:
    """One pair at a time. A figure that has fled fights no more."""
    fighters, fought = list(names), set[tuple[str, str]]()
    while True:
        at = field_of(ruling.game)
        pairs = [(name, other) for name in fighters if name in at.names for other in opponents(at, name)]
        if not (pairs := [pair for pair in pairs if pair not in fought]):
            return
        one, other = _first_pair(ruling, pairs)
        fought.add((one, other))
        if _fight(ruling, one, other) == "flees":
            fighters.remove(one)


def _first_pair(ruling: Ruling, pairs: list[tuple[str, str]]) -> tuple[str, str]:
    """The mover chooses, where one fight could forestall another."""
    linked = [pair for pair in pairs if not set(pair).isdisjoint(pairs[0])]
    if is_automatic(ruling.game, pairs[0][0]):
        return pairs[0]
    options = [
        Option(
            id=str(n),
            label=say("against", "{piece} against {piece}", one, other),
            odds=melee_odds(ruling.game, one, other),
        )
        for n, (one, other) in enumerate(linked)
    ]
    return linked[
        int(
            ruling.choose(
                say("first-pair", "Which pair fights first?"), options, why="They fight one pair at a time."
            )
        )
    ]


def _dice(game: Game, one: str, other: str) -> tuple[Throw, Throw]:
    kits = forces_of(game.scenario).kits
    own, theirs = kits[one].fight, kits[other].fight
    assert own and theirs
    return own, theirs


def melee_odds(game: Game, one: str, other: str, captures: Captures = (False, False)) -> tuple[Chance, ...]:
    odds = fight_odds(*_dice(game, one, other), captures, forces_of(game.scenario).options)
    return tuple(
        chance(label, odds[result]) for result, label in outcomes(one, other).items() if result in odds
    )


def outcomes(one: str, other: str) -> dict[Result, Text]:
    return {
        "kills": say("dies", "{piece} dies", other),
        "captures": say("captured", "{piece} is captured", other),
        "routs": say("flees", "{piece} flees", other),
        "tie": "A tie",
        "flees": say("flees", "{piece} flees", one),
        "captured": say("captured", "{piece} is captured", one),
        "dies": say("dies", "{piece} dies", one),
    }


def _declare(ruling: Ruling, one: str, other: str) -> Captures:
    game = ruling.game
    choices: dict[str, tuple[Captures, Text]] = {
        "nobody": ((False, False), "No capture"),
        "attacker": ((True, False), say("tries-to-capture", "{piece} tries to capture", one)),
        "defender": ((False, True), say("tries-to-capture", "{piece} tries to capture", other)),
        "both": ((True, True), "Both try to capture"),
    }
    automatic = is_automatic(game, one), is_automatic(game, other)
    options = [
        Option(id=key, label=label, odds=melee_odds(game, one, other, captures))
        for key, (captures, label) in choices.items()
        if not any(tries and app for tries, app in zip(captures, automatic, strict=True))
    ]
    text = say(
        "declare-capture", "{piece} fights {piece} hand to hand. Does anyone declare a capture?", one, other
    )
    why = "A loser flees, or is captured if the winner declared it before the roll."
    return choices[ruling.choose(text, options, piece=one, why=why)][0]


def _roll_fight(
    ruling: Ruling, throws: dict[str, Throw], again: str, odds: Sequence[Chance]
) -> tuple[int, ...]:
    """As one roll, unless the app rolls for one of them."""
    (one, own), (other, theirs) = throws.items()
    why = "Tap the dice as they fall. The higher score wins, and twice the loser's kills."
    if not (ruling.game.app_rolls_for or any(is_automatic(ruling.game, name) for name in throws)):
        form = "{text}Roll {text} for {piece}, then {text} for {piece}."
        text = say("roll-fight", form, again, str(own), one, str(theirs), other)
        return ruling.roll(text, own.dice + theirs.dice, piece=one, why=why, odds=odds)
    rolled: tuple[int, ...] = ()
    for name, throw in throws.items():
        text = say("roll-own-fight", "{text}Roll {text} for {piece}.", again, str(throw), name)
        by_app = is_automatic(ruling.game, name)
        rolled += ruling.roll(text, throw.dice, piece=name, why=why, odds=odds, by_app=by_app)
    return rolled


def _fight(ruling: Ruling, one: str, other: str) -> Result:
    for name in (one, other):
        ruling.reveal(name, say("in-a-fight", "{piece} is in a fight. Put the miniature here.", name))
    options, (own, theirs) = forces_of(ruling.game.scenario).options, _dice(ruling.game, one, other)
    captures, again = _declare(ruling, one, other), ""
    while True:
        odds = melee_odds(ruling.game, one, other, captures)
        rolled = _roll_fight(ruling, {one: own, other: theirs}, again, odds)
        scores = [own.total(rolled[: own.count]), theirs.total(rolled[own.count :])]
        mine, yours = (max(score, options.lowest_score) for score in scores)
        result = fight_result(mine, yours, captures, options)
        ruling.log(
            "fight",
            say(
                "fight-scores",
                "Hand to hand: {piece} scores {count}, and {piece} scores {count}.",
                one,
                mine,
                other,
                yours,
            ),
            one,
        )
        if result != "tie" or options.ties == "stand" or not rolled:
            break
        again = "A tie. "
    winner, loser = (one, other) if mine > yours else (other, one)
    if result in ("kills", "dies"):
        lose_figures(ruling, loser, 1, "casualty", say("killed-by", "is killed by {piece}", winner))
    elif result in ("captures", "captured"):
        lose_figures(ruling, loser, 1, "captured", say("captured-by", "is captured by {piece}", winner))
    elif result != "tie":
        _flee(ruling, loser, winner)
    return result


def _flee(ruling: Ruling, loser: str, winner: str) -> None:
    kit = forces_of(ruling.game.scenario).kits[loser]
    throw = kit.fast or kit.move
    why = say("why-flee", "The loser makes a free fast move directly away from {piece}.", winner)
    distance = roll_throw(
        ruling,
        say("roll-flight", "Roll {text} for how far {piece} flees.", str(throw), loser),
        throw,
        loser,
        why=why,
    )
    start, to = ruling.game.place(loser), _flight(ruling.game, loser, winner, distance)
    text, path = (
        say("flees-from", "{piece} flees {length} from {piece}.", loser, start.gap(to), winner),
        (start.point, to.point),
    )
    ruling.change_status(loser, drop=["prone", "overwatch"])
    ruling.send(loser, to, text, path)
    ruling.log("move", text, loser, path=path, tone="warning")


def _flight(game: Game, loser: str, winner: str, distance: float) -> Stance:
    """He stops at the table's edge or anything impassable, and short of a piece that he would land on."""
    start, figure = game.place(loser), game.figure(loser)
    away = bearing(game.place(winner).point, start.point)
    dx, dy = _STEP * math.cos(math.radians(away)), _STEP * math.sin(math.radians(away))
    # A hair narrower than his base, so that he may run along a wall that he is touching.
    room = standing_room(game.board, figure.radius * 0.8, BLOCKING)
    table, spots = game.scenario.table, [start.point]
    # His whole base stays on the table, unless it began over the edge.
    inset = min(figure.radius, start.x, start.y, table.width - start.x, table.depth - start.y) - ROUNDING
    for step in range(1, round(distance / _STEP) + 1):
        spot = start.x + step * dx, start.y + step * dy
        blocked = not shapely.intersects_xy(room, *spot) and game.board.ground_height(*spot) >= start.z
        on_a_roof = start.z > 0 and game.board.ground_height(*spot) == start.z
        if (blocked and not on_a_roof) or on_the_table(table, spot, inset) != spot:
            break
        spots.append(spot)
    others = [game.standing(name) for name in game.on_table() if name != loser]
    stances = (game.stance_at(loser, spot, away) for spot in reversed(spots))
    return next((s for s in stances if all(range_between(Standing(figure, s), o) for o in others)), start)
