"""What an undo in blind play cannot take back: the players have seen it."""

from collections.abc import Sequence

from tableumpire.board.wording import Message, say
from tableumpire.rules.engine.state import Event, Game
from tableumpire.rules.stealth.pressure.luck import pressure_of
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.raid import raid_of

_SPOTTINGS = ("sound-alarm", "does-he-spot")


def _asks_of_a_spotting(game: Game) -> bool:
    return game.question is not None and game.question.prompt.text.id in _SPOTTINGS


def hindsight(then: Game, now: Game, events: Sequence[Event]) -> Message | None:
    """Going back only as far as the question about a spotting escapes nothing."""
    if not is_blind(then) or raid_of(then).phase != "stealth" or _asks_of_a_spotting(then):
        return None
    told = {event.kind for event in (*events, *(now.question.so_far if now.question else ()))}
    unmasked = any(state.secret and not now.pieces.get(n, state).secret for n, state in then.pieces.items())
    if _asks_of_a_spotting(now) or "suspicion" in told:
        what = "where a sentry would spot them"
    elif unmasked or pressure_of(now).contacts != pressure_of(then).contacts:
        what = "what was out there"
    elif "route" in told:
        what = "where the sentries go"
    else:
        return None
    return say("hindsight", "Undone with hindsight: the raiders had found out {text}.", what)
