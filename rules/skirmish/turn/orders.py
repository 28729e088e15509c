"""What an activated unit may choose to do, and the start of doing it."""

from collections.abc import Iterator
from itertools import islice

from tableumpire.board.wording import Text, Throw, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.offers import Action, Chance, chance
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.skirmish.battle import (
    able,
    acting,
    activation_of,
    battle_of,
    change_activation,
    roll_throw,
    unit_of,
)
from tableumpire.rules.skirmish.fighting import melee
from tableumpire.rules.skirmish.fighting.chances import gains_by_standing, reaches
from tableumpire.rules.skirmish.fighting.machines import damage_of
from tableumpire.rules.skirmish.fighting.shooting import targets
from tableumpire.rules.skirmish.moving import overwatch
from tableumpire.rules.skirmish.moving.movement import movers, obstacles_touched
from tableumpire.rules.skirmish.moving.transport import disembark, transports
from tableumpire.rules.skirmish.seeing.field import Field, field_of
from tableumpire.rules.skirmish.seeing.spotting import look_about
from tableumpire.rules.skirmish.setup.forces import Unit, forces_of
from tableumpire.rules.skirmish.state import Order
from tableumpire.rules.skirmish.turn.activation import finish, firers, firing_under

_VERBS: dict[Order, str] = {
    "advance": "moves",
    "fast": "moves fast",
    "bounce": "bounces",
    "low": "moves fast and low",
    "stand": "stands and shoots",
    "prone": "goes prone",
    "cross": "crosses an obstacle",
    "pop-up": "pops up",
}
_MOST_TARGETS = 3


def throw_for(game: Game, order: Order) -> Throw | None:
    """The slowest of the acting pieces sets the pace. None when the unit has no such move."""
    kits, team = forces_of(game.scenario).kits, acting(game)
    damage = damage_of(game, team[0])
    if (
        "no-move" in activation_of(game).hindrances
        or damage.immobile
        or (damage.slowed and order != "advance")
    ):
        return None
    throws = [kits[name].move if order == "advance" else kits[name].fast for name in team]
    slowest = min(throws, key=lambda throw: throw.mean if throw else 0)
    return slowest if slowest and slowest.most else None


def _odds(throw: Throw) -> tuple[Chance, ...]:
    distances = (
        {throw.total([1] * throw.count) + 1, round(throw.mean + 0.1), throw.most} if throw.count else ()
    )
    return tuple(chance(say("at-least", "{length}+", far), reaches(throw, far)) for far in sorted(distances))


def _shots(at: Field, order: Order) -> tuple[Chance, ...]:
    """What it could do from here to the nearest few targets."""
    found = islice(targets(at, firers(at.game, order), firing_under(at.game, order)), _MOST_TARGETS)
    return tuple(chance(say("harms", "Harms {team}", unit), volley.harm) for unit, volley in found)


def _order(order: Order, label: Text, why: Text) -> Offer:
    return Offer(Action(id=f"order:{order}", label=label, why=why), give, order)


@by_identity
def orders(at: Field) -> list[Offer]:
    """The most likely choice comes first."""
    game, team = at.game, acting(at.game)
    if not team:
        why = "Getting out is the team's move, so it may still shoot (a house rule)."
        return [] if "no-move" in activation_of(game).hindrances else [_order("dismount", "Get out", why)]
    moving, still = list(_moving_orders(at, team)), list(_still_orders(at, team))
    if movers(game):
        return moving + still
    # An order with no target stays on offer, as the players may overrule the sight.
    shooting = [each for each in still if each.action.odds]
    waiting = [each for each in still if not each.action.odds]
    return [*_fights(at, team), *shooting, *moving, *reversed(waiting)]


def _fights(at: Field, team: list[str]) -> Iterator[Offer]:
    pairs = [(name, other) for name in team for other in melee.opponents(at, name)]
    if pairs and "no-move" not in activation_of(at.game).hindrances:
        why = "It is still in contact. Fighting takes its activation."
        odds = melee.melee_odds(at.game, *pairs[0])
        yield Offer(Action(id="fight", label="Fight hand to hand", why=why, odds=odds), _fight)


