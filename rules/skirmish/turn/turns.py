"""The chit cup, the turn, and the end of the game."""

from collections.abc import Callable, Sequence

from tableumpire.board.wording import Message, say
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import TURN_BEGINS, Game
from tableumpire.rules.skirmish import objectives
from tableumpire.rules.skirmish.battle import battle_of, change_battle, cup, ready_units, survives
from tableumpire.rules.skirmish.fighting.machines import bring_flyers_back
from tableumpire.rules.skirmish.moving.placing import undeployed
from tableumpire.rules.skirmish.moving.transport import mend_passenger_lists
from tableumpire.rules.skirmish.seeing.scenery import clear_old_smoke
from tableumpire.rules.skirmish.seeing.spotting import keep_watch
from tableumpire.rules.skirmish.setup.forces import forces_of
from tableumpire.rules.skirmish.state import Battle
from tableumpire.rules.skirmish.turn import activation

# Ends the game, if a raid's mission says that it is over.
Decide = Callable[[Ruling], None]


def start(ruling: Ruling) -> None:
    if waiting := undeployed(ruling.game):
        text, why = (
            say("start-without", "Start without {pieces}?", tuple(waiting)),
            "They join the battle when they are put on the table.",
        )
        if not ruling.agree(text, "Start", "Not yet", why=why):
            return
    change_battle(ruling, deploying=False)
    keep_watch(ruling, quietly=True)
    begin_turn(ruling)


def join_battle(ruling: Ruling, automatic: str, first: str, spotted: Sequence[str]) -> None:
    """Starts a battle where the pieces stand, with the app playing one side.

    `first` has the first chit, and the automatic side has already seen the pieces in `spotted`.
    """
    ruling.keep(Battle(automatic=automatic, spotted={automatic: tuple(spotted)}))
    for name in ruling.game.on_table():
        ruling.confirm_move(name)
    keep_watch(ruling, quietly=True)
    begin_turn(ruling)
    take_chit(ruling, first)


def begin_turn(ruling: Ruling) -> None:
    turn = ruling.game.turn + 1
    ruling.change(turn=turn)
    recent = tuple(impact for impact in battle_of(ruling.game).impacts if impact.turn >= turn - 1)
    change_battle(ruling, acted=(), event_drawn=False, chit=None, impacts=recent)
    ruling.log("phase", say(TURN_BEGINS, "Turn {count}: all the chits go in the cup.", turn))
    bring_flyers_back(ruling)


def carry_on(ruling: Ruling, decide: Decide) -> None:
    """Takes the game on to the next thing that the players must decide."""
    while not battle_of(ruling.game).deploying and not ruling.game.outcome:
        game, battle = ruling.game, battle_of(ruling.game)
        if outcome := _last_side_standing(game):
            change_battle(ruling, activation=None, chit=None)
            ruling.finish(*outcome)
        elif battle.activation:
            if not activation.is_spent(game):
                break
            activation.finish(ruling)
        elif battle.chit and ready_units(game, battle.chit):
            break
        elif battle.chit:
            change_battle(ruling, chit=None)
        else:
            decide(ruling)
            if ruling.game.outcome or not _draw(ruling):
                break
    game = ruling.game
    if not (battle_of(game).deploying or game.outcome or any(s.move for s in game.pieces.values())):
        keep_watch(ruling)


def _draw(ruling: Ruling) -> bool:
    """Draws a chit, or ends the turn when the cup is empty. False when it must wait for the players."""
    game = ruling.game
    chits = cup(game)
    if not sides_left(game):
        return False
    if not chits:
        _end_turn(ruling)
    elif len(chits) == 1:
        take_chit(ruling, next(iter(chits)))
    elif forces_of(game.scenario).options.own_cup:
        return False
    else:
        (drawn,) = ruling.roll(say("draw-chit", "Draw a chit."), [chits.total()], by_app=True)
        take_chit(ruling, list(chits.elements())[drawn - 1])
    return True


def take_chit(ruling: Ruling, side: str | None) -> None:
    """None is the event chit. Drawn last, it waits for the first unit of the next turn."""
    if side:
        change_battle(ruling, chit=side)
        ruling.log("chit", say("chit-drawn", "A chit for {text} is drawn.", side))
    else:
        change_battle(ruling, event_drawn=True, events_due=battle_of(ruling.game).events_due + 1)
        ruling.log(
            "chit",
            say("event-chit-drawn", "The event chit is drawn. It falls on the next unit to act."),
            tone="warning",
        )


def _end_turn(ruling: Ruling) -> None:
    ruling.ask_about_missing()
    mend_passenger_lists(ruling)
    clear_old_smoke(ruling)
    if _last_side_standing(ruling.game):
        return
    objectives.score(ruling)
    game = ruling.game
    if not objectives.is_last_turn(game):
        begin_turn(ruling)
    elif objectives.in_play(game):
        ruling.finish(*objectives.result(game, sides_left(game)))
    else:
        ruling.finish(None, say("turn-limit", "Turn {count} was the last. {text}", game.turn, _tally(game)))


def sides_left(game: Game) -> list[str]:
    alive = {figure.side for figure in game.scenario.pieces if survives(game, figure.name)}
    return [side for side in forces_of(game.scenario).sides if side in alive]


def _last_side_standing(game: Game) -> tuple[str | None, Message] | None:
    """The winner, and why. A battle that a raid began is decided by the raid."""
    left = sides_left(game)
    if battle_of(game).automatic or len(left) > 1:
        return None
    if not left:
        return None, say("nobody-left", "Nobody is left on the table.")
    alone = len(forces_of(game.scenario).sides) == 1
    return (
        None
        if alone
        else (
            left[0],
            say("last-side-standing", "{Text} wins: no other side is left. {text}", left[0], _tally(game)),
        )
    )


def _tally(game: Game) -> Message:
    counts = []
    for side in forces_of(game.scenario).sides:
        figures = [figure for figure in game.scenario.pieces if figure.side == side]
        left = sum(game.pieces[each.name].figures for each in figures if survives(game, each.name))
        counts.append(
            say("models-of", "{text} {count} of {count}", side, left, sum(each.figures for each in figures))
        )
    return say("models-left", "Models left: {texts:, }.", tuple(counts))


def concede(ruling: Ruling, side: str) -> None:
    if not ruling.agree(say("concede", "Does {text} concede?", side), "Concede", "Play on"):
        return
    others = [each for each in sides_left(ruling.game) if each != side]
    if len(others) == 1:
        ruling.finish(
            others[0],
            say("conceded", "{Text} wins: {text} concedes. {text}", others[0], side, _tally(ruling.game)),
            by_word=True,
        )
        return
    for figure in ruling.game.scenario.pieces:
        if figure.side == side and survives(ruling.game, figure.name):
            ruling.remove(
                figure.name, "conceded", say("leaves-field", "{piece} leaves the field.", figure.name)
            )
    mend_passenger_lists(ruling)
