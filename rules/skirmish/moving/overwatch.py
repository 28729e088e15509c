"""Held fire, which interrupts an enemy's move at any spot of it that can be seen."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tableumpire.board.wording import Message, Text, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.moves import NUDGE, whereabouts
from tableumpire.rules.engine.offers import Mark, Option
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Errand, Game
from tableumpire.rules.skirmish.battle import acting, activation_of, is_automatic, present, unit_of
from tableumpire.rules.skirmish.fighting.machines import damage_of
from tableumpire.rules.skirmish.fighting.shooting import gap_to, shoot
from tableumpire.rules.skirmish.fighting.volley import Firing, Volley, plan, volley_odds
from tableumpire.rules.skirmish.moving.movement import trail_of
from tableumpire.rules.skirmish.moving.placing import reach_of
from tableumpire.rules.skirmish.seeing.field import Field, field_of
from tableumpire.rules.skirmish.seeing.spotting import mark_spotted, try_to_spot
from tableumpire.rules.skirmish.setup.forces import Unit, forces_of


class _Opening(NamedTuple):
    """A moment of the move at which the watchers could fire."""

    moment: int
    at: Field
    volley: Volley


class _Spot(NamedTuple):
    """An opening that is on offer, as its button and the board name it."""

    label: Text
    mark: Text
    opening: _Opening


def _along(walked: float, opening: _Opening) -> _Spot:
    label = say("into-the-move", "{length} into the move", walked)
    return _Spot(label, say("length", "{length}", walked), opening)


def _firing(game: Game) -> Firing:
    return Firing(pace="still", over=activation_of(game).order == "pop-up")


class _Watch:
    """What one unit on overwatch sees of the acting unit's move."""

    def __init__(self, game: Game, unit: Unit) -> None:
        self.game, self.unit, self.firers = game, unit, present(game, unit)
        self.trail, self.firing = trail_of(game), _firing(game)
        self.mover = unit_of(game, self.trail.movers[0])
        self._weighed: dict[int, _Opening] = {}
        self._exposure = self.trail.exposure(self.firers)
        self._in_sight = np.asarray(self._exposure.seen.any((0, 2)))
        # The end is judged apart, as the players may have overruled it.
        at, over = field_of(game), self.firing.over
        self._in_sight[-1] = any(at.sees(w, m, over) for w in self.firers for m in self.trail.movers)

    def openings(self) -> Iterator[_Opening]:
        """In order. Cover, range and the face that a vehicle shows can all change at any moment."""
        kits = forces_of(self.game.scenario).kits
        reach = max((arm.range or np.inf for name in self.firers for arm in kits[name].weapons), default=0)
        bases = (reach_of(self.game, name) for name in (*self.firers, *self.trail.movers))
        near = np.asarray((self._exposure.gap <= reach + 2 * max(bases) + NUDGE).any((0, 2)))
        # The players may have taped the range at the end.
        near[-1] = True
        for moment in np.flatnonzero(self._in_sight & near).tolist():
            if moment not in self._weighed:
                at = Field(self.trail.game_at(moment))
                self._weighed[moment] = _Opening(
                    moment, at, plan(at, self.firers, self.trail.movers, self.firing)
                )
            if self._weighed[moment].volley.shots:
                yield self._weighed[moment]


@by_identity
def _watches(_: Field) -> dict[Unit, _Watch]:
    return {}


def _watch_of(game: Game, unit: Unit) -> _Watch:
    """The warning beforehand, and each question about the volley, all ask about the same move."""
    watches = _watches(field_of(game))
    if unit not in watches:
        watches[unit] = _Watch(game, unit)
    return watches[unit]


def _spaced(openings: list[_Opening]) -> list[_Opening]:
    """About an inch apart, with both ends of each stretch."""
    moments = {each.moment for each in openings}
    return [
        each for each in openings if each.moment % 2 == 0 or not {each.moment - 1, each.moment + 1} <= moments
    ]


def watching(game: Game) -> list[Unit]:
    """The units on overwatch that have a shot at some of the move, soonest first."""
    team = acting(game)
    firsts = {
        unit: next(_watch_of(game, unit).openings(), None)
        for unit in (forces_of(game.scenario).units if team else ())
        if unit.side != game.figure(team[0]).side
        and any("overwatch" in game.pieces[name].status for name in present(game, unit))
    }
    moments = {unit: first.moment for unit, first in firsts.items() if first}
    return sorted(moments, key=moments.__getitem__)


def interrupt(ruling: Ruling) -> None:
    """Each watcher picks its spot, and they fire in the order that the acting unit comes to those spots."""
    team, chosen = acting(ruling.game), []
    for unit in watching(ruling.game):
        watch = _watch_of(ruling.game, unit)
        if opening := _choose(ruling, watch, _once_spotted(ruling, watch)):
            chosen.append((opening, unit))
    before = [damage_of(ruling.game, name).immobile for name in team]

    def stopped() -> bool:
        return [damage_of(ruling.game, name).immobile for name in team] != before

    for opening, unit in sorted(chosen, key=lambda each: each[0].moment):
        # A vehicle that has been immobilised never reaches the later spots.
        whole = _halt(ruling, ruling.game if stopped() else opening.at.game)
        _fire(ruling, unit)
        _go_on(ruling, whole, stopped=stopped())


