"""Held fire, which interrupts an enemy's move at any spot of it that can be seen."""

from dataclasses import dataclass

import numpy as np

from board.ranges import inches
from rules.moves import whereabouts
from rules.offers import Mark, Option
from rules.ruling import Ruling
from rules.skirmish.battle import acting, activation_of, active_unit, battle_of, is_automatic, present
from rules.skirmish.field import Field, field_of
from rules.skirmish.forces import Unit, forces_of
from rules.skirmish.machines import damage_of
from rules.skirmish.movement import trail_of
from rules.skirmish.shooting import gap_to, shoot
from rules.skirmish.spotting import mark_spotted, try_to_spot
from rules.skirmish.trail import Trail
from rules.skirmish.volley import Firing, Volley, plan, volley_odds
from rules.state import Errand, Game


@dataclass(frozen=True)
class _Opening:
    """A moment of the move at which the watchers could fire."""

    at: Field
    volley: Volley


def watching(game: Game) -> list[tuple[Unit, list[int]]]:
    """The units on overwatch that see some of the move, soonest first, with the moments worth a look."""
    mover = active_unit(game)
    if mover is None or not acting(game):
        return []
    units = [
        unit
        for unit in forces_of(game.scenario).units
        if unit.side != mover.side and any("overwatch" in game.pieces[n].status for n in present(game, unit))
    ]
    if not units:
        return []
    trail = trail_of(game)
    found = [(unit, _moments(trail, present(game, unit))) for unit in units]
    return sorted((each for each in found if each[1]), key=lambda each: each[1][0])


def _moments(trail: Trail, watchers: list[str]) -> list[int]:
    """The first in sight, the first in range, the most exposed, the nearest, and the end."""
    at, over = field_of(trail.game), activation_of(trail.game).order == "pop-up"
    # The end is judged apart, as the players may have overruled it.
    moments = {trail.last} if any(at.sees(w, m, over) for w in watchers for m in trail.movers) else set()
    seen, cover, gap = trail.exposure(watchers)
    seen[:, trail.last] = False
    if seen.any():
        reach = max((arm.range or np.inf for name in watchers for arm in at.kits[name].weapons), default=0)
        in_range = seen & (gap <= reach + at.game.figure(watchers[0]).radius)
        openness = (in_range * (4 - cover)).max(2).sum(0)
        nearness = np.where(seen, gap, np.inf).min((0, 2))
        firsts = [np.argmax(each.any((0, 2))) for each in (seen, in_range) if each.any()]
        moments |= {*map(int, firsts), int(np.argmin(nearness))}
        moments |= {int(np.lexsort((nearness, -openness))[0])}
    return sorted(moments)


def interrupt(ruling: Ruling) -> None:
    """Offers each watching unit its one volley at the acting unit, whose moves are still provisional."""
    asked: set[Unit] = set()
    while waiting := [each for each in watching(ruling.game) if each[0] not in asked]:
        watcher, moments = waiting[0]
        asked.add(watcher)
        _offer(ruling, watcher, moments)


def _offer(ruling: Ruling, watcher: Unit, moments: list[int]) -> None:
    mover, firers = active_unit(ruling.game), present(ruling.game, watcher)
    assert mover
    firing = Firing(pace="still", over=activation_of(ruling.game).order == "pop-up")

    def openings() -> list[_Opening]:
        trail = trail_of(ruling.game)
        fields = [Field(trail.game_at(moment)) for moment in moments]
        found = [_Opening(at, plan(at, firers, trail.movers, firing)) for at in fields]
        return [each for each in found if each.volley.shots]

    def known(among: list[_Opening]) -> list[_Opening]:
        return [each for each in among if not each.at.known(watcher.side).isdisjoint(mover.members)]

    possible = openings()
    if possible and not known(possible):
        whole = _halt(ruling, possible[0].at.game)
        try_to_spot(ruling, firers, [mover])
        _go_on(ruling, whole)
        possible = openings()
    if chosen := _choose(ruling, watcher, mover, known(possible)):
        whole = _halt(ruling, chosen.at.game)
        mark_spotted(ruling, watcher.side, acting(ruling.game))
        ruling.log(
            "overwatch", f"{watcher.name} on overwatch interrupts {mover.name}.", firers[0], tone="warning"
        )
        if shoot(ruling, firers, mover, firing):
            for name in watcher.members:
                ruling.change_status(name, drop=["overwatch"])
        _go_on(ruling, whole)


def _choose(ruling: Ruling, watcher: Unit, mover: Unit, openings: list[_Opening]) -> _Opening | None:
    if not openings:
        return None
    firers = present(ruling.game, watcher)
    first, best = openings[0], max(openings, key=lambda each: each.volley.harm)
    if is_automatic(ruling.game, firers[0]):
        return best
    offered = (
        {"Fire": first} if best is first else {"Fire at the best spot": best, "Fire at first sight": first}
    )
    options, marks = [], []
    for (label, opening), key in zip(offered.items(), ("best", "first"), strict=False):
        at, volley = opening.at, opening.volley
        why = f"{inches(gap_to(at, firers, mover))}; {volley.in_words()}"
        options.append(Option(id=key, label=label, why=why, odds=volley_odds(at, volley)))
        line = at.game.place(firers[0]).point, at.game.place(volley.figures[0]).point
        marks += [
            Mark(kind="line", points=line, tone="danger"),
            Mark(kind="spot", points=line[1:], label=label),
        ]
    answer = ruling.choose(
        f"{watcher.name} is on overwatch and sees {mover.name}. Does it fire?",
        [*options, Option(id="hold", label="Hold fire", why="It stays on overwatch.")],
        piece=firers[0],
        why="One volley at the printed ROF. The survivors then finish their move.",
        marks=marks,
    )
    return {"best": best, "first": first}.get(answer)


def _halt(ruling: Ruling, midway: Game) -> Game:
    """Stands the movers where they were at that moment. Gives the game with their whole moves."""
    whole = ruling.game
    for name in acting(whole):
        ruling.change_piece(name, move=midway.pieces[name].move)
    return whole


def _go_on(ruling: Ruling, whole: Game) -> None:
    """Those who can finish the move. The others' miniatures are already at its end."""
    for name in acting(whole):
        game, model = ruling.game, whereabouts(whole, name)
        state, errand = game.pieces[name], game.errand_for(name)
        stopped = damage_of(game, name).immobile and battle_of(game).damage != battle_of(whole).damage
        if state.place and not stopped:
            ruling.change_piece(name, move=whole.pieces[name].move)
            if errand and errand.to:
                ruling.set_errand(errand.but(to=whole.place(name)))
        elif errand and errand.to is None:
            ruling.set_errand(errand.but(start=model))
        elif (spot := state.place or state.at) and spot != whole.place(name):
            ruling.set_errand(Errand(piece=name, start=model, to=spot, why=f"{name} was stopped here."))
