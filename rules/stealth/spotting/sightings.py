"""Who is spotted in a game, now and on the sentries' next move, with the players' word applied."""

import math
from collections.abc import Sequence

from tableumpire.board.paths import cut, length_of
from tableumpire.board.ranges import Standing
from tableumpire.board.wording import Message, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.commands import Overrule
from tableumpire.rules.engine.offers import Verdict
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.stealth.raid import make_noise, raid_of
from tableumpire.rules.stealth.raiders.paces import Stride, stride_of
from tableumpire.rules.stealth.sentries.patrols import SentryMove, next_moves
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.spotting.watch import Conduct, Going, Spotting, Watch, Watches, judge_pair

# What the players say of sight or range where a move ends covers this much of the way there.
_WORD_COVERS = 1.0
# A body's height: about the depth of a miniature laid on its back.
_LYING_MM = 8


_watches = by_identity(Watches)


def going_of(game: Game, name: str, stride: Stride | None = None) -> Going:
    """`stride` is a move that has just been confirmed; a provisional one is found here."""
    state = game.pieces[name]
    if stride is None and state.move:
        stride = stride_of(game, name)
    return Going(game.standing(name), stride.path if stride else (), _conduct(state.status, stride))


def _conduct(status: tuple[str, ...], stride: Stride | None) -> Conduct:
    if "fired" in status:
        return "firing"
    if stride and stride.pace != "sneak":
        return "moving"
    if "sneaking" not in status and ("moved" in status or "bouncing" in status):
        return "moving"
    return "sneaking" if stride or "sneaking" in status else "still"


@by_identity
def goings_of(game: Game) -> tuple[Going, ...]:
    return tuple(going_of(game, name) for name in game.on_table(INFILTRATORS))


def bodies_of(game: Game) -> list[Going]:
    """Those that would raise the alarm."""
    if not options_of(game.scenario).bodies_raise_the_alarm:
        return []
    states = {name: game.pieces[name] for name in raid_of(game).bodies if name in game.pieces}
    return [
        Going(Standing(game.figure(name).but(height_mm=_LYING_MM), state.at), (), "lying")
        for name, state in states.items()
        if state.out and state.at
    ]


def _posts(game: Game) -> tuple[Going, ...]:
    return tuple(Going(game.standing(name)) for name in game.on_table(DEFENDERS))


def _walks(game: Game, moves: Sequence[SentryMove]) -> tuple[Going, ...]:
    return tuple(
        Going(Standing(game.figure(move.name), move.stance), move.path if len(move.path) > 1 else ())
        for move in moves
    )


def _from_the_posts(game: Game, targets: Sequence[Going]) -> list[Spotting]:
    return _watches(game.scenario).spottings(_posts(game), targets)


def _words(game: Game) -> dict[tuple[str, str], Overrule]:
    """By sentry and target. A range that was taped either way round holds for both."""
    words = {}
    for pair, word in tape_of(game).words.items():
        sentry, target = pair if game.figure(pair[0]).side == DEFENDERS else reversed(pair)
        said = tape_of(game).word(sentry, target)
        if word.range is not None:
            said = (said or Overrule(observer=sentry, target=target)).but(range=tape_of(game).range(*pair))
        if said and game.figure(sentry).side != game.figure(target).side:
            words[sentry, target] = said
    return words


def spottings(game: Game, goings: Sequence[Going]) -> list[Spotting]:
    """From where the sentries stand, along the whole of each path. Sure ones come first."""
    words, by_name = _words(game), {going.name: going for going in goings}
    found = [each for each in _from_the_posts(game, goings) if (each.sentry, each.target) not in words]
    for (sentry, target), word in words.items():
        if target in by_name:
            found += _by_their_word(game, sentry, by_name[target], word)
    return sorted(found, key=lambda each: each.spotted is None)


