"""Defenders who are deployed on the tablet alone, or may be nothing, coming into sight."""

from tableumpire.board.wording import say
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.stealth.pressure import contacts
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS


def reveal_those_seen(ruling: Ruling) -> None:
    """A move that could still be taken back shows nothing, or it could be used to scout."""
    game = ruling.game
    lookouts = [name for name in game.on_table(INFILTRATORS) if is_blind(game) or not game.pieces[name].move]
    contacts.make_out(ruling, lookouts)
    for name in game.on_table(DEFENDERS):
        if game.pieces[name].secret and any(
            tape_of(game).sight(n, name).verdict != "blocked" for n in lookouts
        ):
            ruling.reveal(name, say("comes-into-sight", "{piece} comes into sight.", name))
            ruling.log("reveal", say("comes-into-sight", "{piece} comes into sight.", name), name)


def reveal_at_the_alarm(ruling: Ruling) -> None:
    """In blind play there is no umpire who could fight with a hidden defender."""
    contacts.settle_all(ruling)
    for name in ruling.game.on_table(DEFENDERS) if is_blind(ruling.game) else ():
        ruling.reveal(name, say("comes-out", "The alarm brings {piece} out.", name))
