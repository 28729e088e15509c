"""Rolling a raid, and playing it through until the automatic raiders win as often as they should."""

from collections.abc import Callable
from random import Random
from typing import get_args

from tableumpire.board.inputs.errors import BadInput
from tableumpire.rules.engine.headless import Mapper, player_of, workers
from tableumpire.rules.engine.rolling import AIMS, Difficulty, Progress
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.mission.keys import Kind, Rolled
from tableumpire.rules.stealth.rolling.draft import Draft
from tableumpire.rules.stealth.rolling.forces import cleared
from tableumpire.rules.stealth.rolling.layout import lay_out
from tableumpire.rules.stealth.rolling.tuning import Prospect, Tally, Tuner
from tableumpire.rules.stealth.setup.keys import INFILTRATORS

# Games at a time: at a new setting, and at one that still looks right. Neither depends on the cores.
_FIRST_LOOK, _BATCH = 4, 8
# A raid is taken once it is this likely to be on the aim, and has had this many games of its own.
_SURE, _LEAST_GAMES = 0.9, 48
# The search stops after this many turns of single figures, since a limit in seconds would differ by machine.
_EFFORT = 27_000
_LEAST_IN_ALL, _BEFORE_REFUSING, _MOST_IN_ALL = 32, 64, 400
# Large forces make slow games, so a search that has gone this far over its limit settles for fewer.
_OVERRUN, _FEWEST_GAMES = 1.3, 16
# Another mission is rolled when no setting of this one is as likely as this to be on the aim.
_HOPELESS, _MOST_MISSIONS = 0.2, 4


def roll_raid(
    scenario: Scenario,
    difficulty: Difficulty,
    seed: int,
    tell: Callable[[Progress], None] = lambda progress: None,
    *,
    kind: Kind | None = None,
    cores: int | None = None,
) -> Scenario:
    """The same for the same seed. Its `mission.rolled` says what was measured. May raise BadInput."""
    search = _Search(cleared(scenario), difficulty, seed, kind, tell)
    with workers(cores, _BATCH) as each:
        return search.run(each)


class _Search:
    def __init__(
        self,
        scenario: Scenario,
        difficulty: Difficulty,
        seed: int,
        kind: Kind | None,
        tell: Callable[[Progress], None],
    ) -> None:
        self._scenario, self._difficulty, self._seed, self._tell = scenario, difficulty, seed, tell
        self._random = Random(f"raid {seed}")
        self._kinds: list[Kind] = [kind] if kind else self._random.sample(get_args(Kind), len(get_args(Kind)))
        self._tuners: dict[Draft, Tuner] = {}
        self._games, self._won, self._effort, self._shown = 0, 0, 0, 0.0
        self._draft = self._roll()

    def _roll(self) -> Draft:
        layout = lay_out(self._scenario, self._random, self._kinds)
        self._kinds.sort(key=lambda kind: kind == layout.kind)
        draft = Draft(self._scenario, layout, self._random)
        self._tuners[draft] = Tuner(draft.dials, draft.usual_odds, AIMS[self._difficulty])
        return draft

    def run(self, each: Mapper) -> Scenario:
        while self._spent() < 1 or (not self._won and self._games < _BEFORE_REFUSING):
            tuner = self._tuners[self._draft]
            best = max(tuner.prospects(), key=lambda prospect: prospect.on_aim)
            if best.on_aim >= _SURE and self._tally(self._draft, best).games >= _LEAST_GAMES:
                break
            if best.on_aim < _HOPELESS and len(tuner.tallies) > 2 and len(self._tuners) < _MOST_MISSIONS:
                self._draft = self._roll()
            else:
                self._play(self._draft, best, each)
        draft, best = self._nearest()
        while self._tally(draft, best).games < self._enough():
            self._play(draft, best, each)
            draft, best = self._nearest()
        won, games = self._tally(draft, best)
        return draft.scenario(
            best.setting, Rolled(difficulty=self._difficulty, seed=self._seed, games=games, won=won)
        )

    def _enough(self) -> int:
        return _LEAST_GAMES if self._effort < _OVERRUN * _EFFORT else _FEWEST_GAMES

    def _spent(self) -> float:
        return max(min(self._effort / _EFFORT, self._games / _LEAST_IN_ALL), self._games / _MOST_IN_ALL)

    def _tally(self, draft: Draft, prospect: Prospect) -> Tally:
        return self._tuners[draft].tallies.get(prospect.setting, Tally())

    def _nearest(self) -> tuple[Draft, Prospect]:
        """Of those that have been won, so that none is impossible."""
        tried = [(draft, each) for draft, tuner in self._tuners.items() for each in tuner.prospects()]
        if not (possible := [pair for pair in tried if self._tally(*pair).won]):
            raise BadInput(
                f"The automatic raiders won none of {self._games} trial games on this table. Check that "
                "they can cross it, and that the scenario's options give them a chance."
            )
        return min(possible, key=lambda pair: pair[1].miss)

    def _play(self, draft: Draft, prospect: Prospect, each: Mapper) -> None:
        before, scenario = self._tally(draft, prospect).games, draft.scenario(prospect.setting)
        count = _BATCH if before >= _BATCH else _FIRST_LOOK
        figures = sum(figure.at is not None for figure in scenario.pieces)
        seeds = [f"trial {self._seed} {self._games + n}" for n in range(count)]
        for played, result in enumerate(each(player_of(scenario), seeds), before + 1):
            self._tuners[draft].note(prospect.setting, won=result.winner == INFILTRATORS)
            self._won += result.winner == INFILTRATORS
            self._games += 1
            self._effort += result.turns * figures
            self._shown = min(0.99, max(self._shown, 0.9 * self._spent(), played / (2 * _LEAST_GAMES)))
            self._tell(Progress(self._shown, self._games))
