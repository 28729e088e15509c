"""Rolled raids for tests, with few trial games or none."""

from random import Random

from tableumpire.rules.stealth.mission.keys import Rolled
from tableumpire.rules.stealth.rolling import trials
from tableumpire.rules.stealth.rolling.draft import Draft
from tableumpire.rules.stealth.rolling.forces import cleared
from tableumpire.rules.stealth.rolling.layout import lay_out

KINDS = ["sabotage", "rescue", "steal", "silence", "slip-through"]


def untried(scenario, kind, seed=0, *, hardest=False):
    scenario, random = cleared(scenario), Random(seed)
    draft = Draft(scenario, lay_out(scenario, random, [kind]), random)
    setting = tuple(len(dial.notches) * hardest for dial in draft.dials)
    return draft.scenario(setting, Rolled(difficulty="easy", seed=seed, games=4, won=3))


def in_haste(monkeypatch):
    """Two real games at the easiest setting, in this process."""
    for name in ("_FIRST_LOOK", "_LEAST_GAMES", "_MOST_IN_ALL"):
        monkeypatch.setattr(trials, name, 2)
    monkeypatch.setattr("tableumpire.rules.stealth.rolling.draft.usual_odds", lambda _: -9)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
