"""The one function that changes a game: a state and a command give the next state and its events."""

from collections.abc import Iterator
from itertools import chain
from typing import assert_never

from tableumpire.board.wording import say
from tableumpire.rules.engine import amending, crowding, hands, last_word
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.commands import (
    Act,
    Amend,
    Answer,
    Begin,
    Command,
    DiceSeen,
    Drag,
    Judged,
    NameDie,
    Overrule,
    Placing,
    Redraw,
    Refusal,
    Seen,
)
from tableumpire.rules.engine.offers import Action, Scene
from tableumpire.rules.engine.ruleset import Offer, rules_of
from tableumpire.rules.engine.ruling import Answers, Ruling, Unanswered, fits
from tableumpire.rules.engine.state import Event, Game, Question, Reply

Step = tuple[Game, list[Event]]


@by_identity
def _offers_met(_: Game) -> dict[tuple[str, str | None], Offer]:
    """By id and piece. With no scene to build, an action needs none of those that are listed after it."""
    return {}


def _each_offer(game: Game) -> Iterator[Offer]:
    met = _offers_met(game)
    for offer in () if game.pause or game.question or game.outcome else rules_of(game).offers(game):
        met.setdefault((offer.action.id, offer.action.piece), offer)
        yield offer


@by_identity
def _rules_offers(game: Game) -> tuple[Offer, ...]:
    return tuple(_each_offer(game))


def legal_actions(game: Game) -> list[Action]:
    """The ruleset's, for a policy to pick from. With `game.question` and `active`, they are all it may do."""
    return [offer.action for offer in _rules_offers(game)]


@by_identity
def scene_of(game: Game) -> Scene:
    """The ruleset's scene, with all the actions that can be taken just now."""
    rules = rules_of(game)
    offers = (*last_word.errand_offers(game), *_rules_offers(game), *last_word.offers(game))
    active = frozenset(() if game.outcome else rules.active(game))
    scene = rules.scene(game).but(actions=tuple(offer.action for offer in offers), active=active)
    if game.pause:
        resuming = "Set out the terrain, dice and figures as shown, then tap Continue."
        headline = "Paused. The table may be cleared." if game.pause == "paused" else resuming
        return scene.but(headline=headline, tone="plain", notices=())
    if game.question:
        return scene.but(headline=game.question.prompt.text)
    if game.outcome:
        return scene.but(headline=game.outcome.why)
    return scene.but(notices=(*crowding.overlaps(game), *scene.notices))


def judge(game: Game, command: Command, answers: Answers | None = None) -> Step:
    """Raises a Refusal if the command cannot apply. With `answers`, no question holds a tap up."""
    _check(game, command)
    if isinstance(command, Answer):
        assert game.question
        held = game.question
        replies = (*held.replies, Reply(asked=held.prompt.text, answer=command))
        return _catch_up(*run(game.but(question=None), held.command, replies))
    if isinstance(command, Seen | DiceSeen):
        return _observe(game, command)
    return run(game, command, (), answers)


def _check(game: Game, command: Command) -> None:
    for each in command.placings if isinstance(command, Drag) else [command]:
        if isinstance(each, Seen | Placing | Redraw) and each.piece not in game.pieces:
            raise Refusal("no-piece", say("no-piece", 'There is no piece named "{piece}".', each.piece))
    if isinstance(command, Act):
        _check_offered(game, command)
    elif isinstance(command, Answer):
        if game.question is None or game.pause:
            raise Refusal("no-prompt", "There is nothing to answer just now.")
        if not fits(command, game.question.prompt):
            raise Refusal(
                "bad-answer", say("bad-answer", "That does not answer: {text}", game.question.prompt.text)
            )
    elif game.question and not isinstance(command, Seen | DiceSeen):
        raise Refusal(
            "prompt-open", say("prompt-open", "Answer or undo this first: {text}", game.question.prompt.text)
        )
    elif game.pause and isinstance(command, Drag | Redraw):
        raise Refusal("paused", "The game is paused. Continue it first.")


