"""Where each sentry goes next, and why."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from tableumpire.board.ground import Board
from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.paths import Way, length_of
from tableumpire.board.pieces import Stance, bearing, turn_between
from tableumpire.board.wording import Message, Text, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.sentries.crowd import Crowd
from tableumpire.rules.stealth.sentries.walks import SHUFFLE, Plan, Walk, nearest_noise
from tableumpire.rules.stealth.setup.keys import DEFENDERS, is_patroller
from tableumpire.rules.stealth.setup.options import Options, options_of
from tableumpire.rules.stealth.state import Patrol


class SentryMove(NamedTuple):
    name: str
    path: Way
    stance: Stance  # where it ends
    what: Text  # reads on from his name
    patrol: Patrol | None = None  # his orders afterwards
    reached: tuple[int, ...] = ()  # noises, by number

    @property
    def why(self) -> Message:
        return say("capital", "{Text}", self.what)

    def stirs(self, post: Stance) -> bool:
        return len(self.path) > 1 or abs(turn_between(post.facing, self.stance.facing)) > 0.01


@by_identity
def next_moves(game: Game) -> tuple[SentryMove, ...]:
    """In order: each sentry finds the earlier ones where they have got to."""
    raid, crowd, moves = raid_of(game), Crowd(game), []
    for name in game.on_table(DEFENDERS):
        post = game.place(name)
        if not is_patroller(game.figure(name)):
            move = _keep_post(game, name)
        elif name not in raid.patrols:
            move = SentryMove(name, (post.point,), post, "waits: his route has not been rolled.")
        elif (patrol := raid.patrols[name]).halted:
            move = SentryMove(name, (post.point,), post, "stops to listen.", patrol.but(halted=False))
        else:
            plan = _planner(game.scenario)(raid.points, raid.noises, name, post.point, patrol)
            move = _follow(game, name, plan, crowd)
        crowd.move(name, move.stance)
        moves.append(move)
    return tuple(moves)


@by_identity
def _planner(scenario: Scenario) -> Callable[..., Plan]:
    """Plans are remembered, so that an infiltrator's move costs no path-finding."""
    return lru_cache(maxsize=2048)(lambda *given: Walk(scenario, *given).plan())


@lru_cache(maxsize=4096)
def stance_after(board: Board, path: Way) -> Stance:
    """He faces the way he last walked."""
    return board.stance(*path[-1], bearing(path[-2], path[-1]))


def earshot(game: Game, name: str) -> float:
    """How near a new noise would have to be for him to face it, or make for it."""
    raid, options, post = raid_of(game), options_of(game.scenario), game.place(name).point
    if not is_patroller(game.figure(name)):
        return min([_heard_from_a_post(options), *(math.dist(post, noise.at) for noise in raid.noises)])
    if name not in raid.patrols:
        return 0.0
    return Walk(game.scenario, raid.points, raid.noises, name, post, raid.patrols[name]).earshot()


def _heard_from_a_post(options: Options) -> float:
    return min(options.chart.open[1], options.hearing or math.inf)


def guard_changes(game: Game, turns_ago: int = 0) -> bool:
    """Whether it does so in that sentries' turn."""
    every, turn = options_of(game.scenario).guard_change, game.turn - turns_ago
    return every > 0 and turn > 0 and turn % every == 0


def _keep_post(game: Game, name: str) -> SentryMove:
    post, reach = game.place(name), _heard_from_a_post(options_of(game.scenario))
    about = post._replace(facing=(post.facing + 180) % 360)
    if guard_changes(game):
        return SentryMove(name, (post.point,), about, "faces about for the change of guard.")
    gaps = {noise: math.dist(post.point, noise.at) for noise in raid_of(game).noises}
    noise = nearest_noise({noise: gap for noise, gap in gaps.items() if ROUNDING < gap <= reach + ROUNDING})
    if noise is None and guard_changes(game, turns_ago=1):
        return SentryMove(name, (post.point,), about, "takes up his watch again.")
    if noise is None:
        return SentryMove(name, (post.point,), post, "holds his post.")
    why = say("faces-noise", "holds his post and faces the noise {length} away.", gaps[noise])
    return SentryMove(name, (post.point,), post._replace(facing=bearing(post.point, noise.at)), why)


def _follow(game: Game, name: str, plan: Plan, crowd: Crowd) -> SentryMove:
    path, in_the_way = crowd.stop_short(name, plan.path, plan.other_dice)
    first, last = plan.milestones[0], plan.milestones[-1]
    ending: Text
    if in_the_way:
        walked, ending = length_of(path), _stops_short(game, in_the_way)
        # He is as near to a noise as he can stand; and to a point, once he cannot take another step.
        if first.patrol.noise is None and walked > SHUFFLE:
            last = [each for each in plan.milestones if each.walked <= walked + ROUNDING][-1]
    elif last is first:
        ending = ""
    elif plan.milestones[1].cut_off:
        ending = ", but finds no way there"
    else:
        ending = (
            ", and arrives" if length_of(path) <= plan.milestones[1].walked else ", arrives and carries on"
        )
    stance = stance_after(game.board, path) if len(path) > 1 else game.place(name)
    return SentryMove(
        name,
        path,
        stance,
        say("sentry-move", "{text}{text}{text}.", plan.why.deed, ending, plan.why.reason),
        last.patrol,
        last.reached,
    )


def _stops_short(game: Game, of: str) -> Text:
    if of not in game.pieces:
        return f", and stops short of {of}"
    return (
        ", and stops short"
        if game.pieces[of].secret
        else say("stops-short-of", ", and stops short of {piece}", of)
    )
