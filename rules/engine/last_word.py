"""What the players may do in any ruleset: overrule, remove, put back and pause."""

from collections.abc import Iterator
from functools import lru_cache

from tableumpire.board.ground import Board
from tableumpire.board.pieces import Stance
from tableumpire.board.walks import climb_along
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine import hands
from tableumpire.rules.engine.commands import Overrule, Redraw, Refusal
from tableumpire.rules.engine.moves import in_place, whereabouts
from tableumpire.rules.engine.offers import Action, Option
from tableumpire.rules.engine.ruleset import Offer, rules_of
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Errand, Game, Overruling
from tableumpire.rules.engine.tape import holds

# Keeps these ids apart from a ruleset's.
PREFIX = "table:"
# These keep up with the table rather than change the game, so undo passes over them.
ASIDES = frozenset(
    PREFIX + name for name in ("pause", "resume", "continue", "done", "all-done", "dice", "enemy-dice")
)


@lru_cache(maxsize=4096)
def _action(name: str, label: Text, piece: str | None = None, *, primary: bool = False) -> Action:
    return Action(id=PREFIX + name, label=label, piece=piece, primary=primary, minor=not primary)


def errand_offers(game: Game) -> Iterator[Offer]:
    if game.pause or not game.errands:
        return
    errand = game.errands[0]
    yield Offer(_action("done", "Done", errand.piece, primary=True), Ruling.drop_errand, errand.piece)
    if len(game.errands) > 1:
        label = (
            "Both done" if len(game.errands) == 2 else say("all-done", "All {count} done", len(game.errands))
        )
        yield Offer(_action("all-done", label, primary=True), lambda ruling: ruling.change(errands=()))
    state = game.pieces[errand.piece]
    if errand.to and state.seen and not state.missing and not game.question:
        action = _action("leave", "Leave it where it is", errand.piece)
        yield Offer(action.but(minor=False), _leave, errand.piece)


def offers(game: Game) -> Iterator[Offer]:
    if game.pause == "paused":
        yield Offer(_action("resume", "Resume", primary=True), _resume)
    elif game.pause == "resuming":
        yield Offer(_action("continue", "Continue", primary=True), _continue)
    else:
        yield from () if game.question else _offers_in_play(game)
        yield Offer(_action("pause", "Pause"), _pause)


def _offers_in_play(game: Game) -> Iterator[Offer]:
    yield from _who_rolls(game)
    if not game.outcome:
        yield Offer(_action("end", "End the game here"), _end)
    for name, state in game.pieces.items():
        if state.out:
            yield Offer(_action("return", "Bring back into play", name), _return, name)
        elif state.place:
            yield from _piece_offers(game, name, _other_floors(game.board, state.place))


def _who_rolls(game: Game) -> Iterator[Offer]:
    ours = not (game.app_rolls or game.app_rolls_for)
    label = "Let the app roll the dice" if ours else "We roll our own dice"
    yield Offer(_action("dice", label), lambda ruling: ruling.change(app_rolls=ours, app_rolls_for=None))
    if not game.app_rolls_for and len(game.scenario.sides) > 1:
        sides = tuple(Option(id=side, label=side) for side in game.scenario.sides)
        action = _action("enemy-dice", "Let the app roll for the enemy only")
        yield Offer(
            action.but(needs="target", targets=sides, why="Which side is the enemy?"),
            lambda ruling, side: ruling.change(app_rolls=False, app_rolls_for=side),
        )


def _piece_offers(game: Game, name: str, floors: tuple[float, ...]) -> Iterator[Offer]:
    state = game.pieces[name]
    if state.move:
        stands = rules_of(game).blind_to(game) is not None
        label = "He was misread: put him back" if stands else "Take the move back"
        yield Offer(_action("take-back", label, name).but(minor=stands), _take_back, name)
        yield Offer(_action("free", "Count it as no move", name), _count_as_no_move, name)
    targets = tuple(Option(id=str(floor), label=_floor_in_words(floor)) for floor in floors)
    if len(targets) == 1:
        only = say("to-floor", "Change floor: {text}", targets[0].label)
        yield Offer(
            _action("floor", "", name).but(label=only, minor=False), _change_floor, name, targets[0].id
        )
    elif targets:
        action = _action("floor", "Change floor", name).but(needs="target", targets=targets, minor=False)
        yield Offer(action, _change_floor, name)
    label = "Show to the players" if state.secret else "Keep from the players' view"
    # In blind play he would vanish from every screen.
    if rules_of(game).blind_to(game) != game.figure(name).side:
        yield Offer(_action("secret", label, name), _toggle_secret, name)
    yield Offer(_action("remove", "Remove from play", name), _remove, name)


def _floor_in_words(floor: float) -> Text:
    return say("floor-up", "{length} up", floor) if floor else "Ground floor"


@lru_cache(maxsize=2048)
def _other_floors(board: Board, place: Stance) -> tuple[float, ...]:
    """The lowest counts as 0."""
    heights = board.heights_at(*place.point) if board.has_floor_at(*place.point) else ()
    return tuple(height if n else 0.0 for n, height in enumerate(heights) if height != place.z)


def carry_on(ruling: Ruling) -> None:
    # Looked up afresh: what has just been done may have handed the game to other rules.
    rules_of(ruling.game).carry_on(ruling)


def _pause(ruling: Ruling) -> None:
    ruling.change(pause="paused")
    ruling.log("pause", say("paused", "The game is paused."))


def resuming(game: Game) -> Game:
    """The table may have been cleared since, so nothing that the camera said still holds."""
    pieces = {name: state.but(seen=None, missing=False) for name, state in game.pieces.items()}
    return game.but(pause="resuming", pieces=pieces, waiting=())


