"""Basic combat after the alarm: the infiltrators' turn, and the automatic defenders' answer."""

from collections.abc import Iterator

from tableumpire.board.wording import say
from tableumpire.rules.engine.offers import Action
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import mission, odds
from tableumpire.rules.stealth.fight.defenders import take_turn
from tableumpire.rules.stealth.fight.shooting import has_a_shot, shoot, targets_of
from tableumpire.rules.stealth.hunting.knowledge import hear, watch
from tableumpire.rules.stealth.raid import change_raid, next_turn, note_deed, raid_of
from tableumpire.rules.stealth.raiders import exits
from tableumpire.rules.stealth.raiders.activations import (
    faults_of,
    in_words,
    warn,
)
from tableumpire.rules.stealth.raiders.moving import faults_after_move, make_move, moving_offers
from tableumpire.rules.stealth.setup.hidden import reveal_those_seen
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.state import Opening


def offers(game: Game) -> Iterator[Offer]:
    if raid_of(game).opening is None:
        action = Action(id="open-turn", label="Roll for the turn", odds=odds.opening_odds(), primary=True)
        yield Offer(action, _open_turn)
        return
    names = game.on_table(INFILTRATORS)
    yield from mission.task_offers(
        game, [n for n in names if not faults_of(game, n, "task")], _settle_for_task
    )
    yield Offer(Action(id="end-turn", label="End the turn", primary=True), _end_turn)
    for name in names:
        if game.pieces[name].move:
            yield Offer(Action(id="confirm", label="Confirm the move", piece=name), _settle, name)
        if targets := targets_of(game, name):
            why = in_words(name, faults_after_move(game, name, "shoot"))
            action = Action(
                id="shoot",
                label="Shoot",
                piece=name,
                needs="target",
                targets=targets,
                why=why,
                minor=bool(why),
            )
            yield Offer(action, take_a_shot, name)
        yield from moving_offers(game, name)
    yield from exits.exit_offers(game, _settle)


def _roll_opening(ruling: Ruling, side: str) -> Opening:
    why = "1 is a scurry, when all may move. 6 is a firefight, when all may shoot. Otherwise half do both."
    (die,) = ruling.roll(
        say("roll-opening", "Roll for the {text}' turn.", side), why=why, odds=odds.opening_odds(), side=side
    )
    opening = odds.opening_of(die)
    ruling.log("phase", say("opening", "The {text} roll {count}, {text}.", side, die, odds.OPENINGS[opening]))
    return opening


def _open_turn(ruling: Ruling) -> None:
    change_raid(ruling, opening=_roll_opening(ruling, INFILTRATORS))


def _settle(ruling: Ruling, name: str) -> None:
    if ruling.game.pieces[name].move:
        watch(ruling, name, make_move(ruling, name).path)
        reveal_those_seen(ruling)


def _settle_for_task(ruling: Ruling, name: str) -> bool:
    _settle(ruling, name)
    note_deed(ruling, name, "task")
    return True


def take_a_shot(ruling: Ruling, name: str, target: str) -> bool:
    """False if it turns out that he cannot see the target."""
    _settle(ruling, name)
    if not has_a_shot(ruling, name, target):
        ruling.log(
            "shot", say("holds-fire", "{piece} cannot see {piece}, and holds his fire.", name, target), name
        )
        return False
    warn(ruling, name, faults_of(ruling.game, name, "shoot"))
    note_deed(ruling, name, "shoot")
    shoot(ruling, name, target)
    hear(ruling, name)
    return True


def _end_turn(ruling: Ruling) -> None:
    exits.ask_about_missing(ruling, _settle)
    for name in ruling.game.on_table(INFILTRATORS):
        _settle(ruling, name)
    mission.decide(ruling)
    if not ruling.game.outcome:
        _defenders_turn(ruling)
        mission.decide(ruling)
    if not ruling.game.outcome:
        next_turn(ruling)


def _defenders_turn(ruling: Ruling) -> None:
    take_turn(ruling, _roll_opening(ruling, DEFENDERS))
    reveal_those_seen(ruling)
