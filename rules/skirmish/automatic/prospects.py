"""What each of many spots would offer a unit: shots, danger, a fight, and the way on to its goal."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from tableumpire.board.barriers import barriers
from tableumpire.board.ground import Bools, Floats, Ints
from tableumpire.board.paths import ON_FOOT, Way, shortest_path
from tableumpire.board.ranges import CONTACT
from tableumpire.board.sight import sight_lines
from tableumpire.rules.skirmish.automatic.goals import gap
from tableumpire.rules.skirmish.automatic.knowledge import Intel, Model
from tableumpire.rules.skirmish.automatic.worth import fails, fight_gain, loss, strength
from tableumpire.rules.skirmish.briefing import Goal
from tableumpire.rules.skirmish.fighting.chances import dice_for, gains_by_standing, to_hit
from tableumpire.rules.skirmish.fighting.volley import STANDING, Firing
from tableumpire.rules.skirmish.seeing.field import ground_cover, screen_cover
from tableumpire.rules.skirmish.setup.forces import Unit

# Only the nearest enemies are weighed, which bounds the work on a crowded table.
_MOST_FOES, _MOST_FRIENDS = 16, 4
# The weights of a spot's worth. An enemy has other targets too, and may have gone from where he was seen.
_FIRED_AT, _DRAWS_FIRE, _STILL_THERE = 0.2, 0.6, 0.5
_NEXT_SHOT = 0.35
# A stronger unit takes ground no better than a team of this strength.
_FULL_TEAM = 4.0
# As shares of the unit's own strength: for each inch nearer its goal, for being there, and for cover.
_PULL = {"hold": 0.06, "search": 0.025, "fight": 0.025}
_HOLDING, _COVER = 0.25, 0.025
# A shot that gains this share of the unit's strength is good enough to stop closing.
_GOOD_SHOT = 0.15
# The pull towards an enemy doubles in this many turns, so two careful sides do not wait for ever.
_PATIENCE = 4
# Counted for getting over an obstacle that there is no way round.
_OVER = 6.0


class Task(NamedTuple):
    """A unit, what its side knows, and what it is after."""

    intel: Intel
    unit: Unit
    goal: Goal | None
    caution: float

    @property
    def team(self) -> tuple[Model, ...]:
        return self.intel.team(self.unit)

    @property
    def foes(self) -> list[Model]:
        team = self.team
        return sorted(self.intel.foes, key=lambda foe: (foe.remembered, gap(team, foe.point)))[:_MOST_FOES]

    def route(self) -> Way:
        """To its goal, from whoever is nearest. It ends short if there is no way round."""
        if self.goal is None:
            return ()
        to = self.goal.at
        lead = min(self.team, key=lambda model: math.dist(model.point, to))
        if lead.kit.airborne:
            return lead.point, to
        return shortest_path(self.intel.board, lead.point, to, lead.piece.radius, height=lead.piece.height)

    def obstructed(self, starts: Floats, ends: Floats) -> Bools:
        """Whether an obstacle lies on each straight line. The arrays (..., 2) broadcast together."""
        ends_of_lines, lead = np.stack(np.broadcast_arrays(starts, ends), -2), self.team[0]
        found = barriers(self.intel.board, ON_FOOT, lead.piece.radius, lead.piece.height, 0.0)
        # Whoever stands on one can walk off it.
        shapes = [b.shape for b in found if not shapely.intersects_xy(b.shape, *lead.point)]
        crossed = np.zeros(ends_of_lines.shape[:-2], bool)
        if shapes and not lead.kit.airborne:
            lines = shapely.linestrings(ends_of_lines.reshape(-1, 2, 2))
            crossed.flat[shapely.STRtree(shapes).query(lines, "intersects")[0]] = True
        return crossed


class Lines(NamedTuple):
    """Of fire. Arrays are (spots, foes)."""

    sees: Bools
    cover: Ints
    flank: Bools  # it strikes side armour
    blocker: Ints


class Prospects:
    """Each array has a value for each spot, as if the whole unit stood there. Its own places come first."""

    def __init__(self, task: Task, spots: Floats, foes: Sequence[Model] = ()) -> None:
        self.task, self.team, self.foes = task, task.team, foes or task.foes
        self.board, self.options, self.lead = task.intel.board, task.intel.options, self.team[0]
        self.spots = np.vstack([[model.point for model in self.team], spots])
        self.strength = min(_FULL_TEAM, strength(self.team))
        self.units = list(dict.fromkeys(foe.unit for foe in self.foes))
        self._of_unit = np.array([[foe.unit == unit for unit in self.units] for foe in self.foes], float)
        self._foes_at = np.array([foe.point for foe in self.foes], float).reshape(-1, 2)
        self._towards = (self._foes_at @ (1, 1j)) - (self.spots @ (1, 1j))[:, None]
        self.gaps = np.abs(self._towards) - self.lead.piece.radius - [foe.piece.radius for foe in self.foes]
        self.cover = ground_cover(self.board, self.spots) * (not self.lead.piece.elevation)

    @cached_property
    def _feet(self) -> Floats:
        z = self.board.heights_from(self.lead.stance.z, *self.spots.T)
        z[: len(self.team)] = [model.stance.z for model in self.team]
        return np.column_stack([self.spots, z + self.lead.piece.elevation])

    def _lines(self, eyes: Floats, feet: Floats, sizes: Floats, cover: Ints, flank: Bools) -> Lines:
        shape = self.gaps.shape
        eyes, feet, sizes = (
            np.broadcast_to(a, (*shape, a.shape[-1])).reshape(-1, a.shape[-1]) for a in (eyes, feet, sizes)
        )
        found = sight_lines(self.board, eyes, feet, *sizes.T)
        cover = np.maximum(screen_cover(self.board, found).reshape(shape), cover)
        return Lines(~found.blocked.reshape(shape), cover, flank, found.blocker.reshape(shape))

    @cached_property
    def outgoing(self) -> Lines:
        foes = self.foes
        eyes = (self._feet + np.array([0, 0, self.lead.piece.height]))[:, None]
        feet = np.array([(*foe.point, foe.standing.feet) for foe in foes])
        sizes = np.array([(foe.piece.base[0], foe.piece.height) for foe in foes])
        dug_in = ground_cover(self.board, self._foes_at) * [not foe.piece.elevation for foe in foes]
        flank = _off_the_front(-self._towards, np.radians([foe.stance.facing for foe in foes]))
        return self._lines(eyes, feet, sizes, np.maximum(dug_in, [foe.prone for foe in foes]), flank)

    @cached_property
    def incoming(self) -> Lines:
        piece, cover = self.lead.piece, self.cover.copy()
        cover[: len(self.team)] = np.maximum(cover[: len(self.team)], [model.prone for model in self.team])
        eyes, size = (
            np.array([foe.standing.eye for foe in self.foes]),
            np.array([piece.base[0], piece.height]),
        )
        flank = _off_the_front(self._towards, self.facings[:, None])
        return self._lines(eyes, self._feet[:, None], size, cover[:, None], flank)

    @cached_property
    def facings(self) -> Floats:
        """In radians: towards the enemy with the best gun against it, or else the way that it goes."""
        kit = self.lead.kit
        if self.foes:
            guns = [sum(w.rof * fails(w, kit, self.options)[1, 0] for w in foe.weapons) for foe in self.foes]
            facings = np.angle(self._towards[:, np.argmax(guns)])
        else:
            facings = np.angle((self.spots - self.lead.point) @ (1, 1j))
        facings[: len(self.team)] = np.radians([model.stance.facing for model in self.team])
        return np.asarray(facings)

    def _fire(
        self, firer: Model, firing: Firing, harms: Sequence[Floats], lines: Lines, gaps: Floats
    ) -> list[tuple[Bools, Floats]]:
        """For each of his weapons: what it reaches, and the saves that it would make each of those fail."""
        found, bonus = [], firing.standing
        for weapon, harm in zip(firer.weapons, harms, strict=True):
            dice = dice_for(weapon, firer.kit, firing.pace, self.options)
            if dice and bonus and gains_by_standing(weapon):
                dice, bonus = dice + 1, firer.kit.kind == "figure"
            hits = dice * firer.figures * float(to_hit(weapon.hit or firer.kit.hit).chance)
            reaches = (lines.sees | weapon.indirect | firing.over) & (gaps <= (weapon.range or math.inf))
            each = harm[np.arange(gaps.shape[1]), lines.flank.astype(int), lines.cover]
            found.append((reaches, hits * each * reaches))
        return found

    def shots(self, firing: Firing) -> Floats:
        """(spots, units): the gain from a volley at each."""
        failed = np.zeros((len(self.spots), len(self.units)))
        for model in self.team if self.foes else ():
            harms = [np.array([fails(w, foe.kit, self.options) for foe in self.foes]) for w in model.weapons]
            failed += _together(
                model,
                [
                    (each @ self._of_unit) / np.maximum(1, reaches @ self._of_unit)
                    for reaches, each in self._fire(model, firing, harms, self.outgoing, self.gaps)
                ],
            )
        for n, unit in enumerate(self.units):
            foes = [foe for foe in self.foes if foe.unit == unit]
            gain = loss(failed[:, n], [(foe.kit, foe.figures) for foe in foes])
            failed[:, n] = gain * (_STILL_THERE if foes[0].remembered else 1)
        return failed

    @cached_property
    def next_shots(self) -> Floats:
        return self.shots(STANDING)

    def dangers(self, *, prone: bool = False) -> Floats:
        """(spots, units): what each would cost it with a volley."""
        failed = np.zeros(self.gaps.shape)
        for n, foe in enumerate(self.foes):
            sees, cover, flank, blocker = self.incoming
            lines = Lines(sees[:, [n]], np.maximum(cover[:, [n]], prone), flank[:, [n]], blocker[:, [n]])
            harms = [fails(weapon, self.lead.kit, self.options)[None] for weapon in foe.weapons]
            fire = self._fire(foe, Firing(pace="still"), harms, lines, self.gaps[:, [n]])
            failed[:, n] = _together(foe, [each[:, 0] for _, each in fire]) * (
                _STILL_THERE if foe.remembered else 1
            )
        team = [(model.kit, model.figures) for model in self.team]
        return loss(failed @ self._of_unit, team) if self.foes else failed

    @cached_property
    def threats(self) -> Floats:
        return self.dangers()

    @cached_property
    def contacts(self) -> Bools:
        """(spots, foes): it would fight that one hand to hand."""
        able = [bool(self.lead.kit.fight and foe.kit.fight and not foe.remembered) for foe in self.foes]
        level = np.abs(self._feet[:, 2:] - [foe.standing.feet for foe in self.foes]) <= self.lead.piece.height
        return np.asarray((self.gaps <= CONTACT) & level & np.array(able, bool))

    @cached_property
    def fights(self) -> Floats:
        """The gain from charging to there. Standing in contact starts no fight."""
        gains = [fight_gain(self.lead.kit, foe.kit, self.options) for foe in self.foes]
        gain = (self.contacts * gains).sum(1) * len(self.team)
        gain[: len(self.team)] = 0
        return np.asarray(gain)

    @cached_property
    def to_go(self) -> Floats:
        """By way of the unit's route, from the corner of it that is best to make for."""
        goal, route = self.task.goal, self.task.route()
        if goal is None:
            return np.zeros(len(self.spots))
        corners = np.array([*route, goal.at])
        legs = np.hypot(*np.diff(corners, axis=0).T)
        legs[-1] += _OVER * (legs[-1] > goal.radius + 1)
        rest = np.r_[np.cumsum(legs[::-1])[::-1], 0]
        ways = np.hypot(*(self.spots[:, None] - corners).T).T + rest
        blocked = self.task.obstructed(self.spots[:, None], corners)
        far = np.where(blocked, ways + rest[0] + _OVER, ways).min(1)
        return np.asarray(np.where(self.there, 0, np.maximum(0, far - goal.radius)))

    @cached_property
    def there(self) -> Bools:
        goal = self.task.goal
        if goal is None or goal.kind != "hold":
            return np.zeros(len(self.spots), bool)
        # Well within, so that it is never a close call.
        reach = self.lead.piece.radius + max(0, goal.radius - CONTACT)
        return np.asarray(np.hypot(*(self.spots - goal.at).T) <= reach)

    def risk(self, threats: Floats) -> Floats:
        """An enemy fires one volley, so what counts most is how much better a target it would make."""
        added = np.maximum(0, threats - _other_targets(self.task))
        return np.asarray(self.task.caution * (_FIRED_AT * threats + _DRAWS_FIRE * added).sum(1))

    @cached_property
    def worth(self) -> Floats:
        """Of ending its activation there, apart from any shot that it takes now."""
        goal, shot = self.task.goal, self.next_shots.max(1, initial=0)
        pull = _PULL[goal.kind] if goal else 0.0
        if goal and goal.kind != "hold":
            pull *= 1 + self.task.intel.turn / _PATIENCE
        if goal and goal.kind == "fight" and not self.lead.riders:
            pull *= max(0, 1 - shot[: len(self.team)].max() / (_GOOD_SHOT * self.strength))
        ground = _HOLDING * self.there + _COVER * self.cover - pull * self.to_go
        worth = self.strength * ground + _NEXT_SHOT * shot + self.fights - self.risk(self.threats)
        return np.asarray(worth)


@lru_cache(maxsize=4)
def _other_targets(task: Task) -> Floats:
    """For each enemy unit, what its best volley at the rest of the side would gain."""
    foes, own = task.foes, task.intel.own
    nearest = sorted(own, key=lambda model: gap(foes, model.point)) if foes else ()
    others = [unit for unit in dict.fromkeys(model.unit for model in nearest) if unit != task.unit]
    best = np.zeros(len({foe.unit for foe in foes}))
    for unit in others[:_MOST_FRIENDS]:
        there = Prospects(task._replace(unit=unit), np.zeros((0, 2)), foes)
        best = np.maximum(best, there.threats.mean(0))
    return best


def _off_the_front(towards: np.ndarray, facing: Floats) -> Bools:
    return np.asarray(np.abs(np.angle(towards * np.exp(-1j * facing))) > math.pi / 4)


def _together(firer: Model, weapons: list[Floats]) -> Floats | float:
    """A figure fires its best weapon, and a machine all of them."""
    if not weapons:
        return 0.0
    return np.asarray(np.max(weapons, 0) if firer.kit.kind == "figure" else np.sum(weapons, 0))
