"""What the infiltrators may do before the alarm."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tableumpire.board.inputs.fields import Point
from tableumpire.board.ranges import CONTACT, Standing, in_contact
from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine import last_word
from tableumpire.rules.engine.commands import Overrule
from tableumpire.rules.engine.moves import allowed, in_place, whereabouts
from tableumpire.rules.engine.offers import Action, Mark, Option
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Errand, Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.stealth import mission, odds, turns
from tableumpire.rules.stealth.fight import alarm, combat
from tableumpire.rules.stealth.fight.shooting import lose_a_figure, targets_of
from tableumpire.rules.stealth.pressure import contacts
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.raid import (
    activation_of,
    change_activation,
    change_raid,
    make_noise,
    note_deed,
    raid_of,
)
from tableumpire.rules.stealth.raiders import exits
from tableumpire.rules.stealth.raiders.activations import faults_of, in_words, warn
from tableumpire.rules.stealth.raiders.moving import defenders_are_moving, faults_after_move, moving_offers
from tableumpire.rules.stealth.raiders.paces import conformed, sneak_faults, stride_of
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS, is_patroller, unit_of
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.setup.table_dice import dice_offers, noises_asked_about
from tableumpire.rules.stealth.spotting.chart import Poses, arc_error, beyond_arc
from tableumpire.rules.stealth.spotting.sightings import spottings_now, who
from tableumpire.rules.stealth.spotting.watch import Spotting
from tableumpire.rules.stealth.state import Pace

# No tab is longer, so no contact is further off.
_MOST_CONTACT = 3.0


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
    yield from _kills(game)
    with_a_shot = _those_with_a_shot(game)
    for name in names:
        if game.pieces[name].move:
            yield from _pace_offers(game, name)
        yield from moving_offers(game, name)
        yield _distraction(game, name)
        if name in with_a_shot:
            action = Action(id="shoot", label="Open fire", piece=name, why="Any shot raises the alarm.")
            yield Offer(action, _open_fire, name)
    yield from exits.exit_offers(game, turns.confirm)
    yield from dice_offers(game)
    yield from _thrown_dice(game)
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


def _distraction(game: Game, name: str) -> Offer:
    options = options_of(game.scenario)
    faults = faults_after_move(game, name, "distract")
    return _distraction_by(name, options.distract_range, options.distract_on, tuple(faults))


@lru_cache(maxsize=1024)
def _distraction_by(name: str, reach: float, score: int, faults: tuple[Text, ...]) -> Offer:
    action = Action(
        id="distract",
        label="Distract",
        piece=name,
        needs="point",
        reach=reach,
        odds=odds.at_least(score, "it lands there"),
        why=in_words(name, faults) or "Takes his action. The nearest patroller must visit the noise.",
        minor=bool(faults),
    )
    return Offer(action, _distract, name)


def _thrown_dice(game: Game) -> Iterator[Offer]:
    """A green die that nobody has accounted for may be a distraction, thrown before it was tapped."""
    options = options_of(game.scenario)
    for key, asks, at in noises_asked_about(game):
        throwers = tuple(
            Option(id=name, label=name, odds=odds.at_least(options.distract_on, "it lands there"))
            for name in game.on_table(INFILTRATORS)
            if allowed(math.dist(game.place(name).point, at), options.distract_range)
        )
        if throwers:
            action = Action(
                id=f"thrown:{key}", label="A distraction", needs="target", targets=throwers, asks=asks
            )
            yield Offer(action, lambda ruling, point, name: _distract(ruling, name, point), at)


def _distract(ruling: Ruling, name: str, point: Point) -> None:
    if not turns.confirm(ruling, name):
        return
    game, options = ruling.game, options_of(ruling.game.scenario)
    here, faults = game.place(name).point, faults_of(game, name, "distract")
    if not allowed(thrown := math.dist(here, point), options.distract_range):
        faults.append(
            say("throws-too-far", "throws {length}, and may throw {length}", thrown, options.distract_range)
        )
    (die,) = ruling.roll(
        say("roll-distraction", "Roll for {piece}'s distraction.", name),
        piece=name,
        why=joined(
            [
                say("why-distraction", "Under {count}, the noise is where he stands.", options.distract_on),
                in_words(name, faults),
            ]
        ),
        odds=odds.at_least(options.distract_on, "it lands there"),
        marks=[
            Mark(kind="line", points=(here, point)),
            Mark(kind="spot", points=(point,), label="aimed here"),
        ],
    )
    warn(ruling, name, faults)
    note_deed(ruling, name, "distract", 1)
    lands = die >= options.distract_on
    at = point if lands else here
    patrollers = [each for each in game.on_table(DEFENDERS) if is_patroller(game.figure(each))]
    lured = min(patrollers, key=lambda each: math.dist(game.place(each).point, at), default=None)
    make_noise(ruling, at, lured)
    text = (
        say("throws-distraction", "{piece} throws a distraction {length}.", name, thrown)
        if lands
        else say("drops-distraction", "{piece} drops it: the noise is where he stands.", name)
    )
    if lured and not game.pieces[lured].secret:
        text = say("lured", "{text} {piece} must go and look.", text, lured)
    ruling.log("noise", text, name, path=(here, at), tone="good" if lands else "warning")


def _from_behind(game: Game, name: str, sentry: str) -> bool | None:
    """None when the arc is too close to call."""
    options, eye, spot = (
        options_of(game.scenario),
        Poses.of([game.standing(sentry)]),
        Poses.of([game.standing(name)]),
    )
    beyond, error = float(beyond_arc(eye, spot, options.arc)[0]), float(arc_error(eye, spot, options)[0])
    return None if 0 < error >= abs(beyond) else beyond > 1e-6


def _touches(game: Game, name: str, sentry: str) -> bool:
    """A hand may have put the sentry a little off his ruled place, so touching the miniature will do."""
    state = game.pieces[sentry]
    places = [
        game.place(sentry),
        *([state.seen] if state.seen and in_place(state.seen, game.place(sentry)) else []),
    ]
    return tape_of(game).range(name, sentry) <= CONTACT or any(
        in_contact(game.standing(name), Standing(game.figure(sentry), place)) for place in places
    )


def _kills(game: Game) -> Iterator[Offer]:
    pairs, score = tape_of(game).pairs, options_of(game.scenario).kill_on
    names = list(pairs.index)
    for one, other in np.argwhere(pairs.enemies & (pairs.ranges <= _MOST_CONTACT)).tolist():
        name, sentry = names[one], names[other]
        if (
            game.figure(name).side == INFILTRATORS
            and unit_of(game.figure(name)) == unit_of(game.figure(sentry)) == "troops"
            and not game.pieces[sentry].secret
            and _touches(game, name, sentry)
            and _from_behind(game, name, sentry) is not False
            and not faults_of(game, name, "kill")
        ):
            action = Action(
                id=f"kill:{sentry}",
                label=say("stealth-kill", "{piece}: stealth kill on {piece}", name, sentry),
                piece=name,
                odds=odds.at_least(score, "a silent kill"),
                why=say(
                    "why-kill",
                    "In contact, outside his arc. It needs {count} or more; a failure raises the alarm.",
                    score,
                ),
                primary=True,
            )
            yield Offer(action, _kill, name, sentry)


def _kill(ruling: Ruling, name: str, sentry: str) -> None:
    if not turns.confirm(ruling, name) or not contacts.is_a_guard(ruling, sentry):
        return
    if not _touches(ruling.game, name, sentry):
        return
    text = say("outside-his-arc", "Too close to call: is {piece} outside {piece}'s arc?", name, sentry)
    if _from_behind(ruling.game, name, sentry) is None and not ruling.agree(
        text, "Outside", "Inside", piece=name
    ):
        return
    score = options_of(ruling.game.scenario).kill_on
    why = say("kill-needs", "He needs {count} or more. A failure raises the alarm.", score)
    (die,) = ruling.roll(
        say("roll-kill", "Roll for {piece}'s stealth kill.", name),
        piece=name,
        why=why,
        odds=odds.at_least(score, "a silent kill"),
    )
    note_deed(ruling, name, "kill")
    if die < score:
        why = say(
            "kill-fails",
            "{piece} fails to silence {piece}: {count}, and he needs {count}.",
            name,
            sentry,
            die,
            score,
        )
        alarm.raise_alarm(ruling, why, name, ruling.game.place(name).point)
        return
    lose_a_figure(ruling, sentry, say("silences", "{piece} silences {piece}.", name, sentry))
    if ruling.game.pieces[sentry].out and sentry not in raid_of(ruling.game).bodies:
        change_raid(ruling, bodies=(*raid_of(ruling.game).bodies, sentry))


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
