"""What a defender could shoot at from each cell, and who could shoot at him."""

import numpy as np

from tableumpire.board.ground import Floats, Ints
from tableumpire.board.sight import CLEAR
from tableumpire.rules.stealth.hunting import stakes
from tableumpire.rules.stealth.hunting.grid import GLIMPSE, Eye, Grid
from tableumpire.rules.stealth.hunting.situation import Lead, Situation
from tableumpire.rules.stealth.hunting.suspicion import elsewhere, eye_of

# So many cells stand for the whole map.
_SAMPLES = 12
# Less of a target than this may be none at all for the real piece.
_SURELY = 0.05
# Of the harm of being shot at, what is left in cover, where a shock leaves him able to shoot back.
_IN_COVER = 0.8


def _whereabouts(grid: Grid, leads: tuple[Lead, ...], worths: Floats) -> tuple[list[Eye], Floats]:
    """Some places where raiders may be, and (leads, places) the chance that each is at each."""
    weights = np.array([lead.weight for lead in leads])[:, None]
    exact = [n for n, lead in enumerate(leads) if lead.trail.still > 0.05]
    eyes = [eye_of(leads[n].trail) for n in exact]
    stills = weights * np.diag([lead.trail.still for lead in leads])[:, exact]
    maps = weights * np.array([elsewhere(grid, lead.trail) for lead in leads]).reshape(worths.shape)
    if not maps.any():
        return eyes, stills
    # Systematic sampling, thickest where it matters most. Each cell's chance goes to the nearest sample.
    total = np.cumsum((maps * worths).sum(0))
    cells = np.unique(np.searchsorted(total, total[-1] * (np.arange(_SAMPLES) + 0.5) / _SAMPLES))
    nearest = grid.walks[:, cells].argmin(1)[:, None] == np.arange(len(cells))
    return [*eyes, *map(grid.eye, cells)], np.hstack([stills, maps @ nearest])


class Outlook:
    """Arrays are (leads, cells) unless they say otherwise, and are filled in only for the cells asked for."""

    def __init__(self, situation: Situation, cells: Ints) -> None:
        grid, leads, worths = situation.grid, situation.leads, stakes.worths(situation)
        eyes, chances = _whereabouts(grid, leads, worths)
        shown = np.zeros((len(eyes), len(grid)))
        shown[:, cells] = grid.shown(eyes, cells)
        self._sees = shown >= GLIMPSE
        # A shot that is moved for must be there on arrival, so these lines are tried from his own end.
        in_sight = {eye_of(lead.trail) for lead in leads if lead.in_sight}
        known = np.flatnonzero([eye in in_sight for eye in eyes])
        self._sees[np.ix_(known, cells)] = grid.shows([eyes[n] for n in known], cells) > _SURELY
        prizes = chances * worths[:, [grid.under(eye) for eye in eyes]]
        self._prizes: Floats = prizes.sum(0)
        self.targets: Floats = prizes @ self._sees
        self.shot = _best_of(self.targets, chances @ self._sees)  # (cells)
        self.lost = np.array([not lead.in_sight for lead in leads], bool)  # (leads)
        self.find = _best_of(self.targets[self.lost], chances[self.lost] @ self._sees)  # (cells)
        harm = np.where((shown < CLEAR) | grid.in_cover, _IN_COVER, 1) * (shown > 0)
        self.fire: Floats = (chances @ harm) * np.array([not lead.helpless for lead in leads])[:, None]

    def view(self, cells: Ints, comrades: Ints) -> Floats:
        """(cells): the worth of all that each overlooks. What comrades see too is shared with them."""
        return np.asarray(self._prizes / (1 + self._sees[:, comrades].sum(1)) @ self._sees[:, cells])


def _best_of(targets: Floats, chances: Floats) -> Floats:
    """He has one shot, so a target counts only if no better one turns up."""
    order = np.argsort(-targets / np.maximum(chances, 1e-9), axis=0, kind="stable")
    targets, chances = np.take_along_axis(targets, order, 0), np.take_along_axis(chances, order, 0)
    none_better = np.cumprod(np.vstack([np.ones(chances.shape[1]), 1 - chances]), 0)[:-1]
    return np.asarray((targets * none_better).sum(0))
