"""Who has won."""

from tableumpire.board.wording import Message, Text, say
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.mission.keys import cast_as, kind_of, mission_of
from tableumpire.rules.stealth.mission.progress import (
    GOT_AWAY,
    HELD_BACK,
    got_away,
    has_fallen,
    is_done,
    objectives,
    officer_of,
    still_to_do,
    vip_of,
)
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS

# The winner, and why.
Ending = tuple[str | None, Message]


def decide(ruling: Ruling) -> None:
    game = ruling.game
    if game.outcome is None and raid_of(game).phase != "deployment" and (ending := _ending(game)):
        ruling.finish(*ending)


def _fates(game: Game, side: str) -> list[str]:
    """Of those who took part, and are off the table."""
    outs = (game.pieces[figure.name].out for figure in game.scenario.pieces if figure.side == side)
    return [out for out in outs if out and out not in (*HELD_BACK, "in reserve")]


def _is_gone(game: Game, side: str) -> bool:
    return not game.on_table(side) and bool(fates := _fates(game, side)) and "evading" not in fates


def _ending(game: Game) -> Ending | None:
    captive, officer = cast_as(game.scenario, "captive"), officer_of(game)
    if has_fallen(game, captive):
        return DEFENDERS, say("captive-lost", "The defenders win: {piece} is lost.", captive)
    if got_away(game, officer):
        return DEFENDERS, say("officer-escaped", "The defenders win: their officer has escaped.")
    if _is_gone(game, INFILTRATORS):
        return _through(game) if kind_of(game.scenario) == "slip-through" else _reckoning(game)
    if _is_gone(game, DEFENDERS):
        return INFILTRATORS, say("unopposed", "The infiltrators win: no defender is left to stop them.")
    return None


def _through(game: Game) -> Ending:
    fates, need = _fates(game, INFILTRATORS), mission_of(game.scenario).need
    if not (through := fates.count("got through")):
        return DEFENDERS, say("none-got-through", "The defenders win: nobody got through.")
    if through < need:
        form = "The defenders win: only {count} got through, and {count} had to."
        return DEFENDERS, say("too-few-through", form, through, need)
    form = "The infiltrators win: {count} of {count} got through."
    return INFILTRATORS, say("got-through", form, through, len(fates))


def _reckoning(game: Game) -> Ending:
    fates, kind = _fates(game, INFILTRATORS), kind_of(game.scenario)
    done, undone = _in_words(game)
    if not is_done(game) or (kind in ("rescue", "steal") and not got_away(game, vip_of(game))):
        form = "The defenders win: the raid is beaten off, and {text}."
        return DEFENDERS, say("beaten-off", form, undone)
    if not (away := sum(fate in GOT_AWAY for fate in fates)):
        return None, say("none-got-away", "A draw: the infiltrators {text}, but none got away.", done)
    unseen = ", with no alarm raised" if raid_of(game).phase == "stealth" else ""
    form = "The infiltrators win: they {text}, and {count} of {count} got away{text}."
    return INFILTRATORS, say("got-away", form, done, away, len(fates), unseen)


def _in_words(game: Game) -> tuple[Text, Text]:
    """What the infiltrators did if they won, and what holds if they lost. All may read it, so no names."""
    kind, prize = kind_of(game.scenario), mission_of(game.scenario).prize
    if kind == "rescue":
        return "freed the captive", "the captive is still held"
    if kind == "steal":
        return say("stole", "stole {text}", prize), say("kept", "they have kept {text}", prize)
    if kind == "silence":
        return "silenced the officer", "the officer lives"
    blown, left = (tuple(site.name for site in sites) for sites in (objectives(game), still_to_do(game)))
    return say("blew-up", "blew up {texts}", blown), say("stands", "{texts} still stands", left[:1])