def _moving_orders(at: Field, team: list[str]) -> Iterator[Offer]:
    game, kit = at.game, at.kits[team[0]]
    slow, fast = throw_for(game, "advance"), throw_for(game, "fast")
    if slow is None:
        return
    shoots = bool(firers(game, "advance"))
    why: Text = "A slow move, with a shot before or after it." if shoots else "It cannot shoot if it moves."
    yield _order("advance", say("order-move", "Move {roll}{text}", slow, " and shoot" * shoots), why).but(
        odds=_odds(slow)
    )
    if fast:
        shot = "Power armour still shoots, with half its dice." if firers(game, "fast") else "No shooting."
        if kit.kind != "figure":
            yield _order("fast", say("order-fast", "Move fast {roll}", fast), shot).but(odds=_odds(fast))
        else:
            why = say(
                "why-bounce",
                "Hops over obstacles and spots over them, but is easier to spot (+1). {text}",
                shot,
            )
            yield _order("bounce", say("order-bounce", "Bounce {roll}", fast), why).but(odds=_odds(fast))
        if all(at.kits[name].powered for name in team):
            why = say(
                "why-low",
                "On thrusters: no hopping or seeing over obstacles, and no easier to spot. {text}",
                shot,
            )
            yield _order("low", say("order-low", "Stay low {roll}", fast), why).but(odds=_odds(fast))
    if touched := obstacles_touched(at, team):
        yield _order(
            "cross",
            say("order-cross", "Cross {text}", touched[0].name),
            "It takes the whole move. The unit may still shoot.",
        )
    if kit.kind == "figure" and not all(at.has(name, "prone") for name in team):
        yield _order(
            "prone", "Go prone", "It may still shoot. Until it moves it is obscured: +1 to its saves."
        )
    if seats := transports(at, team):
        why = "Getting in is the team's move. It may shoot first (a house rule)."
        yield _order("board", "Board a vehicle", why).but(needs="target", targets=tuple(seats))


def _still_orders(at: Field, team: list[str]) -> Iterator[Offer]:
    if not firers(at.game, "stand"):
        return
    gains = any(gains_by_standing(weapon) for name in team for weapon in at.kits[name].weapons)
    yield _shooting(
        at,
        "stand",
        "Stand and shoot",
        say("why-stand", "No move{text}.", ", and one more die for each model" * gains),
    )
    if at.kits[team[0]].pop_up and _behind_cover(at, team[0]):
        why = "It shoots over the terrain at −1 to hit and drops back. Only overwatch can answer."
        yield _shooting(at, "pop-up", "Pop up and shoot", why)
    if at.options.overwatch == "anybody" or all(at.kits[name].powered for name in team):
        why = "Holds its fire for one volley at an enemy who moves in its sight."
        yield Offer(Action(id="overwatch", label="Set overwatch", why=why), _set_overwatch)


def _shooting(at: Field, order: Order, label: Text, why: Text) -> Offer:
    odds = _shots(at, order)
    return _order(
        order,
        label,
        why if odds else say("no-spotted-target", "{text} It has no spotted target from here.", why),
    ).but(odds=odds)


def _behind_cover(at: Field, name: str) -> bool:
    enemies = [each for unit in at.enemies(at.game.figure(name).side) for each in at.present(unit)]
    return any(not at.sees(enemy, name) or at.cover(enemy, name) != "none" for enemy in enemies)


def give(ruling: Ruling, order: Order, transport: str | None = None) -> None:
    unit, team = unit_of(ruling.game, activation_of(ruling.game).unit), acting(ruling.game)
    change_activation(ruling, order=order, transport=transport)
    if order in ("advance", "fast", "bounce", "low"):
        _roll_move(ruling, unit, order)
    elif order in _VERBS:
        ruling.log("order", say("ordered", "{team} {text}.", unit, _VERBS[order]), team[0])
    if order in ("bounce", "prone"):
        for name in team:
            ruling.change_status(name, add=["bouncing" if order == "bounce" else "prone"])
    if order == "dismount":
        aboard = battle_of(ruling.game).aboard
        riding = [name for name in able(ruling.game, unit) if name in aboard]
        change_activation(ruling, transport=aboard[riding[0]])
        disembark(ruling, riding)
    if order in ("dismount", "pop-up"):
        overwatch.interrupt(ruling)
    look_about(ruling)
    if order == "board" and not _shots(field_of(ruling.game), order):
        finish(ruling)


def _roll_move(ruling: Ruling, unit: Unit, order: Order) -> None:
    throw, leader = throw_for(ruling.game, order), acting(ruling.game)[0]
    assert throw
    why = "It is the most that it may move. A team rolls once for all its figures."
    allowance = roll_throw(
        ruling,
        say("roll-move", "Roll {text} for how far {team} may move.", str(throw), unit),
        throw,
        leader,
        why=why,
        odds=_odds(throw),
    )
    change_activation(ruling, allowance=float(allowance))
    ruling.log(
        "roll", say("move-rolled", "{team} {text}, up to {length}.", unit, _VERBS[order], allowance), leader
    )


def _set_overwatch(ruling: Ruling) -> None:
    unit = unit_of(ruling.game, activation_of(ruling.game).unit)
    for name in acting(ruling.game):
        ruling.change_status(name, add=["overwatch"])
    ruling.log("order", say("on-overwatch", "{team} is on overwatch.", unit), unit.members[0])
    finish(ruling)


def _fight(ruling: Ruling) -> None:
    melee.fight_all(ruling, acting(ruling.game))
    finish(ruling)
