"""What happens to a vehicle or a flyer that fails its armour save, and to a flyer that evades."""

import math
from fractions import Fraction

from tableumpire.board.pieces import Stance, bearing
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.moves import in_place, whereabouts
from tableumpire.rules.engine.offers import chance
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Errand, Game
from tableumpire.rules.skirmish.battle import EVADING, battle_of, change_battle, roll_d6s
from tableumpire.rules.skirmish.fighting.chances import OUT_OF_ACTION, any_of, at_least
from tableumpire.rules.skirmish.moving.placing import room_near
from tableumpire.rules.skirmish.moving.transport import disembark, lose_passengers, passengers
from tableumpire.rules.skirmish.seeing.scenery import leave_wreck
from tableumpire.rules.skirmish.setup.forces import forces_of
from tableumpire.rules.skirmish.state import Damage, Impact

_EFFECTS = (
    "1 no more fast moves, 2 immobilised, 3 a weapon at −1 to hit, 4 a weapon knocked out, "
    "5 the crew bail out, 6 destroyed."
)
_FLYER_EFFECTS = "1 to 4 it is damaged and withdraws, 5 or 6 it crashes."


def damage_of(game: Game, name: str) -> Damage:
    return battle_of(game).damage.get(name) or Damage()


def change_damage(ruling: Ruling, name: str, damage: Damage) -> None:
    change_battle(ruling, damage={**battle_of(ruling.game).damage, name: damage})


def roll_damage(ruling: Ruling, name: str, failed: int) -> Impact | None:
    """One roll for each failed save. Gives the place of a crash, whose blast is still to be worked out."""
    flies = forces_of(ruling.game.scenario).kits[name].kind == "flyer"
    lost = any_of((at_least(OUT_OF_ACTION).chance, failed))
    rolled = roll_d6s(
        ruling,
        say("roll-damage", "Roll {count:die/dice} for damage to {piece}.", failed, name),
        failed,
        name,
        why=_FLYER_EFFECTS if flies else _EFFECTS,
        odds=[chance("It crashes" if flies else "Out of action", lost)]
        + [chance("Destroyed", any_of((Fraction(1, 6), failed)))] * (not flies),
    )
    worst = max(rolled)
    if flies and worst >= OUT_OF_ACTION:
        return _crash(ruling, name, worst)
    if flies:
        ruling.remove(
            name,
            "withdrawn",
            say(
                "flyer-withdraws", "{piece} is damaged (rolled {count}) and withdraws for good.", name, worst
            ),
        )
        lose_passengers(ruling, name, "withdrawn", say("left-with", "left with {piece}", name))
    elif worst >= OUT_OF_ACTION:
        _wreck(ruling, name, worst)
    else:
        for effect in rolled:
            ruling.log(
                "damage",
                say("damaged", "{piece} rolls {count}: {text}.", name, effect, _suffer(ruling, name, effect)),
                name,
                tone="warning",
            )
    return None


def _suffer(ruling: Ruling, name: str, effect: int) -> Text:
    damage, weapons = damage_of(ruling.game, name), forces_of(ruling.game.scenario).kits[name].weapons
    if effect <= 2:
        after = damage.but(slowed=True) if effect == 1 else damage.but(immobile=True)
        if damage.immobile or after == damage:
            return "its drive is already damaged"
        change_damage(ruling, name, after)
        return "no more fast moves" if effect == 1 else "immobilised"
    working = [slot for slot in range(len(weapons)) if slot not in damage.weapons_lost]
    if not working:
        return "it has no weapon left to damage"
    picked = (
        ruling.roll(say("draw-weapon", "Which weapon is hit?"), [len(working)], by_app=True)[0]
        if working[1:]
        else 1
    )
    slot = working[picked - 1]
    if effect == 3:
        change_damage(ruling, name, damage.but(weapon_hits=(*damage.weapon_hits, slot)))
        return say("weapon-damaged", "−1 to hit with its {text}", weapons[slot].label)
    change_damage(ruling, name, damage.but(weapons_lost=(*damage.weapons_lost, slot)))
    return say("weapon-lost", "it loses its {text}", weapons[slot].label)


def _wreck(ruling: Ruling, name: str, effect: int) -> None:
    was_secret = ruling.game.pieces[name].secret
    place, model = ruling.game.place(name), None if was_secret else whereabouts(ruling.game, name)
    ruling.change_piece(name, secret=False)
    leave_wreck(ruling, name)
    fate = "disabled, and its crew bail out" if effect == OUT_OF_ACTION else "destroyed, and its crew killed"
    ruling.remove(
        name,
        "wrecked",
        say(
            "wrecked",
            "{piece} rolls {count}: {text}. Leave the wreck there as hard cover.",
            name,
            effect,
            fate,
        ),
    )
    ruling.drop_errand(name)
    if was_secret or (model and not in_place(model, place)):
        ruling.set_errand(
            Errand(
                piece=name, start=model, to=place, why=say("wrecked-here", "{piece} was wrecked here.", name)
            )
        )
    if effect == OUT_OF_ACTION:
        disembark(ruling, passengers(ruling.game, name), "bailed out of")
    else:
        lose_passengers(ruling, name, "casualty", say("died-in", "died in {piece}", name))


def _crash(ruling: Ruling, name: str, effect: int) -> Impact | None:
    place, options = ruling.game.place(name), forces_of(ruling.game.scenario).options
    ruling.remove(name, "crashed", say("crashes", "{piece} rolls {count} and crashes.", name, effect))
    lose_passengers(ruling, name, "casualty", say("died-in", "died in {piece}", name))
    if not options.crash_damage:
        return None
    ahead, far = math.radians(place.facing), options.crash_distance
    spot = place.x + far * math.cos(ahead), place.y + far * math.sin(ahead)
    where = "" if ruling.game.scenario.table.holds(*spot) else ", off the table"
    text = say(
        "comes-down",
        "{piece} comes down {length} ahead{text}. (A reconstruction: the published rule breaks off.)",
        name,
        far,
        where,
    )
    ruling.log("crash", text, name, path=(place.point, spot), tone="danger")
    label = say("crash-site", "{piece} crashed (reconstructed rule)", name)
    return Impact(label=label, at=spot, radius=options.crash_radius, turn=ruling.game.turn)


def evade(ruling: Ruling, name: str) -> None:
    """It leaves by the nearest edge, and misses the rest of this turn and all of the next."""
    game, back = ruling.game, ruling.game.turn + 2
    (x, y), table = game.place(name).point, game.scenario.table
    edge = min([(x, 0.0), (x, table.depth), (0.0, y), (table.width, y)], key=lambda at: math.dist(at, (x, y)))
    ruling.remove(
        name,
        EVADING,
        say("evades", "{piece} evades off the table unharmed. It is back in turn {count}.", name, back),
    )
    ruling.change_status(name, drop=["overwatch"])
    ruling.change_piece(name, at=Stance(*edge, facing=bearing(edge, (table.width / 2, table.depth / 2))))
    change_battle(ruling, evading={**battle_of(ruling.game).evading, name: back})


def bring_flyers_back(ruling: Ruling) -> None:
    game, away = ruling.game, {}
    for name, back in battle_of(game).evading.items():
        state = game.pieces.get(name)
        if state is None or state.at is None or state.out != EVADING:
            continue
        if back > game.turn:
            away[name] = back
            continue
        why = say("flyer-back", "{piece} is back, at the edge that it left by.", name)
        ruling.send(name, room_near(ruling.game, name, state.at.point, state.at.facing), why)
        ruling.log("return", why, name)
    change_battle(ruling, evading=away)
