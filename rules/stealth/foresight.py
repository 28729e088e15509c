"""What the page foretells before the alarm: who would be seen, and where the sentries go. Blind, nothing."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from tableumpire.board.wording import say
from tableumpire.rules.engine.offers import Mark, Notice, Tone
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.raid import points_of, raid_of
from tableumpire.rules.stealth.raiders.moving import defenders_are_moving
from tableumpire.rules.stealth.sentries.patrols import guard_changes, next_moves
from tableumpire.rules.stealth.setup.keys import is_patroller
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.spotting.sightings import (
    foreseen,
    is_on_the_way,
    only_suspects,
    raises_the_alarm,
    spottings_next,
    spottings_now,
    who,
)
from tableumpire.rules.stealth.spotting.watch import Spotting

# More warnings of one kind than this are not read.
_MOST_NOTICES = 6


def _is_secret(game: Game, spotting: Spotting) -> bool:
    return game.pieces[spotting.sentry].secret or game.pieces[spotting.target].secret


def _tone(game: Game, spotting: Spotting) -> Tone:
    return "danger" if raises_the_alarm(game, spotting) else "warning"


def spotting_line(game: Game, spotting: Spotting) -> Mark:
    seen = "glimpsed" if only_suspects(game, spotting) else "spotted"
    return _line(spotting, seen, _tone(game, spotting), _is_secret(game, spotting))


@lru_cache(maxsize=1024)
def _line(spotting: Spotting, seen: str, tone: Tone, secret: bool) -> Mark:
    return Mark(
        kind="line",
        points=(spotting.eye, spotting.spot),
        label=seen if spotting.spotted else "too close to call",
        why=spotting.why,
        tone=tone,
        piece=spotting.target,
        secret=secret,
    )


def _gravest(game: Game, spottings: Iterable[Spotting]) -> list[Spotting]:
    """One for each target: an alarm before a doubt about one, and that before a glimpse."""
    found: dict[str, Spotting] = {}
    for each in sorted(spottings, key=lambda each: (only_suspects(game, each), not each.spotted)):
        found.setdefault(each.target, each)
    return list(found.values())


def _spotting_notices(game: Game) -> Iterator[Notice]:
    for spotting in _gravest(game, spottings_now(game)):
        glimpse = spotting.spotted and only_suspects(game, spotting)
        verb = "glimpses" if glimpse else "spots" if spotting.spotted else "may spot"
        when = " on the way" if is_on_the_way(game, spotting) else ""
        text = say(
            "spotting-now",
            "{piece} {text} {text}{text}: {text}.",
            spotting.sentry,
            verb,
            who(game, spotting),
            when,
            spotting.why,
        )
        yield Notice(
            text=say("only-a-glimpse", "{text} This once it only counts as a noise.", text)
            if glimpse
            else text,
            tone=_tone(game, spotting),
            piece=spotting.target,
            secret=_is_secret(game, spotting),
        )


def _forecast(game: Game) -> Iterator[Notice]:
    # While a move of theirs is being made or ruled on, "his next move" would be read as that one.
    if game.question or defenders_are_moving(game):
        return
    now = [spotting for spotting in spottings_now(game) if spotting.spotted]
    seen, caught = (
        {each.target for each in now},
        {each.target for each in now if raises_the_alarm(game, each)},
    )
    coming = (
        each
        for each in spottings_next(foreseen(game))
        if each.target not in (seen if only_suspects(game, each) else caught)
    )
    may_stray = options_of(game.scenario).restless or guard_changes(game)
    for spotting in _gravest(game, coming)[:_MOST_NOTICES]:
        fickle = may_stray and is_patroller(game.figure(spotting.sentry))
        will = "may" if not spotting.spotted else "is likely to" if fickle else "will"
        verb = "glimpse" if only_suspects(game, spotting) else "see"
        text = say(
            "spotting-next",
            "{piece} {text} {text} {text} on his next move: {text}.",
            spotting.sentry,
            will,
            verb,
            who(game, spotting),
            spotting.why,
        )
        yield Notice(text=text, piece=spotting.target, secret=True)


def _plans(game: Game) -> Iterator[Mark]:
    raid, points = raid_of(game), points_of(game)
    for route in dict.fromkeys(
        tuple(sorted(p.route)) if len(p.route) <= 3 else p.route for p in raid.patrols.values()
    ):
        if len(stops := [points[number] for number in route if number in points]) > 1:
            yield Mark(kind="route", points=(*stops, *stops[: len(stops) > 2]), secret=True)
    for move in next_moves(foreseen(game)):
        if move.stirs(game.place(move.name)):
            kind = "arrow" if len(move.path) > 1 else "ghost"
            yield Mark(
                kind=kind,
                points=move.path,
                facing=move.stance.facing,
                why=move.why,
                piece=move.name,
                secret=True,
            )


def marks(game: Game) -> list[Mark]:
    """The routes, the next moves, and who is seen."""
    return (
        []
        if is_blind(game)
        else [*_plans(game), *(spotting_line(game, each) for each in spottings_now(game))]
    )


def warnings(game: Game) -> list[Notice]:
    return [] if is_blind(game) else list(_spotting_notices(game))


def forecast(game: Game) -> list[Notice]:
    return [] if is_blind(game) else list(_forecast(game))


def alarming(game: Game) -> Spotting | None:
    known = () if is_blind(game) else (each for each in spottings_now(game) if not _is_secret(game, each))
    return next((each for each in known if _tone(game, each) == "danger"), None)