def _by_their_word(game: Game, sentry: str, going: Going, word: Overrule) -> list[Spotting]:
    at_the_end = judge_pair(game.scenario, game.standing(sentry), going, word)
    if at_the_end.spotted is not False:
        return [at_the_end]
    if word.spotted is False or length_of(going.path) <= _WORD_COVERS:
        return []
    path = cut(going.path, length_of(going.path) - _WORD_COVERS)
    stance = game.stance_at(going.name, path[-1], going.standing.stance.facing, going.standing.stance.error)
    earlier = Going(Standing(going.standing.piece, stance), path, going.conduct)
    return [each for each in _from_the_posts(game, [earlier]) if each.sentry == sentry]


@by_identity
def spottings_now(game: Game) -> list[Spotting]:
    return spottings(game, [*goings_of(game), *bodies_of(game)])


def spottings_next(game: Game) -> list[Spotting]:
    """By those who walk or turn in the sentries' next move, if the infiltrators stay where they are."""
    stirring = [move for move in next_moves(game) if move.stirs(game.place(move.name))]
    targets = [*(going._replace(path=()) for going in goings_of(game)), *bodies_of(game)]
    return _watches(game.scenario).spottings(_walks(game, stirring), targets)


def who(game: Game, spotting: Spotting) -> Message:
    return (
        say("body", "{piece}'s body", spotting.target)
        if game.pieces[spotting.target].out
        else say("piece", "{piece}", spotting.target)
    )


def only_suspects(game: Game, spotting: Spotting) -> bool:
    """Under the slower alarm: a distant spotting, in the first turn that this infiltrator is seen."""
    if options_of(game.scenario).alarm != "suspicion" or spotting.close or game.pieces[spotting.target].out:
        return False
    return raid_of(game).glimpsed.get(spotting.target, game.turn) == game.turn


def is_news(game: Game, spotting: Spotting) -> bool:
    """A second glimpse in one turn adds nothing to the first."""
    return not (only_suspects(game, spotting) and spotting.target in raid_of(game).glimpsed)


def raises_the_alarm(game: Game, spotting: Spotting) -> bool:
    return bool(spotting.spotted) and not only_suspects(game, spotting)


@by_identity
def foreseen(game: Game) -> Game:
    """With the noises that ending the turn would make, which the sentries' next move must answer."""
    runs = [stride_of(game, name) for name in game.on_table(INFILTRATORS) if game.pieces[name].move]
    glimpses = {
        each.target: each.spot
        for each in reversed(spottings_now(game))
        if each.spotted and only_suspects(game, each) and is_news(game, each)
    }
    draft = Ruling(game)
    for at in (*(stride.path[-1] for stride in runs if stride.pace == "run"), *glimpses.values()):
        make_noise(draft, at)
    return draft.game


def is_on_the_way(game: Game, spotting: Spotting) -> bool:
    place = game.pieces[spotting.target].place
    return place is not None and math.dist(spotting.spot, place.point) > 0.01


def verdict(game: Game, observer: str, target: str) -> Verdict:
    """Where the two stand. A spotting earlier on a provisional move is added to the reason."""
    measured = tape_of(game).verdict(observer, target)
    if (game.figure(observer).side, game.figure(target).side) != (DEFENDERS, INFILTRATORS):
        return measured
    going = going_of(game, target)
    found = judge_pair(game.scenario, game.standing(observer), going, _words(game).get((observer, target)))
    why = found.why
    if going.path and not found.spotted:
        seen = [each for each in spottings_now(game) if each[:3] == (observer, target, True)]
        why = (
            say("spotted-on-the-way", "{text}; but spotted on the way: {text}", why, seen[0].why)
            if seen
            else why
        )
    return measured.but(
        distance=found.distance,
        spotted=found.spotted,
        too_close=found.spotted is None,
        why=why,
        reported={"spotted": found.spotted},
    )


def watch_of(game: Game, *, walking: bool) -> Watch:
    """From where the sentries stand, or along their next walks."""
    return _watches(game.scenario).of(_walks(game, next_moves(game)) if walking else _posts(game))
