"""Making an infiltrator's provisional move good: its dice, its cost and its noise."""

from collections.abc import Iterator
from functools import lru_cache

from tableumpire.board.paths import cut
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine import hands
from tableumpire.rules.engine.moves import GRACE, allowed, whereabouts
from tableumpire.rules.engine.offers import Action, Option
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Errand, Game, Move
from tableumpire.rules.stealth import odds
from tableumpire.rules.stealth.raid import (
    activation_of,
    change_activation,
    change_raid,
    make_noise,
    maneuvers_of,
    note_deed,
    raid_of,
)
from tableumpire.rules.stealth.raiders.activations import SHAKEN, faults_of, in_words, shaken, warn
from tableumpire.rules.stealth.raiders.paces import (
    DASH_DIE,
    Stride,
    bogs_in,
    needs_a_dash,
    stride_of,
    walking_allowance,
)
from tableumpire.rules.stealth.setup.keys import DEFENDERS, MOST_MANEUVERS
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.state import Deed

_MANEUVERS = tuple(Option(id=str(n), label=str(n)) for n in range(MOST_MANEUVERS + 1))


def make_move(ruling: Ruling, name: str) -> Stride:
    """Confirms it. Who sees it is the caller's business."""
    stride = stride_of(ruling.game, name)
    if stride.pace == "run":
        stride = _settle_run(ruling, name, stride)
    warn(ruling, name, stride.faults)
    ruling.confirm_move(name)
    note_deed(ruling, name, stride.pace, stride.maneuvers)
    change_activation(ruling, name, pace=None, dash=None)
    if stride.pace != "sneak":
        ruling.change_status(name, add=["moved"], drop=["sneaking"])
    elif "moved" not in ruling.game.pieces[name].status:
        ruling.change_status(name, add=["sneaking"])
    noisy = stride.pace == "run" and raid_of(ruling.game).phase == "stealth"
    text = say(
        "strides",
        "{piece} {text}s {length}{text}.",
        name,
        stride.pace,
        stride.length,
        ", and makes a noise" if noisy else "",
    )
    ruling.log("move", text, name, path=stride.path)
    if noisy:
        make_noise(ruling, stride.path[-1])
    _test_for_bogging(ruling, name, stride)
    return stride


def _settle_run(ruling: Ruling, name: str, stride: Stride) -> Stride:
    walk = walking_allowance(ruling.game, name)
    if needs_a_dash(ruling.game, name, stride):
        why = say("why-run-needed", "He has gone {length}. A run is {length} and a die.", stride.length, walk)
        chances = odds.dash_odds(stride.length - GRACE - walk)
        (die,) = ruling.roll(
            say("roll-run", "Roll for {piece}'s run.", name), (DASH_DIE,), piece=name, why=why, odds=chances
        )
        change_activation(ruling, name, pace="run", dash=die)
        stride = stride_of(ruling.game, name)
    if allowed(stride.length, stride.allowance):
        return stride
    text = say(
        "run-falls-short",
        "{piece} may run {length}, and has gone {length}.",
        name,
        stride.allowance,
        stride.length,
    )
    if not ruling.agree(text, "Pull him back", "Let it stand", piece=name):
        return stride
    game, path = ruling.game, cut(stride.path, stride.allowance)
    to = game.stance_at(name, path[-1], game.place(name).facing)
    ruling.set_errand(Errand(piece=name, start=whereabouts(game, name), to=to, why="His run falls short."))
    ruling.change_piece(name, move=Move(to=to, via=path[1:-1]))
    return stride_of(ruling.game, name)


def _test_for_bogging(ruling: Ruling, name: str, stride: Stride) -> None:
    worst, woods = options_of(ruling.game.scenario).bog_on, bogs_in(ruling.game, name, stride.path)
    if not (woods and worst):
        return
    chances = odds.at_least(worst + 1, "it keeps going")
    why = say("why-bog", "It bogs down on {count} or less.", worst)
    (die,) = ruling.roll(
        say("roll-bog", "Roll for {piece} in {text}.", name, woods.name), piece=name, why=why, odds=chances
    )
    if die <= worst:
        ruling.change_status(name, add=["bogged"])
        ruling.log(
            "bogged", say("bogs-down", "{piece} bogs down in {text}.", name, woods.name), name, tone="warning"
        )


