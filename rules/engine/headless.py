"""Whole games played by a policy: one, or many on every core."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import lru_cache, partial
from multiprocessing import get_context
from typing import Any, NamedTuple, TypeVar

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.spelling import pick
from tableumpire.board.wording import STORED
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.offers import Spot
from tableumpire.rules.engine.seat import Policy, Seat, at_random
from tableumpire.rules.engine.workers import ctrl_c_held, leave_stopping_to_the_parent
from tableumpire.rules.scenarios.scenario import Scenario

Job = TypeVar("Job")
Done = TypeVar("Done")
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

# A game that lasts longer, or takes more steps in one turn, has stalled.
MOST_TURNS = 100
_MOST_STEPS = 2000


class Result(NamedTuple):
    ending: str | None  # the id of the outcome's reason; None if the game stalled
    winner: str | None  # None for a draw, too
    turns: int
    alarm_turn: int | None
    alarm_at: Spot | None


def policies_for(scenario: Scenario) -> dict[str, Policy]:
    """By name, the best first."""
    policies = dict(ruleset_named(scenario.ruleset).policies())
    policies.setdefault("random", at_random)
    return policies


def policy_named(scenario: Scenario, name: str | None) -> str:
    """The best, if none is named."""
    policies = policies_for(scenario)
    try:
        return next(iter(policies)) if name is None else pick(name, policies)
    except ValueError as error:
        raise BadInput(f"policy: {error}") from None


def play_out(seat: Seat, policy: Policy) -> Result:
    turn, steps = seat.game.turn, 0
    while not seat.game.outcome and turn <= MOST_TURNS and steps < _MOST_STEPS:
        policy(seat)
        turn, steps = seat.game.turn, steps + 1 if seat.game.turn == turn else 0
    outcome = seat.game.outcome
    ending, winner = (outcome.why.id, outcome.winner) if outcome else (None, None)
    return Result(ending, winner, turn, *(seat.alarm or (None, None)))


def play_game(scenario: Scenario, seed: int | str, policy: str | None = None) -> Result:
    """Raises BadInput if the scenario cannot be played with nobody at the table."""
    played, _ = ruleset_named(scenario.ruleset).unattended(scenario)
    return play_out(Seat(played, seed), policies_for(played)[policy_named(played, policy)])


def play_games(
    scenario: Scenario, games: int, seed: int = 0, policy: str | None = None, cores: int | None = None
) -> Generator[Result, None, None]:
    """In order. Each game has a seed of its own, so the number of cores changes nothing."""
    play = player_of(scenario, policy)
    return on_cores(play, [f"{seed} {n}" for n in range(games)], min(games, cores or os.cpu_count() or 1))


def on_cores(
    work: Callable[[Job], Done], jobs: Iterable[Job], cores: int | None = None
) -> Generator[Done, None, None]:
    """Like `map`. Unless `cores` is 1, `work` and its jobs must pickle."""
    with workers(cores) as each:
        yield from each(work, jobs)


@contextmanager
def workers(cores: int | None = None, most: int = 61) -> Iterator[Mapper]:
    """A `map` that keeps its processes, and so their caches, from one call to the next."""
    if (cores := min(cores or os.cpu_count() or 1, most)) == 1:
        yield map
        return
    # A fork would copy the locks of a server's threads. Windows allows no more than 61 workers.
    context = get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    with theirs, ours:
        pool = ProcessPoolExecutor(cores, context, leave_stopping_to_the_parent, (theirs,))
        try:
            yield ctrl_c_held()(pool.map)
        except BaseException:
            # Ctrl-C should not wait for the games in hand.
            ours.close()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


def player_of(scenario: Scenario, policy: str | None = None) -> Callable[[str], Result]:
    """Plays a game for a seed, in whichever process it is sent to."""
    return partial(_play_stored, scenario.model_dump_json(context=STORED), policy)


def _play_stored(scenario: str, policy: str | None, seed: str) -> Result:
    return play_game(_restored(scenario), seed, policy)


# Caches hang on the scenario's identity, so a process keeps one copy for all its games.
_restored = lru_cache(maxsize=1)(Scenario.model_validate_json)