def _offer_for(game: Game, action: str, piece: str | None) -> Offer | None:
    of_the_table = action.startswith(last_word.PREFIX)
    offers = (
        chain(last_word.errand_offers(game), last_word.offers(game)) if of_the_table else _each_offer(game)
    )
    return _offers_met(game).get((action, piece)) or next(
        (each for each in offers if (each.action.id, each.action.piece) == (action, piece)), None
    )


def is_offered(game: Game, action: str, piece: str | None = None) -> bool:
    return _offer_for(game, action, piece) is not None


def _check_offered(game: Game, act: Act) -> None:
    if (offer := _offer_for(game, act.action, act.piece)) is None:
        raise Refusal("not-offered", "That cannot be done just now.")
    action = offer.action
    if action.needs == "target" and all(option.id != act.target for option in action.targets):
        raise Refusal("needs-target", say("needs-target", "{text}: choose one of the targets.", action.label))
    if action.needs == "point" and (act.point is None or not game.scenario.table.holds(*act.point)):
        raise Refusal("needs-point", say("needs-point", "{text}: tap a point on the table.", action.label))


def _observe(game: Game, reading: Seen | DiceSeen) -> Step:
    if game.pause == "paused":
        return game, []
    if isinstance(reading, Seen) and reading.again and not game.question:
        game = hands.remeasured(game, reading)
    game = (
        hands.note_seen(game, reading) if isinstance(reading, Seen) else hands.note_dice(game, reading.dice)
    )
    if game.pause:
        return game, []
    has_errand = isinstance(reading, Seen) and game.errand_for(reading.piece)
    if game.question and not has_errand:
        # The held command must find the position as it left it.
        others = [each for each in game.waiting if _subject(each) != _subject(reading)]
        return game.but(waiting=(*others, reading)), []
    return run(game, reading, ())


def _subject(reading: Seen | DiceSeen) -> str | None:
    return reading.piece if isinstance(reading, Seen) else None


def _catch_up(game: Game, events: list[Event]) -> Step:
    while game.waiting and not game.question:
        game, more = run(game.but(waiting=game.waiting[1:]), game.waiting[0], ())
        events += more
    return game, events


def run(game: Game, command: Judged, replies: tuple[Reply, ...], answers: Answers | None = None) -> Step:
    """From the top, with the answers so far."""
    ruling = Ruling(game, replies, answers)
    try:
        _apply(ruling, command)
    except Unanswered as stop:
        used, so_far = tuple(ruling.replies), tuple(ruling.events)
        return game.but(
            question=Question(command=command, replies=used, prompt=stop.prompt, so_far=so_far)
        ), []
    return ruling.game, ruling.events


def _act(ruling: Ruling, act: Act) -> None:
    # While a question held it up, the camera may have taken away the reason for the offer.
    if offer := _offer_for(ruling.game, act.action, act.piece):
        offer.take(ruling, act)
        if not act.action.startswith(last_word.PREFIX):
            last_word.carry_on(ruling)


def _apply(ruling: Ruling, command: Judged) -> None:
    ruleset = rules_of(ruling.game)
    match command:
        case Begin():
            ruleset.begin(ruling)
        case Act():
            _act(ruling, command)
        case Drag():
            for placing in command.placings:
                hands.drag(ruling, placing)
            ruleset.put_down(ruling, [placing.piece for placing in command.placings])
        case Seen():
            hands.heed(ruling, command)
            ruleset.put_down(ruling, [command.piece])
        case DiceSeen():
            ruleset.dice_changed(ruling)
        case NameDie():
            hands.name_die(ruling, command)
        case Redraw():
            last_word.redraw(ruling, command)
            ruleset.put_down(ruling, [command.piece])
        case Overrule():
            last_word.overrule(ruling, command)
        case Amend():
            amending.amend(ruling, command)
        case _:
            assert_never(command)
