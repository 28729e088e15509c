"""Which setting of the dials to try next, given the trial games so far.

The log-odds of a win are a Gaussian process over settings: each notch has an uncertain effect, and each
setting a quirk of its own. So every game tells of every setting, and few are spent far from the aim.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tableumpire.board.ground import Floats
from tableumpire.rules.stealth.rolling.dials import Dial

# How many notches each dial is turned.
Setting = tuple[int, ...]

# A chance of winning within this of the aim is on it.
NEAR = 0.1
# Standard deviations, in log-odds: of the usual raid, and of a quirk.
_USUAL, _QUIRK = 2.0, 0.25
# More doubt in each notch sends the search to settings that are plainly far from the aim.
_DOUBTED, _YIELDING = 0.6, 0.5
_NEWTON_STEPS = 12


class Tally(NamedTuple):
    won: int = 0
    games: int = 0


class Prospect(NamedTuple):
    setting: Setting
    on_aim: float  # how likely
    miss: float  # the root mean square by which its chance of a win misses the aim


class Tuner:
    def __init__(self, dials: Sequence[Dial], usual_odds: float, aim: float) -> None:
        self._dials, self._usual_odds, self._aim = dials, usual_odds, aim
        self.tallies: dict[Setting, Tally] = {}
        notches = [notch for dial in dials for notch in dial.notches]
        self._effects = np.array([notch.effect for notch in notches])
        self._doubts = np.array([dial.doubt for dial in dials for _ in dial.notches])
        self._usual = np.array([notch.when <= 0 for notch in notches], float)
        self._ladder = [
            tuple(sum(notch.when <= when for notch in dial.notches) for dial in dials)
            for when in sorted({-math.inf, *(notch.when for notch in notches)})
        ]

    def note(self, setting: Setting, *, won: bool) -> None:
        before = self.tallies.get(setting, Tally())
        self.tallies[setting] = Tally(before.won + won, before.games + 1)

    def prospects(self) -> list[Prospect]:
        """Of the ladder from easiest to hardest, of what was tried, and of all one notch from that."""
        beside = [
            (*setting[:n], turned, *setting[n + 1 :])
            for setting in self.tallies
            for n, dial in enumerate(self._dials)
            for turned in (setting[n] - 1, setting[n] + 1)
            if 0 <= turned <= len(dial.notches)
        ]
        settings = list(dict.fromkeys([*self.tallies, *self._ladder, *beside]))
        mean, spread = self._posterior(settings)
        steps = np.linspace(-3.5, 3.5, 281)
        weights = np.exp(-(steps**2) / 2) / np.exp(-(steps**2) / 2).sum()
        misses = _chance(mean[:, None] + spread[:, None] * steps) - self._aim
        # Rounded, so that machines whose last digits differ still choose alike.
        on_aim, miss = np.round(
            [(np.abs(misses) <= NEAR) @ weights, np.sqrt(misses**2 @ weights)], 4
        ).tolist()
        return list(map(Prospect, settings, on_aim, miss))

    def _posterior(self, settings: list[Setting]) -> tuple[Floats, Floats]:
        """By Laplace's approximation. Those that were tried come first."""
        turned = [
            [
                n < each
                for each, dial in zip(setting, self._dials, strict=True)
                for n in range(len(dial.notches))
            ]
            for setting in settings
        ]
        changes = np.array(turned, float) - self._usual
        prior = self._usual_odds - changes @ self._effects
        variances = expected = (_DOUBTED * (self._effects + self._doubts)) ** 2
        tried = len(self.tallies)
        won, games = np.array(list(self.tallies.values()), float).reshape(-1, 2).T
        odds, mean = np.log((won + 0.5) / (games - won + 0.5)), prior
        for _ in range(_NEWTON_STEPS):
            covariance = _USUAL**2 + (changes * variances) @ changes.T + _QUIRK**2 * np.eye(len(settings))
            chance = _chance(odds)
            noise = 1 / (games * chance * (1 - chance) + 1e-6)
            gain = np.linalg.solve(covariance[:tried, :tried] + np.diag(noise), covariance[:tried]).T
            mean = prior + gain @ (odds + noise * (won - games * chance) - prior[:tried])
            odds += np.clip(mean[:tried] - odds, -1, 1)
            # Heavy tails: a notch that has surprised us is doubted more, so the guess yields to the games.
            pull = np.linalg.solve(covariance[:tried, :tried], mean[:tried] - prior[:tried])
            variances = expected + _YIELDING * (variances * (pull @ changes[:tried])) ** 2
        return mean, np.sqrt(np.diag(covariance) - (gain * covariance[:, :tried]).sum(1))


def _chance(odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(odds, -30, 30))))
