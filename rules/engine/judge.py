"""The one function that changes a game: a state and a command give the next state and its events."""

from typing import assert_never

from tableumpire.rules.engine import hands, last_word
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
    Redraw,
    Refusal,
    Seen,
)
from tableumpire.rules.engine.offers import Scene
from tableumpire.rules.engine.ruleset import ruleset_named
from tableumpire.rules.engine.ruling import Ruling, Unanswered, fits
from tableumpire.rules.engine.state import Event, Game, Question, Reply

Step = tuple[Game, list[Event]]


@by_identity
def scene_of(game: Game) -> Scene:
    """The ruleset's scene, with the actions that can be taken just now."""
    scene = ruleset_named(game.ruleset).scene(game)
    pausing = last_word.pause_actions(game)
    if game.pause:
        resuming = "Set out the terrain, dice and figures as shown, then tap Continue."
        headline = "Paused. The table may be cleared." if game.pause == "paused" else resuming
        return scene.but(headline=headline, tone="plain", actions=tuple(pausing), notices=())
    errands = list(last_word.errand_actions(game))
    if game.question:
        return scene.but(headline=game.question.prompt.text, actions=(*errands, *pausing))
    if game.outcome:
        scene = scene.but(headline=game.outcome, actions=())
    return scene.but(actions=(*errands, *scene.actions, *last_word.actions(game), *pausing))


def judge(game: Game, command: Command) -> Step:
    """Raises a Refusal if the command cannot apply."""
    _check(game, command)
    if isinstance(command, Answer):
        assert game.question
        held = game.question
        replies = (*held.replies, Reply(asked=held.prompt.text, answer=command))
        return _catch_up(*_run(game.but(question=None), held.command, replies))
    if isinstance(command, Seen | DiceSeen):
        return _observe(game, command)
    return _run(game, command, ())


def _check(game: Game, command: Command) -> None:
    if isinstance(command, Seen | Drag | Redraw) and command.piece not in game.pieces:
        raise Refusal("no-piece", f'There is no piece named "{command.piece}".')
    if isinstance(command, Act):
        _check_offered(game, command)
    elif isinstance(command, Answer):
        if game.question is None or game.pause:
            raise Refusal("no-prompt", "There is nothing to answer just now.")
        if not fits(command, game.question.prompt):
            raise Refusal("bad-answer", f"That does not answer: {game.question.prompt.text}")
    elif game.question and not isinstance(command, Seen | DiceSeen):
        raise Refusal("prompt-open", f"Answer or undo this first: {game.question.prompt.text}")
    elif game.pause and isinstance(command, Drag | Redraw):
        raise Refusal("paused", "The game is paused. Continue it first.")


def _check_offered(game: Game, act: Act) -> None:
    actions = scene_of(game).actions
    action = next((each for each in actions if (each.id, each.piece) == (act.action, act.piece)), None)
    if action is None:
        raise Refusal("not-offered", "That cannot be done just now.")
    if action.needs == "target" and all(option.id != act.target for option in action.targets):
        raise Refusal("needs-target", f"{action.label}: choose one of the targets.")
    if action.needs == "point" and (act.point is None or not game.scenario.table.holds(*act.point)):
        raise Refusal("needs-point", f"{action.label}: tap a point on the table.")


def _observe(game: Game, reading: Seen | DiceSeen) -> Step:
    if game.pause == "paused":
        return game, []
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
    return _run(game, reading, ())


def _subject(reading: Seen | DiceSeen) -> str | None:
    return reading.piece if isinstance(reading, Seen) else None


def _catch_up(game: Game, events: list[Event]) -> Step:
    while game.waiting and not game.question:
        game, more = _run(game.but(waiting=game.waiting[1:]), game.waiting[0], ())
        events += more
    return game, events


def _run(game: Game, command: Judged, replies: tuple[Reply, ...]) -> Step:
    ruling = Ruling(game, replies)
    try:
        _apply(ruling, command)
    except Unanswered as stop:
        used, so_far = tuple(ruling.replies), tuple(ruling.events)
        return game.but(
            question=Question(command=command, replies=used, prompt=stop.prompt, so_far=so_far)
        ), []
    return ruling.game, ruling.events


def _apply(ruling: Ruling, command: Judged) -> None:
    ruleset = ruleset_named(ruling.game.ruleset)
    match command:
        case Begin():
            ruleset.begin(ruling)
        case Act() if command.action.startswith(last_word.PREFIX):
            last_word.act(ruling, command)
        case Act():
            ruleset.act(ruling, command)
        case Drag():
            hands.drag(ruling, command)
        case Seen():
            hands.heed(ruling, command)
        case DiceSeen():
            ruleset.dice_changed(ruling)
        case NameDie():
            hands.name_die(ruling, command)
        case Redraw():
            last_word.redraw(ruling, command)
        case Overrule():
            last_word.overrule(ruling, command)
        case Amend():
            last_word.amend(ruling, command)
        case _:
            assert_never(command)
