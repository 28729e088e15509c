"""What the roster and the board say about each piece."""

from collections.abc import Iterator

from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.offers import PieceNote, Ring
from tableumpire.rules.skirmish.battle import EVADING, acting
from tableumpire.rules.skirmish.moving.transport import passengers
from tableumpire.rules.skirmish.seeing.field import Field
from tableumpire.rules.skirmish.setup.forces import Forces, Kit


@by_identity
def _plain_notes(forces: Forces) -> dict[str, PieceNote]:
    return {name: PieceNote(about=_about(kit), rings=_rings(kit)) for name, kit in forces.kits.items()}


def _about(kit: Kit) -> str:
    front, side = kit.armour or (0, 0)
    armour = [f"armour {front}{f' front, {side} side' * (front != side)}"] if kit.armour else []
    return ", ".join([kit.label, *armour, *([weapon.label for weapon in kit.weapons] or ["unarmed"])])


def _rings(kit: Kit) -> tuple[Ring, ...]:
    """The move comes first."""
    ranges = (
        Ring(kind="range", label=say("ring", "{text} {length}", w.label, w.range), radius=w.range)
        for w in kit.weapons
        if w.range
    )
    return Ring(
        kind="move", label=say("move-roll-ring", "move {roll}", kit.move), radius=kit.move.most
    ), *ranges


def notes(at: Field) -> dict[str, PieceNote]:
    found, now, team = dict(_plain_notes(at.forces)), at.battle.activation, acting(at.game)
    acted, spotted = set(at.battle.acted) - set(team), set().union(*at.battle.spotted.values())
    # What was last recorded may be out of date, or may come from a secret piece's eyes.
    if at.game.overrulings or at.battle.deploying or at.has_secrets():
        spotted = set().union(*(at.known(side, openly=True) for side in at.forces.sides))
    for name, note in found.items():
        badges = [*_badges(at, name), *["acted"] * (name in acted)]
        fights = at.forces.unit_of[name].side in at.forces.sides
        if fights and name not in spotted and at.game.pieces[name].place:
            badges.append("hidden")
        if badges:
            found[name] = note.but(badges=tuple(badges), harm=tuple(_harm(at, name)))
    if now and now.order:
        allowed = Ring(
            kind="move", label=say("move-ring", "move {length}", now.allowance), radius=now.allowance
        )
        for name in team:
            move = [allowed] if now.allowance and now.is_measured and name not in now.gone else []
            found[name] = found[name].but(rings=(*move, *found[name].rings[1:]))
    return found


def _badges(at: Field, name: str) -> Iterator[Text]:
    battle, kit, pieces = at.battle, at.kits[name], at.game.pieces
    if vehicle := battle.aboard.get(name):
        yield (
            "aboard"
            if pieces[vehicle].secret and not pieces[name].secret
            else say("aboard", "aboard {piece}", vehicle)
        )
    if name in battle.evading and pieces[name].out == EVADING:
        yield say("back-in-turn", "back in turn {count}", battle.evading[name])
    riding = [pieces[each] for each in passengers(at.game, name)] if kit.carries else []
    if count := sum(each.figures for each in riding if pieces[name].secret or not each.secret):
        yield say("carrying", "carrying {count}", count)
    yield from _harm(at, name)


def _harm(at: Field, name: str) -> Iterator[Text]:
    if damage := at.battle.damage.get(name):
        if damage.immobile or damage.slowed:
            yield "immobilised" if damage.immobile else "no fast move"
        for slot, weapon in enumerate(at.kits[name].weapons):
            if slot in damage.weapons_lost:
                yield say("lost-weapon", "{text} lost", weapon.label)
            elif hits := damage.weapon_hits.count(slot):
                yield say("weapon-penalty", "{text} −{count}", weapon.label, hits)
