"""A noise made on purpose, to draw a patroller off."""

import math
from collections.abc import Iterator
from functools import lru_cache

from tableumpire.board.inputs.fields import Point
from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.moves import allowed
from tableumpire.rules.engine.offers import Action, Mark, Option
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import odds, turns
from tableumpire.rules.stealth.raid import make_noise, note_deed
from tableumpire.rules.stealth.raiders.activations import faults_of, in_words, warn
from tableumpire.rules.stealth.raiders.moving import faults_after_move
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS, is_patroller
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.setup.table_dice import noises_asked_about


def distraction_offer(game: Game, name: str) -> Offer:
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


def thrown_die_offers(game: Game) -> Iterator[Offer]:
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
