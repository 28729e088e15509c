"""The turns before the alarm: confirming the infiltrators' moves, and moving the sentries."""

from collections.abc import Sequence

import shapely

from tableumpire.board.paths import cut, length_of
from tableumpire.board.wording import say
from tableumpire.rules.engine import last_word
from tableumpire.rules.engine.commands import Overrule
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.fight import alarm
from tableumpire.rules.stealth.pressure import contacts, whims
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.raid import change_raid, guide, next_turn, raid_of
from tableumpire.rules.stealth.raiders import exits
from tableumpire.rules.stealth.raiders.moving import make_move
from tableumpire.rules.stealth.sentries.patrols import SentryMove, guard_changes, next_moves
from tableumpire.rules.stealth.sentries.routes import roll_missing_routes
from tableumpire.rules.stealth.setup.hidden import reveal_those_seen
from tableumpire.rules.stealth.setup.keys import INFILTRATORS
from tableumpire.rules.stealth.setup.table_dice import lift_noises
from tableumpire.rules.stealth.spotting.sightings import (
    going_of,
    is_news,
    only_suspects,
    spottings,
    spottings_next,
    spottings_now,
    who,
)
from tableumpire.rules.stealth.spotting.watch import Spotting


def is_quiet(ruling: Ruling) -> bool:
    return raid_of(ruling.game).phase == "stealth" and not ruling.game.outcome


def confirm(ruling: Ruling, name: str) -> bool:
    """Makes his provisional move, if he has one. False once the alarm is up."""
    if ruling.game.pieces[name].move:
        quiet, stride = is_quiet(ruling), make_move(ruling, name)
        if quiet:
            reveal_those_seen(ruling)
            _heed(ruling, spottings(ruling.game, [going_of(ruling.game, name, stride)]))
    return is_quiet(ruling)


def let_them_stand(ruling: Ruling, names: Sequence[str]) -> None:
    """In blind play: each is judged where he is put down. If nobody sees him, he may go on from there."""
    if not names:
        return
    reveal_those_seen(ruling)
    for name in names:
        game = ruling.game
        if is_quiet(ruling) and any(is_news(game, each) for each in spottings(game, [going_of(game, name)])):
            confirm(ruling, name)
    last_word.carry_on(ruling)


def _heed(ruling: Ruling, found: Sequence[Spotting]) -> None:
    alarming, unseen = _sift(ruling, found, walking=False)
    for spotting in unseen:
        _rule_unseen(ruling, spotting)
    if alarming:
        alarm.raise_for(ruling, alarming)


def _sift(
    ruling: Ruling, found: Sequence[Spotting], *, walking: bool
) -> tuple[Spotting | None, list[Spotting]]:
    """The first spotting that raises the alarm, and those before it that the players ruled out."""
    unseen: list[Spotting] = []
    for spotting in found:
        if not is_news(ruling.game, spotting) or not contacts.is_a_guard(ruling, spotting.sentry):
            continue
        if not alarm.is_seen(ruling, spotting, walking=walking):
            unseen.append(spotting)
        elif only_suspects(ruling.game, spotting):
            alarm.arouse_suspicion(ruling, spotting)
        else:
            return spotting, unseen
    return None, unseen


def _rule_unseen(ruling: Ruling, spotting: Spotting) -> None:
    """So that it is not asked again until one of them moves."""
    if ruling.game.pieces[spotting.target].place:
        last_word.overrule(ruling, Overrule(observer=spotting.sentry, target=spotting.target, spotted=False))


def end_turn(ruling: Ruling) -> None:
    exits.ask_about_missing(ruling, confirm)
    for name in ruling.game.on_table(INFILTRATORS):
        confirm(ruling, name)
    mission.decide(ruling)
    if is_quiet(ruling):
        _heed(ruling, spottings_now(ruling.game))
    if is_quiet(ruling) and guard_changes(ruling.game):
        _change_the_guard(ruling)
    if is_quiet(ruling):
        roll_missing_routes(ruling)
        whims.indulge(ruling)
        _sentries_turn(ruling)
    if is_quiet(ruling):
        reveal_those_seen(ruling)
        # One who was only glimpsed, on the players' word, may since have gone still.
        ruling.change(overrulings=tuple(each for each in ruling.game.overrulings if not each.word.spotted))
        next_turn(ruling)


def _change_the_guard(ruling: Ruling) -> None:
    ruling.log("guard", say("guard-changes", "The guard changes."), tone="warning")
    for name in raid_of(ruling.game).bodies:
        if (state := ruling.game.pieces.get(name)) and state.out and state.at:
            why = say("missed-at-roll-call", "{piece} is missed at the change of guard.", name)
            alarm.raise_alarm(ruling, why, name, state.at.point)
            return
    whims.reroute_all(ruling)


def _sentries_turn(ruling: Ruling) -> None:
    """All choose their goals first, then walk in order. The one who raises the alarm stops where he sees."""
    moves, found = next_moves(ruling.game), spottings_next(ruling.game)
    change_raid(ruling, noises=tuple(noise.but(fresh=False) for noise in raid_of(ruling.game).noises))
    for move in moves:
        his = sorted((each for each in found if each.sentry == move.name), key=lambda each: each.step)
        alarming, unseen = _sift(ruling, his, walking=True)
        if alarming:
            _walk(ruling, _until(ruling, move, alarming))
            alarm.raise_for(ruling, alarming)
            return
        if ruling.game.pieces[move.name].place:
            _walk(ruling, move)
        for spotting in unseen:
            _rule_unseen(ruling, spotting)
    if reached := {number for move in moves for number in move.reached}:
        lift_noises(
            ruling, reached, say("noise-searched", "A sentry finds nobody at the noise, and it is lifted.")
        )


def _until(ruling: Ruling, move: SentryMove, spotting: Spotting) -> SentryMove:
    if len(move.path) < 2:
        return move
    path = cut(move.path, shapely.LineString(move.path).project(shapely.Point(spotting.eye)))
    stance = ruling.game.stance_at(move.name, path[-1], spotting.facing)
    return move._replace(
        path=path,
        stance=stance,
        what=say("stops-to-spot", "stops where he spots {text}.", who(ruling.game, spotting)),
    )


def _walk(ruling: Ruling, move: SentryMove) -> None:
    game, name = ruling.game, move.name
    if move.patrol:
        change_raid(ruling, patrols={**raid_of(game).patrols, name: move.patrol})
    if not move.stirs(game.place(name)):
        return
    # A word on what he spots was given for the way he faced then.
    ruling.change(
        overrulings=tuple(o for o in game.overrulings if o.word.observer != name or o.word.spotted is None)
    )
    did = say("walks", "walks {length}", length_of(move.path)) if len(move.path) > 1 else "turns"
    ruling.log(
        "move",
        say("sentry-moves", "{piece} {text}.", name, did),
        name,
        path=move.path,
        secret=game.pieces[name].secret,
    )
    # The reason names his next point.
    ruling.log("route", say("sentry-why", "{piece} {text}", name, move.what), name, secret=True)
    guide(ruling, name, move.stance, "" if is_blind(game) else move.why, move.path)
