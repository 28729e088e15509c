"""Firing a volley."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tableumpire.board.wording import say
from tableumpire.rules.engine.offers import Mark, chance
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.skirmish.battle import is_automatic, roll_d6s
from tableumpire.rules.skirmish.fighting.chances import STRIKES_FLYER, at_least
from tableumpire.rules.skirmish.fighting.harm import take_hits
from tableumpire.rules.skirmish.fighting.machines import evade
from tableumpire.rules.skirmish.fighting.volley import Firing, Hit, Shot, Volley, plan, volley_odds
from tableumpire.rules.skirmish.seeing.field import Field, field_of
from tableumpire.rules.skirmish.setup.forces import Unit
from tableumpire.rules.skirmish.words import check_with_a_tape, counted, thrown


def targets(at: Field, firers: Sequence[str], firing: Firing) -> Iterator[tuple[Unit, Volley]]:
    """The spotted units that these pieces could harm, nearest first."""
    if not firers:
        return
    side = at.game.figure(firers[0]).side
    known = [unit for unit in at.enemies(side) if at.present(unit)[0] in at.known(side)]
    for unit in sorted(known, key=lambda unit: gap_to(at, firers, unit)):
        volley = plan(at, firers, at.present(unit), firing)
        if volley.shots:
            yield unit, volley


def gap_to(at: Field, firers: Sequence[str], unit: Unit) -> float:
    return min(at.tape.range(firer, name) for firer in firers for name in at.present(unit))


def shoot(ruling: Ruling, firers: Sequence[str], target: Unit, firing: Firing) -> bool:
    """False if, once the players have settled the close calls, nothing could fire."""
    at = field_of(ruling.game)
    volley = _settled(ruling, at, firers, target, firing)
    if not volley.shots:
        ruling.log("shot", say("nothing-fired", "Nothing is fired at {team}.", target), firers[0])
        return False
    for shot in volley.shots:
        ruling.change_status(shot.firer, add=["fired"])
    marks = _marks(at, volley)
    landed, evades = _roll_evasion(ruling, target, _roll_to_hit(ruling, at, volley, target, marks))
    take_hits(ruling, _dealt(volley, landed), marks)
    if evades and ruling.game.pieces[volley.nearest].place:
        evade(ruling, volley.nearest)
    return True


def _settled(ruling: Ruling, at: Field, firers: Sequence[str], target: Unit, firing: Firing) -> Volley:
    volley = plan(at, firers, at.present(target), firing)
    while volley.doubts:
        doubt = volley.doubts[0]
        within = ruling.agree(
            say(
                "within-range",
                "Too close to call: is {piece} within {length} of {piece}?",
                doubt.target,
                doubt.limit,
                doubt.origin,
            ),
            "Within",
            "Beyond",
            piece=doubt.target,
            why=check_with_a_tape(doubt.measured),
            marks=[Mark(kind="line", points=tuple(at.game.place(name).point for name in doubt[:2]))],
        )
        firing = replace(firing, settled={**firing.settled, doubt: within})
        volley = plan(at, firers, at.present(target), firing)
    if (friends := endangered(at, volley)) and not _risks(ruling, at, volley, friends):
        return _settled(ruling, at, firers, target, replace(firing, blasts=False))
    return volley


def endangered(at: Field, volley: Volley) -> list[str]:
    """The firer's own side and the bystanders under its blasts."""
    hostile = set(at.forces.sides) - {at.game.figure(shot.firer).side for shot in volley.shots}
    touched = dict.fromkeys(hit.piece for shot in volley.shots for hit in shot.touched)
    return [name for name in touched if at.game.figure(name).side not in hostile]


def _risks(ruling: Ruling, at: Field, volley: Volley, friends: Sequence[str]) -> bool:
    firer = volley.shots[0].firer
    text = say("risk-blast", "The blast would also hit {pieces}. Fire it?", tuple(friends))
    return not is_automatic(at.game, firer) and ruling.agree(
        text, "Fire it anyway", "Hold that weapon", piece=firer, marks=_marks(at, volley)
    )


