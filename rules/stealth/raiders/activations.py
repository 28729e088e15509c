"""What stands against an infiltrator's next deed this turn. A fault is a warning, never a lock."""

import math
from collections.abc import Iterable, Iterator

from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.raid import activation_of, maneuvers_left, raid_of
from tableumpire.rules.stealth.setup.keys import INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.state import Deed, Opening

PACES = ("sneak", "walk", "run")
# Each takes an activation to shake off.
SHAKEN = ("down", "hunkered", "pinned", "bogged")
_HELPLESS = ("down", "hunkered")


def shaken(game: Game, name: str) -> str | None:
    status = game.pieces[name].status
    return next((word for word in SHAKEN if word in status), None) if status else None


def helpless(game: Game, name: str) -> bool:
    return shaken(game, name) in _HELPLESS


def may_activate(opening: Opening | None, squad: int) -> int:
    return math.ceil(squad / 2) if opening == "ordinary" else squad


def activated(game: Game) -> list[str]:
    """Those who have done something, then those with an unconfirmed move."""
    done = [name for name, each in raid_of(game).activations.items() if each.deeds]
    return [*done, *(n for n in game.on_table(INFILTRATORS) if game.pieces[n].move and n not in done)]


def activations_allowed(game: Game) -> int:
    return may_activate(raid_of(game).opening, len({*game.on_table(INFILTRATORS), *activated(game)}))


def faults_of(game: Game, name: str, deed: Deed) -> list[Text]:
    """Each reads on from the piece's name."""
    known = _known_faults(game)
    if (name, deed) not in known:
        faults = [*_of_condition(game, name, deed), *_of_sequence(game, name, deed)]
        if raid_of(game).phase == "combat":
            faults += _of_opening(game, name, deed)
        known[name, deed] = faults
    return list(known[name, deed])


@by_identity
def _known_faults(game: Game) -> dict[tuple[str, Deed], list[Text]]:
    """His offers, his rings and his way out all ask the same."""
    return {}


def may_move(game: Game, name: str) -> bool:
    return raid_of(game).phase != "deployment" and not faults_of(game, name, "walk")


def may_act(game: Game, name: str) -> bool:
    return (
        may_move(game, name)
        or (raid_of(game).phase == "combat" and not faults_of(game, name, "shoot"))
        or (bool(shaken(game, name)) and not faults_of(game, name, "recover"))
    )


def _of_condition(game: Game, name: str, deed: Deed) -> Iterator[Text]:
    word = shaken(game, name)
    if word and deed != "recover" and (word in _HELPLESS or deed in PACES):
        yield say("must-recover", "is {text}, and must spend an activation to recover", word)
    if deed in PACES and options_of(game.scenario).move_of(game.figure(name)) == 0:
        yield "has no movement"


def _of_sequence(game: Game, name: str, deed: Deed) -> Iterator[Text]:
    deeds, options = activation_of(game, name).deeds, options_of(game.scenario)
    if "recover" in deeds:
        yield "has spent this turn recovering"
    elif deed == "recover" and deeds:
        yield "has already acted this turn"
    elif deed in (*PACES, "distract"):
        others = {*deeds} & {*PACES, "distract"}
        combined = options.sneak_and_act and sorted((*others, deed)) == ["distract", "sneak"]
        if not maneuvers_left(game, name):
            yield "has no maneuver action left this turn"
        elif others and "sneak" in (*others, deed) and not combined:
            yield "may take no other maneuver action in a turn when he sneaks"
    elif deed in deeds:
        yield "has already tried that this turn"
    if {deed, *deeds} >= {"run", "shoot"} and deed in ("run", "shoot"):
        yield "may not both run and shoot in one turn"


def _of_opening(game: Game, name: str, deed: Deed) -> Iterator[Text]:
    opening = raid_of(game).opening
    if opening == "firefight" and deed in PACES:
        yield "may not move in a firefight"
    if opening == "scurry" and deed == "shoot":
        yield "may not shoot in a scurry"
    order, most = [*activated(game), name], activations_allowed(game)
    if order.index(name) >= most:
        yield say("one-too-many", "is one too many: only {count} may act this turn", most)


def in_words(name: str, faults: Iterable[Text]) -> Text:
    faults = tuple(faults)
    return say("faults", "{piece} {texts:; and }.", name, faults) if faults else ""


def warn(ruling: Ruling, name: str, faults: Iterable[Text]) -> None:
    if text := in_words(name, faults):
        ruling.log(
            "illegal",
            say("illegal", "Against the rules, by the players' word: {text}", text),
            name,
            tone="warning",
        )
