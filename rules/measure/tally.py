"""Rounds, activations, wounds and the score. Each stays in the menu until it is first used."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from tableumpire.board.inputs.fields import Point, Record
from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.offers import Action
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import TURN_BEGINS, Game, State
from tableumpire.rules.measure.keys import profiles_of
from tableumpire.rules.measure.units import Unit, units_among, units_of


class Template(Record):
    kind: Literal["blast", "cone", "aura"]
    size: float
    piece: str | None = None  # whose cone or aura it is
    at: Point | None = None  # a blast's middle, or what a cone points at


class Tally(State):
    ruleset = "measure"

    deploying: bool = False
    round: int = 0  # 0 until rounds are counted
    activated: tuple[str, ...] = ()  # models
    wounds: dict[str, int] = Field(default_factory=dict)  # taken, by model
    score: dict[str, int] = Field(default_factory=dict)
    template: Template | None = None


_NOTHING_YET = Tally()


def tally_of(game: Game) -> Tally:
    return game.state(Tally) or _NOTHING_YET


def change_tally(ruling: Ruling, **changes: Any) -> None:
    ruling.keep(tally_of(ruling.game).but(**changes))


def sides_of(game: Game) -> list[str]:
    return list(dict.fromkeys(unit.side for unit in units_of(game.scenario).values()))


def offers(game: Game) -> Iterator[Offer]:
    tally, units = tally_of(game), units_of(game.scenario)
    label = "Next round" if tally.round else "Count rounds"
    yield Offer(Action(id="round", label=label, minor=not tally.round), _next_round)
    for side in sides_of(game):
        up = say("score-up", "Point to {text}", side)
        yield Offer(Action(id=f"score:{side}", label=up, minor=not tally.score), _score, side, 1)
        if tally.score.get(side):
            down = say("score-down", "Take a point from {text}", side)
            yield Offer(Action(id=f"unscore:{side}", label=down, minor=True), _score, side, -1)
    for name in filter(units.__contains__, game.on_table()):
        label = "Not activated after all" if name in tally.activated else "Mark as activated"
        marking = Action(id="activate", label=label, piece=name, minor=not (tally.round or tally.activated))
        yield Offer(marking, _toggle_activated, units[name])
        unused = not tally.wounds and not tally.round and profiles_of(game.scenario)[name].wounds == 1
        label = "Wound" if wounds_left(game, name) > 1 else "Casualty"
        yield Offer(Action(id="wound", label=label, piece=name, minor=unused), _wound, name)
        if tally.wounds.get(name):
            yield Offer(Action(id="heal", label="Heal a wound", piece=name), _heal, name)


def wounds_left(game: Game, name: str) -> int:
    return max(1, profiles_of(game.scenario)[name].wounds - tally_of(game).wounds.get(name, 0))


def badges(game: Game, name: str) -> tuple[Text, ...]:
    tally, whole = tally_of(game), profiles_of(game.scenario)[name].wounds
    wounds = say("wounds-left", "{count} of {count} wounds", wounds_left(game, name), whole)
    return (*["activated"] * (name in tally.activated), *[wounds] * bool(tally.wounds.get(name)))


def standing(game: Game) -> Text:
    """The round and the score, for the top of the screen."""
    tally = tally_of(game)
    score = (say("points", "{text} {count}", side, tally.score.get(side, 0)) for side in sides_of(game))
    parts = [tally.round and say("round", "Round {count}", tally.round), tally.score and joined(score, ", ")]
    return joined((part for part in parts if part), " · ")


def still_to_act(game: Game) -> Text:
    activated = set(tally_of(game).activated)
    if not activated:
        return ""
    waiting = units_among(game.scenario, (n for n in game.on_table() if not game.pieces[n].secret))
    sides = [unit.side for unit in waiting if not unit.among(activated)]
    counts = [say("to-act", "{text} {count}", side, sides.count(side)) for side in sides_of(game)]
    return (
        say("still-to-act", "Units still to act: {texts:, }.", tuple(counts)) if sides else "All have acted."
    )


def _next_round(ruling: Ruling) -> None:
    number = tally_of(ruling.game).round + 1
    change_tally(ruling, round=number, activated=(), template=None)
    ruling.change(turn=ruling.game.turn + (number > 1))
    ruling.log("phase", say(TURN_BEGINS, "Round {count}.", number))


def _score(ruling: Ruling, side: str, points: int) -> None:
    score = tally_of(ruling.game).score
    total = score.get(side, 0) + points
    change_tally(ruling, score={**score, side: total})
    ruling.log("score", say("scored", "{Text}: {count:point}.", side, total))


def _toggle_activated(ruling: Ruling, unit: Unit) -> None:
    activated = tally_of(ruling.game).activated
    if unit.among(activated):
        change_tally(ruling, activated=tuple(name for name in activated if name not in unit.models))
    else:
        change_tally(ruling, activated=(*activated, *unit.models))
        ruling.log("activation", say("marked-activated", "{Text}: activated.", unit.called))


def _wound(ruling: Ruling, name: str) -> None:
    left, wounds = wounds_left(ruling.game, name) - 1, tally_of(ruling.game).wounds
    if not left:
        ruling.remove(name, "casualty", say("casualty", "{piece} is a casualty.", name))
        # Whoever taps this has the model in his hand already.
        ruling.drop_errand(name)
        return
    change_tally(ruling, wounds={**wounds, name: wounds.get(name, 0) + 1})
    ruling.log("wound", say("wounded", "{piece} has {count:wound} left.", name, left), name)


def _heal(ruling: Ruling, name: str) -> None:
    wounds = tally_of(ruling.game).wounds
    change_tally(ruling, wounds={**wounds, name: wounds[name] - 1})
    ruling.log(
        "wound", say("healed", "{piece} has {count:wound} again.", name, wounds_left(ruling.game, name)), name
    )
