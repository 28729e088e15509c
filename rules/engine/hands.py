"""What it means for the game when a hand moves a miniature or a die."""

import math

from tableumpire.board.pieces import Die, Stance
from tableumpire.board.walks import climb_along
from tableumpire.board.wording import say
from tableumpire.rules.engine.commands import NameDie, Placing, Refusal, Seen
from tableumpire.rules.engine.moves import IN_PLACE, NUDGE, in_place
from tableumpire.rules.engine.ruleset import rules_of
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Errand, Game, Move

# A die that is found within this of its old place is the same die.
SAME_DIE = 0.5
# A finger that drops a guided piece within this of its ghost means the ghost.
NEAR_ENOUGH = 2.0


def note_seen(game: Game, seen: Seen) -> Game:
    """Records the reading, and no more."""
    state = game.pieces[seen.piece]
    if seen.at and game.scenario.table.holds(*seen.at.point):
        stance = game.stance_seen(seen.piece, seen.at)
        state = state.but(seen=stance, missing=False)
    else:
        state = state.but(missing=state.seen is not None)
    return game.but(pieces={**game.pieces, seen.piece: state})


def remeasured(game: Game, seen: Seen) -> Game:
    """A piece that the camera had placed on the wrong ground goes where it really is, at no cost."""
    state = game.pieces[seen.piece]
    if not (seen.at and state.seen and state.place) or state.place.gap(state.seen) >= NUDGE:
        return game
    to = game.stance_at(seen.piece, seen.at.point, seen.at.facing, seen.at.error)
    # No camera looks so aslant that a height would put it further out than this.
    if to.gap(state.seen) > state.seen.error + 2 * abs(to.z - state.seen.z) or not game.scenario.table.holds(
        *to.point
    ):
        return game
    to = to._replace(error=min(to.error, state.place.error))
    state = state.but(move=state.move.but(to=to)) if state.move else state.but(at=to, nudged_from=None)
    return game.but(pieces={**game.pieces, seen.piece: state})


def note_dice(game: Game, dice: tuple[Die, ...]) -> Game:
    """Records the dice, with the numbers that the players have tapped in while those dice stay put."""
    named = tuple(each for each in game.named_dice if any(_same(each, die) for die in dice))
    known = (next((die._replace(value=n.value) for n in named if _same(n, die)), die) for die in dice)
    return game.but(dice=tuple(known), named_dice=named)


def _same(one: Die, other: Die) -> bool:
    return one.colour == other.colour and math.hypot(one.x - other.x, one.y - other.y) <= SAME_DIE


def name_die(ruling: Ruling, command: NameDie) -> None:
    game = ruling.game
    die = min(game.dice, key=lambda each: math.dist((each.x, each.y), command.at), default=None)
    if die is None or math.dist((die.x, die.y), command.at) > 2 * SAME_DIE:
        raise Refusal("no-die", "The camera sees no die there.")
    others = tuple(each for each in game.named_dice if not _same(each, die))
    ruling.game = note_dice(game.but(named_dice=(*others, die._replace(value=command.value))), game.dice)
    ruling.log(
        "overrule",
        say("die-named", "The {text} die shows {count}, by the players' word.", die.colour, command.value),
    )
    rules_of(game).dice_changed(ruling)


def heed(ruling: Ruling, seen: Seen) -> None:
    """Acts on a reading that has been recorded."""
    game, name = ruling.game, seen.piece
    state, errand = game.pieces[name], game.errand_for(name)
    if seen.at is None or not game.scenario.table.holds(*seen.at.point):
        if errand and errand.to is None:
            ruling.drop_errand(name)
        return
    stance = game.stance_seen(name, seen.at)
    if state.out:
        # A casualty laid at the edge has been taken off as far as the game cares.
        if errand and errand.start and stance.gap(errand.start) > NUDGE:
            ruling.drop_errand(name)
    elif errand and errand.to:
        if in_place(stance, errand.to):
            ruling.drop_errand(name)
    else:
        shift(ruling, name, stance, by_word=False)


