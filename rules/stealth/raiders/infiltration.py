"""What the infiltrators may do before the alarm."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tableumpire.board.wording import Text, say
from tableumpire.rules.engine import last_word
from tableumpire.rules.engine.commands import Overrule
from tableumpire.rules.engine.moves import whereabouts
from tableumpire.rules.engine.offers import Action
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Errand, Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.stealth import mission, turns
from tableumpire.rules.stealth.fight import alarm, combat
from tableumpire.rules.stealth.fight.shooting import targets_of
from tableumpire.rules.stealth.pressure import contacts
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.raid import activation_of, change_activation
from tableumpire.rules.stealth.raiders import exits
from tableumpire.rules.stealth.raiders.activations import in_words
from tableumpire.rules.stealth.raiders.distractions import distraction_offer, thrown_die_offers
from tableumpire.rules.stealth.raiders.kills import kill_offers
from tableumpire.rules.stealth.raiders.moving import defenders_are_moving, moving_offers
from tableumpire.rules.stealth.raiders.paces import conformed, sneak_faults, stride_of
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.setup.table_dice import dice_offers
from tableumpire.rules.stealth.spotting.sightings import spottings_now, who
from tableumpire.rules.stealth.spotting.watch import Spotting
from tableumpire.rules.stealth.state import Pace


def offers(game: Game) -> Iterator[Offer]:
    """While the sentries are being moved the next turn keeps out of the way, or a stray tap could end it."""
    waiting = defenders_are_moving(game)
    for offer in _offers(game):
        yield (
            offer.but(primary=False, minor=not offer.action.piece)
            if waiting and offer.action.primary
            else offer
        )


def _offers(game: Game) -> Iterator[Offer]:
    names = game.on_table(INFILTRATORS)
    yield from mission.task_offers(game, names, turns.confirm)
    why = "Confirms every move. Then the sentries go."
    yield Offer(Action(id="end-turn", label="End the turn", why=why, primary=True), turns.end_turn)
    yield from _rulings(game)
    yield from kill_offers(game)
    with_a_shot = _those_with_a_shot(game)
    for name in names:
        if game.pieces[name].move:
            yield from _pace_offers(game, name)
        yield from moving_offers(game, name)
        yield distraction_offer(game, name)
        if name in with_a_shot:
            action = Action(id="shoot", label="Open fire", piece=name, why="Any shot raises the alarm.")
            yield Offer(action, _open_fire, name)
    yield from exits.exit_offers(game, turns.confirm)
    yield from dice_offers(game)
    yield from thrown_die_offers(game)
    yield Offer(Action(id="alarm", label="Raise the alarm", minor=True), _raise_by_word)


def _raise_by_word(ruling: Ruling) -> None:
    game = ruling.game
    pairs = [(d, i) for d in game.on_table(DEFENDERS) for i in game.on_table(INFILTRATORS)]
    nearest = min(pairs, key=lambda pair: tape_of(game).range(*pair), default=None)
    alarm.raise_alarm(
        ruling, "The players raise it.", None, game.place(nearest[1]).point if nearest else None
    )


def _rulings(game: Game) -> Iterator[Offer]:
    """One tap settles a doubt or overrules a spotting."""
    for spotting in () if is_blind(game) else spottings_now(game):
        sentry, target = spotting.sentry, spotting.target
        if game.pieces[sentry].secret or game.pieces[target].out:
            continue
        asks = (
            ""
            if spotting.spotted
            else say(
                "does-he-spot", "Too close to call: does {piece} spot {text}?", sentry, who(game, spotting)
            )
        )
        yield from _words_on(spotting, asks)


@lru_cache(maxsize=1024)
def _words_on(spotting: Spotting, asks: Text) -> list[Offer]:
    sentry, target, found = spotting.sentry, spotting.target, []
    for seen in (False,) if spotting.spotted else (True, False):
        label = (
            ("Spotted" if seen else "Not spotted")
            if asks
            else say("overrule-spotting", "Overrule: {piece} does not spot him", sentry)
        )
        action = Action(
            id=f"{'spotted' if seen else 'unseen'}:{sentry}",
            label=label,
            piece=target,
            why=spotting.why,
            asks=asks,
            minor=not asks,
        )
        found.append(Offer(action, _rule, sentry, target, seen))
    return found


def _rule(ruling: Ruling, sentry: str, target: str, spotted: bool) -> None:
    last_word.overrule(ruling, Overrule(observer=sentry, target=target, spotted=spotted))


def _pace_offers(game: Game, name: str) -> Iterator[Offer]:
    stride = stride_of(game, name)
    label = say("confirm-pace", "Confirm the {text}", stride.pace)
    yield Offer(
        Action(id="confirm", label=label, piece=name, why=in_words(name, stride.faults)), turns.confirm, name
    )
    if stride.pace != "walk" and activation_of(game, name).dash is None:
        action = Action(id="walk", label="Count it as a walk", piece=name, minor=stride.pace == "run")
        yield Offer(action, _set_pace, name, "walk")
    if stride.pace != "sneak":
        why = in_words(name, sneak_faults(game, name, stride.path))
        action = Action(id="sneak", label="Count it as a sneak", piece=name, why=why, minor=bool(why))
        yield Offer(action, _set_pace, name, "sneak")
    elif conforming := conformed(game, name):
        feature, facing = conforming
        why = "Squares the base up with it, and gains no distance."
        action = Action(
            id="conform",
            label=say("conform", "Conform to {text}", feature.name),
            piece=name,
            why=why,
            minor=True,
        )
        yield Offer(action, _conform, name, facing)


def _set_pace(ruling: Ruling, name: str, pace: Pace) -> None:
    change_activation(ruling, name, pace=pace)


def _conform(ruling: Ruling, name: str, facing: float) -> None:
    move = ruling.game.pieces[name].move
    assert move
    to = move.to._replace(facing=facing)
    ruling.set_errand(
        Errand(piece=name, start=whereabouts(ruling.game, name), to=to, why="Square the base up.")
    )
    ruling.change_piece(name, move=move.but(to=to))
    turns.confirm(ruling, name)


def _those_with_a_shot(game: Game) -> set[str]:
    tape = tape_of(game)
    known = np.array([not game.pieces[name].secret for name in tape.pairs.index], bool)
    sees = (tape.pairs.enemies & ~tape.pairs.lines.blocked & known).any(1)
    ruled = {name for (name, _), word in tape.words.items() if word.sight in ("clear", "partial")}
    return {name for name, n in tape.pairs.index.items() if sees[n]} | ruled


def _open_fire(ruling: Ruling, name: str) -> None:
    if not turns.confirm(ruling, name):
        return
    if options_of(ruling.game.scenario).combat == "basic":
        targets = targets_of(ruling.game, name)
        if not targets:
            return
        target = ruling.choose(say("choose-victim", "Whom does {piece} shoot?", name), targets)
        if contacts.is_a_guard(ruling, target) and not combat.take_a_shot(ruling, name, target):
            return
    alarm.raise_alarm(
        ruling, say("opens-fire", "{piece} opens fire.", name), name, ruling.game.place(name).point
    )