def _resume(ruling: Ruling) -> None:
    ruling.game = resuming(ruling.game)


def _continue(ruling: Ruling) -> None:
    ruling.change(pause=None)
    for name, state in ruling.game.pieces.items():
        if state.seen is None or state.missing or state.out:
            continue
        if state.place is None:
            ruling.change_piece(name, at=state.seen)
        elif in_place(state.seen, state.place):
            ruling.drop_errand(name)
        else:
            why = say("moved-in-pause", "{piece} is not where it stood at the pause.", name)
            ruling.set_errand(Errand(piece=name, start=state.seen, to=state.place, why=why))
    ruling.log("pause", say("continued", "Play goes on."))


def _end(ruling: Ruling) -> None:
    if ruling.agree(say("end-game", "End the game here?"), "End it", "Play on"):
        ruling.finish(None, say("ended-by-word", "The players ended the game."), by_word=True)


def _leave(ruling: Ruling, name: str) -> None:
    seen = ruling.game.pieces[name].seen
    assert seen
    ruling.drop_errand(name)
    hands.shift(ruling, name, seen, by_word=True)


def _take_back(ruling: Ruling, name: str) -> None:
    start = ruling.game.pieces[name].at
    assert start
    ruling.send(name, start, say("taken-back", "{piece}'s move was taken back.", name))
    ruling.log("overrule", say("taken-back", "{piece}'s move was taken back.", name), name)
    rules_of(ruling.game).placed(ruling, name)


def _count_as_no_move(ruling: Ruling, name: str) -> None:
    ruling.log(
        "overrule", say("free-move", "{piece} stands there at no cost, by the players' word.", name), name
    )
    hands.place(ruling, name, ruling.game.place(name))


def _change_floor(ruling: Ruling, name: str, chosen: str) -> None:
    floor = float(chosen)
    ruling.change_piece(name, floor=floor)
    where = _floor_in_words(floor) if floor else "on the ground floor"
    ruling.log("floor", say("on-floor", "{piece} is {text}.", name, where), name)
    here = ruling.game.place(name)
    to = ruling.game.board.stance(*here.point, here.facing, here.error, floor)
    if ruling.game.pieces[name].move or climb_along(ruling.game.board, (here.point,), here, to):
        hands.shift(ruling, name, to, by_word=True)
        rules_of(ruling.game).put_down(ruling, [name])
    else:
        ruling.change_piece(name, at=to)


def _toggle_secret(ruling: Ruling, name: str) -> None:
    if ruling.game.pieces[name].secret:
        ruling.reveal(name, say("revealed", "{piece} is revealed.", name))
    else:
        ruling.drop_errand(name)
        ruling.change_piece(name, secret=True)


def _remove(ruling: Ruling, name: str) -> None:
    ruling.remove(name, "removed", say("removed-by-word", "The players removed {piece}.", name))
    carry_on(ruling)


def _return(ruling: Ruling, name: str) -> None:
    state, why = ruling.game.pieces[name], say("brought-back", "The players brought {piece} back.", name)
    ruling.change_piece(name, figures=max(1, state.figures))
    ruling.log("overrule", why, name)
    # The rules decide afresh whether the game is over.
    if ruling.game.outcome and not ruling.game.outcome.by_word:
        ruling.change(outcome=None)
    if state.at is None:
        ruling.change_piece(name, out=None)
    else:
        _put_back(ruling, name, state.at, why)
    carry_on(ruling)


def _put_back(ruling: Ruling, name: str, at: Stance, why: Text) -> None:
    here = whereabouts(ruling.game, name)
    ruling.send(name, at, why)
    if here and in_place(here, at):
        ruling.drop_errand(name)
    rules_of(ruling.game).placed(ruling, name)


def redraw(ruling: Ruling, command: Redraw) -> None:
    move = ruling.game.pieces[command.piece].move
    if move is None:
        raise Refusal(
            "no-move", say("no-move-to-redraw", "{piece} has no unconfirmed move to redraw.", command.piece)
        )
    if not all(ruling.game.scenario.table.holds(*point) for point in command.via):
        raise Refusal("off-table", "The path leaves the table.")
    ruling.change_piece(command.piece, move=move.but(via=command.via))
    rules_of(ruling.game).moved(ruling, command.piece)


def overrule(ruling: Ruling, word: Overrule) -> None:
    game, pair = ruling.game, (word.observer, word.target)
    if word.observer == word.target or not set(pair) <= set(game.on_table()):
        raise Refusal("no-pair", "Choose two pieces that are on the table.")
    standing = {(o.word.observer, o.word.target): o for o in game.overrulings if holds(game, o)}
    earlier = standing.pop(pair, None)
    said = word.model_dump(include={"sight", "spotted", "cover", "range"}, exclude_none=True)
    if said:
        word = earlier.word.but(**said) if earlier else word
        standing[pair] = Overruling(word=word, observer_at=game.place(pair[0]), target_at=game.place(pair[1]))
    ruling.change(overrulings=tuple(standing.values()))
    words = [_in_words(key, value) for key, value in said.items()] or ["as measured"]
    ruling.log(
        "overrule",
        say("overruled", "The players rule {piece} to {piece}: {texts:, }.", *pair, tuple(words)),
        word.target,
    )


def _in_words(key: str, value: object) -> Text:
    if isinstance(value, bool):
        return "spotted" if value else "not spotted"
    return say("length", "{length}", value) if isinstance(value, float) else f"{key} {value}"