def faults_after_move(game: Game, name: str, deed: Deed) -> list[Text]:
    """Any deed confirms his provisional move first, so that move counts against it."""
    faults = faults_of(game, name, deed)
    if faults or not game.pieces[name].move:
        return faults
    draft, stride = Ruling(game), stride_of(game, name)
    note_deed(draft, name, stride.pace, stride.maneuvers)
    return faults_of(draft.game, name, deed)


def forgive_a_knock(ruling: Ruling, name: str) -> None:
    """An infiltrator who is shifted while the sentries move, or when he may not move, is only nudged.

    Further than a sneak is no accident: the players mean it, or have gone on to the next turn.
    """
    game, state = ruling.game, ruling.game.pieces[name]
    if not (state.seen and state.at and state.move):
        return
    if not (defenders_are_moving(game) or faults_of(game, name, "walk")):
        return
    gap = state.at.gap(state.move.to)
    if allowed(gap, options_of(game.scenario).sneak):
        text = say("nudged", "{piece} shifted {length} out of turn. It costs nothing.", name, gap)
        ruling.log("nudge", text, name, tone="warning")
        hands.place(ruling, name, state.move.to)


def defenders_are_moving(game: Game) -> bool:
    return any(errand.path and game.figure(errand.piece).side == DEFENDERS for errand in game.errands)


def moving_offers(game: Game, name: str) -> Iterator[Offer]:
    """Those that are the same before the alarm and after it."""
    if word := shaken(game, name):
        why = in_words(name, faults_of(game, name, "recover")) or say(
            "why-recover", "He is {text}. This is all he does this turn.", word
        )
        yield Offer(Action(id="recover", label="Recover", piece=name, why=why), recover, name)
    if activation_of(game, name).dash is None and not faults_of(game, name, "run"):
        cost = "leaves a noise" if raid_of(game).phase == "stealth" else "rules out a shot"
        yield _run_offer(name, cost)
    yield _maneuvers_offer(name, maneuvers_of(game, name))


@lru_cache(maxsize=1024)
def _run_offer(name: str, cost: str) -> Offer:
    why = say("adds-die", "Adds a die, and {text}.", cost)
    action = Action(id="run", label="Roll to run", piece=name, odds=odds.any_dash_odds(), why=why)
    return Offer(action, _roll_to_run, name)


@lru_cache(maxsize=1024)
def _maneuvers_offer(name: str, count: int) -> Offer:
    label = say("maneuver-actions-turn", "Maneuver actions a turn: {count}", count)
    action = Action(id="maneuvers", label=label, piece=name, needs="target", targets=_MANEUVERS, minor=True)
    return Offer(action, _set_maneuvers, name)


def _roll_to_run(ruling: Ruling, name: str) -> None:
    walk = walking_allowance(ruling.game, name)
    why = say("why-run", "A run is {length} and a die.", walk)
    (die,) = ruling.roll(
        say("roll-run", "Roll for {piece}'s run.", name),
        (DASH_DIE,),
        piece=name,
        why=why,
        odds=odds.any_dash_odds(),
    )
    change_activation(ruling, name, pace="run", dash=die)
    ruling.log("roll", say("may-run", "{piece} may run {length}.", name, walk + die), name)


def _set_maneuvers(ruling: Ruling, name: str, count: str) -> None:
    change_raid(ruling, maneuvers={**raid_of(ruling.game).maneuvers, name: int(count)})
    ruling.log(
        "overrule",
        say(
            "maneuvers-set",
            "{piece}'s maneuver actions a turn: {count}, by the players' word.",
            name,
            int(count),
        ),
        name,
    )


def recover(ruling: Ruling, name: str) -> None:
    warn(ruling, name, faults_of(ruling.game, name, "recover"))
    note_deed(ruling, name, "recover", maneuvers_of(ruling.game, name))
    shake_off(ruling, name)


def shake_off(ruling: Ruling, name: str) -> None:
    ruling.log(
        "recover",
        say("recovers", "{piece} recovers: no longer {text}.", name, shaken(ruling.game, name)),
        name,
    )
    ruling.change_status(name, drop=SHAKEN)