def drag(ruling: Ruling, command: Placing) -> None:
    game, name = ruling.game, command.piece
    state, errand = game.pieces[name], game.errand_for(name)
    if state.out:
        raise Refusal("out-of-play", say("out-of-play", "{piece} is out of play. Bring it back first.", name))
    if not game.scenario.table.holds(*command.to):
        raise Refusal("off-table", "That is off the table. To take a piece out of play, select it.")
    kept = state.place.facing if state.place else game.figure(name).facing
    stance = game.stance_at(name, command.to, kept if command.facing is None else command.facing)
    ruling.drop_errand(name)
    # The players know better than the camera, until it sees the piece again.
    ruling.change_piece(name, seen=None, missing=False)
    if not (errand and errand.to):
        shift(ruling, name, stance, by_word=True)
    elif rules_of(game).handling(game, name) == "move":
        # Its player may be going straight on to a move.
        if not in_place(stance, errand.to):
            shift(ruling, name, stance, by_word=True)
    elif stance.gap(errand.to) > NEAR_ENOUGH:
        shift(ruling, name, stance._replace(facing=errand.to.facing), by_word=True)


def shift(ruling: Ruling, name: str, to: Stance, *, by_word: bool) -> None:
    """A piece is somewhere new. `by_word` when the players said so, which outranks a ruled place."""
    game = ruling.game
    state, ruleset = game.pieces[name], rules_of(game)
    if state.floor and to.z != state.floor:
        ruling.change_piece(name, floor=0.0)
    if state.at is None:
        ruling.log("deploy", say("deployed", "{piece} is on the table.", name), name)
        place(ruling, name, to)
        return
    handling = "free" if game.outcome else ruleset.handling(game, name)
    if handling == "move":
        _move(ruling, name, state.nudged_from or state.at, to)
    elif handling == "ruled" and not by_word:
        if not in_place(to, state.at):
            why = say("knocked", "{piece} has been knocked. His ruled place stands.", name)
            ruling.set_errand(Errand(piece=name, start=to, to=state.at, why=why))
    else:
        gap = to.gap(game.place(name))
        if gap >= NUDGE and handling == "nudge":
            text = say("nudged", "{piece} shifted {length} out of turn. It costs nothing.", name, gap)
            ruling.log("nudge", text, name, tone="warning")
        elif gap >= NUDGE:
            text = say("put-elsewhere", "{piece} was put {length} from where it stood.", name, gap)
            ruling.log("deploy" if handling == "free" else "overrule", text, name)
        if state.move and handling == "nudge":
            ruling.change_piece(name, move=state.move.but(to=to))
        else:
            place(ruling, name, to)


def place(ruling: Ruling, name: str, at: Stance) -> None:
    ruling.change_piece(name, at=at, move=None, nudged_from=None)
    rules_of(ruling.game).placed(ruling, name)


def _move(ruling: Ruling, name: str, start: Stance, to: Stance) -> None:
    game, earlier = ruling.game, ruling.game.pieces[name].move
    stands = earlier is not None and rules_of(game).blind_to(game) is not None
    # A smaller shift is the hand or the camera settling him.
    if earlier and stands and earlier.to.gap(to) > IN_PLACE:
        earlier = earlier.but(via=(*earlier.via, earlier.to.point))
    is_back = start.gap(to) < NUDGE and climb_along(game.board, (start.point, to.point), start, to) < NUDGE
    if is_back and not (earlier and stands and earlier.via):
        place(ruling, name, to)
        ruling.change_piece(name, nudged_from=start)
        return
    move = earlier.but(to=to) if earlier else Move(to=to)
    ruling.change_piece(name, at=start, move=move, nudged_from=None)
    rules_of(ruling.game).moved(ruling, name)
