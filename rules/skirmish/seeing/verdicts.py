"""How one piece stands to another: cover, spotting and the odds of a shot."""

from fractions import Fraction

from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.offers import Verdict, chance
from tableumpire.rules.skirmish.fighting.volley import STANDING, Firing, Shot, Volley, aim, plan, volley_odds
from tableumpire.rules.skirmish.seeing.field import Field
from tableumpire.rules.skirmish.state import Battle


def verdict(at: Field, observer: str, target: str) -> Verdict:
    limits = [weapon.range for weapon in at.kits[observer].weapons if weapon.range]
    measured, side = at.tape.verdict(observer, target, limits), at.game.figure(observer).side
    if at.game.figure(target).side == side:
        return measured
    fights = at.game.figure(target).side in at.forces.sides
    spotted = target in at.known(side) if at.game.state(Battle) and fights else None
    if measured.sight == "blocked":
        return measured.but(spotted=spotted, reported={"spot_chance": "0", "casualty_chance": "0"})
    spot, made_up = at.spot_need(observer, target)
    volley, shot_words = _first_weapon(at, observer, target)
    spotting = say(
        "to-spot",
        "{text}: {text} ({text})",
        "to spot" if spotted is False else "to spot if hidden",
        str(spot),
        made_up,
    )
    odds = volley_odds(at, volley) if volley else ()
    if volley is None and (standing := plan(at, [observer], [target], STANDING)).shots:
        shot_words = say(
            "or-standing-still", "{text}; standing still, {text}", shot_words, standing.in_words()
        )
        odds = tuple(
            each.but(label=say("standing-still", "{text}, standing still", each.label))
            for each in volley_odds(at, standing)
        )
    return measured.but(
        cover=at.cover(observer, target),
        spotted=spotted,
        too_close=bool(volley and volley.doubts),
        why=joined([measured.why, shot_words, "" if spotted else spotting], "; "),
        odds=odds if spotted else (chance("To spot", spot.chance), *odds),
        reported={
            "spot_chance": str(spot.chance),
            "casualty_chance": str(volley.harm if volley else Fraction(0)),
        },
    )


def _first_weapon(at: Field, observer: str, target: str) -> tuple[Volley | None, Text]:
    """After a slow move."""
    weapons = at.kits[observer].weapons
    if not weapons:
        return None, "unarmed"
    shot = aim(at, observer, 0, [target], Firing())
    if not isinstance(shot, Shot):
        return None, say("weapon-idle", "the {text} {text}", weapons[0].label, shot)
    volley = Volley((shot,), {target: at.game.pieces[target].figures})
    return volley, volley.in_words()