def _once_spotted(ruling: Ruling, watch: _Watch) -> list[_Opening]:
    """The openings from where the mover is first known. A hidden one is rolled for."""
    openings, side, mover = list(watch.openings()), watch.unit.side, watch.mover
    for n, opening in enumerate(openings):
        if not opening.at.known(side).isdisjoint(mover.members):
            return openings[n:]

    def ease(n: int) -> Fraction:
        look = openings[n].at.best_look(watch.firers, mover)
        return look.need.chance if look else Fraction(0)

    easiest = max(range(len(openings)), key=ease)
    whole = _halt(ruling, openings[easiest].at.game)
    try_to_spot(ruling, watch.firers, [mover])
    found = not field_of(ruling.game).known(side).isdisjoint(mover.members)
    _go_on(ruling, whole)
    return openings[easiest:] if found else []


def _choose(ruling: Ruling, watch: _Watch, openings: list[_Opening]) -> _Opening | None:
    if not openings:
        return None
    first, best = openings[0], max(openings, key=lambda each: each.volley.harm)
    if is_automatic(ruling.game, watch.firers[0]):
        return best
    spots = {
        "best": _Spot("Fire at the best spot", "the best spot", best),
        "first": _Spot("Fire at first sight", "first sight", first),
    }
    if best is first:
        spots = {"best": spots["first"] if watch.trail.last else _Spot("Fire", "Fire", best)}
    hold = Option(id="hold", label="Hold fire", why="It stays on overwatch.")
    elsewhere = Option(id="elsewhere", label="Fire at another spot", why="Any that it can see.")
    text = say(
        "overwatch-fires", "{team} is on overwatch and sees {team}. Does it fire?", watch.unit, watch.mover
    )
    more = any(each.moment not in (first.moment, best.moment) for each in _spaced(openings))
    answer = _ask(ruling, watch, text, spots, *[elsewhere] * more, hold)
    if answer == "elsewhere":
        spots = {
            str(each.moment): _along(watch.trail.walked(each.moment), each) for each in _spaced(openings)
        }
        answer = _ask(
            ruling,
            watch,
            say("overwatch-where", "Where does {team} fire at {team}?", watch.unit, watch.mover),
            spots,
            hold,
        )
    return spots[answer].opening if answer in spots else None


def _ask(ruling: Ruling, watch: _Watch, text: Message, spots: dict[str, _Spot], *others: Option) -> str:
    options, marks = [], []
    said: Text = ""
    for key, (label, short, (_, at, volley)) in spots.items():
        gap, words = gap_to(at, watch.firers, watch.mover), volley.in_words()
        why, said = (
            say("range-and-volley", "{length}; {text}", gap, "as above" if words == said else words),
            words,
        )
        options.append(Option(id=key, label=label, why=why, odds=volley_odds(at, volley)))
        shot = volley.shots[0]
        line = at.game.place(shot.firer).point, at.game.place(next(iter(shot.reached))).point
        marks += [
            Mark(kind="line", points=line, tone="danger"),
            Mark(kind="spot", points=line[1:], label=short),
        ]
    if activation_of(watch.game).order == "dismount":
        # Until the answer, the board still shows them aboard.
        for name in watch.trail.movers:
            place, secret = watch.game.place(name), watch.game.pieces[name].secret
            marks.append(
                Mark(kind="ghost", points=(place.point,), facing=place.facing, piece=name, secret=secret)
            )
    rule = "One volley, with no extra die for standing still. The survivors then finish their move."
    return ruling.choose(text, [*options, *others], piece=watch.firers[0], why=rule, marks=marks)


def _fire(ruling: Ruling, watcher: Unit) -> None:
    """If an earlier volley has left it nothing to fire at, it stays on overwatch."""
    game = ruling.game
    firers, team = present(game, watcher), acting(game)
    if not (firers and team and plan(field_of(game), firers, team, _firing(game)).shots):
        return
    mover = unit_of(game, team[0])
    mark_spotted(ruling, watcher.side, team)
    ruling.log(
        "overwatch",
        say("overwatch-interrupts", "{team} on overwatch interrupts {team}.", watcher, mover),
        firers[0],
        tone="warning",
    )
    if shoot(ruling, firers, mover, _firing(game)):
        for name in watcher.members:
            ruling.change_status(name, drop=["overwatch"])


def _halt(ruling: Ruling, midway: Game) -> Game:
    """Stands the movers where they were at that moment. Gives the game with their whole moves."""
    whole = ruling.game
    for name in acting(whole):
        ruling.change_piece(name, move=midway.pieces[name].move)
    return whole


def _go_on(ruling: Ruling, whole: Game, *, stopped: bool = False) -> None:
    """Those who can finish the move. The others' miniatures are already at its end."""
    for name in acting(whole):
        game, model = ruling.game, whereabouts(whole, name)
        state, errand = game.pieces[name], game.errand_for(name)
        if state.place and not stopped:
            ruling.change_piece(name, move=whole.pieces[name].move)
            if errand and errand.to:
                ruling.set_errand(errand.but(to=whole.place(name)))
        elif errand and errand.to is None:
            ruling.set_errand(errand.but(start=model))
        elif (spot := state.place or state.at) and spot != whole.place(name):
            ruling.set_errand(
                Errand(
                    piece=name,
                    start=model,
                    to=spot,
                    why=say("stopped-here", "{piece} was stopped here.", name),
                )
            )