def _marks(at: Field, volley: Volley) -> list[Mark]:
    marks = []
    for shot in volley.shots:
        line = at.game.place(shot.firer).point, at.game.place(next(iter(shot.reached))).point
        marks.append(Mark(kind="arrow", points=line, tone="danger", piece=shot.firer))
        if shot.touched:
            marks.append(Mark(kind="ring", points=line[1:], radius=shot.weapon.blast, tone="danger"))
    return marks


def _roll_to_hit(ruling: Ruling, at: Field, volley: Volley, target: Unit, marks: list[Mark]) -> list[Shot]:
    """Gives a shot once for each of its dice that hits. Dice that work alike are rolled together."""
    batches: dict[object, list[int]] = {}
    for n, shot in enumerate(volley.shots):
        works = shot.hit, shot.weapon.ap, shot.weapon.heavy, shot.weapon.indirect, shot.weapon.blast
        batches.setdefault((*works, shot.evadable), []).extend([n] * shot.dice)
    hits = []
    for batch in batches.values():
        shots = tuple(volley.shots[n] for n in dict.fromkeys(batch))
        first, these = shots[0], Volley(shots, volley.figures)
        firer = at.forces.unit_of[first.firer]
        arms = tuple(dict.fromkeys(shot.weapon.label for shot in shots))
        rolled = roll_d6s(
            ruling,
            say(
                "roll-to-hit",
                "{team} fires {texts} at {team}. Roll {count:die/dice} to hit on {text}.",
                firer,
                arms,
                target,
                len(batch),
                str(first.hit),
            ),
            len(batch),
            first.firer,
            why=say("sentence", "{Text}.", these.in_words()),
            odds=[chance("Each hits", first.hit.chance), *volley_odds(at, these)],
            marks=marks,
        )
        scored = [n for n, die in zip(batch, rolled, strict=True) if die in first.hit.faces]
        result = counted(len(scored), "hit") if scored else "no hits"
        text = say(
            "fires",
            "{team} fires {texts} at {team}: {text} ({text}).",
            firer,
            arms,
            target,
            result,
            thrown(rolled, first.hit),
        )
        path = at.game.place(first.firer).point, at.game.place(next(iter(first.reached))).point
        ruling.log("shot", text, first.firer, path=path)
        hits += scored
    return [volley.shots[n] for n in sorted(hits)]


def _roll_evasion(ruling: Ruling, target: Unit, hits: list[Shot]) -> tuple[list[Shot], bool]:
    """The hits that go on to a save, and whether the target is a flyer that dodged a missile."""
    missiles, strikes = [shot for shot in hits if shot.evadable], at_least(STRIKES_FLYER)
    if not missiles:
        return hits, False
    rolled = roll_d6s(
        ruling,
        say("roll-evasion", "Roll {count:die/dice} for {team} against the missiles.", len(missiles), target),
        len(missiles),
        target.members[0],
        why=say(
            "why-evasion",
            "On {text} a missile strikes. On less, the flyer evades off the table and misses a turn.",
            str(strikes),
        ),
        odds=[chance("Each strikes", strikes.chance)],
    )
    struck = [shot for shot, die in zip(missiles, rolled, strict=True) if die in strikes.faces]
    result = say("struck", "is struck by {count:missile}", len(struck)) if struck else "dodges"
    text = say("evasion", "{team} {text} ({text} to strike).", target, result, thrown(rolled, strikes))
    ruling.log("evasion", text, target.members[0])
    return [*(shot for shot in hits if not shot.evadable), *struck], len(struck) < len(missiles)


def _dealt(volley: Volley, landed: Sequence[Shot]) -> list[Hit]:
    hits: list[Hit] = []
    taken = Counter[str]()
    for shot in landed:
        if shot.touched:
            hits += shot.touched
        else:
            struck = volley.next_struck(shot, taken)
            taken[struck] += 1
            hits.append(shot.reached[struck])
    return hits
