"""Dawn, and the reinforcements that the alarm calls up. The change of guard is part of the sentries' turn."""

from collections.abc import Callable

from tableumpire.board.wording import say
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.pressure.contacts import NOTHING, is_expendable
from tableumpire.rules.stealth.pressure.luck import change_pressure, pressure_of
from tableumpire.rules.stealth.raid import change_raid, raid_of
from tableumpire.rules.stealth.sentries.routes import arrival_place
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS, keys_of
from tableumpire.rules.stealth.setup.options import options_of

_IN_RESERVE = "in reserve"
# The miniatures that reinforcements use, in this order. One that the players removed stays off.
_SPARE = (_IN_RESERVE, "spare", NOTHING, "fled", "casualty")
# Off the board in a skirmish, but not away.
_STILL_THERE = ("embarked", "evading")


def _reserves(scenario: Scenario) -> list[str]:
    return [figure.name for figure in scenario.pieces if keys_of(figure).sentry == "reserve"]


def hold_back_reserves(ruling: Ruling, before: Scenario | None = None) -> None:
    """With `before`, only those whose duty a change of set-up has altered."""
    now, then = _reserves(ruling.game.scenario), _reserves(before) if before else []
    for name, state in ruling.game.pieces.items():
        if name in now and name not in then and not state.out:
            if before and state.place:
                ruling.remove(name, _IN_RESERVE, say("goes-into-reserve", "{piece} goes into reserve.", name))
            else:
                ruling.change_piece(name, out=_IN_RESERVE)
        elif name not in now and state.out == _IN_RESERVE:
            ruling.change_piece(name, out=None)


def last_turn(game: Game) -> int | None:
    """Of darkness. An alarm ends a turn early, so it always leaves one more."""
    dawn = options_of(game.scenario).dawn
    return max(dawn, pressure_of(game).alarm_turn + 1) if dawn else None


def still_to_come(game: Game) -> int:
    called = max(options_of(game.scenario).reinforcements, len(_reserves(game.scenario)))
    return max(0, called - pressure_of(game).arrived)


def arrival_turn(game: Game) -> int | None:
    alarm = pressure_of(game).alarm_turn
    return alarm + options_of(game.scenario).reinforce_after if alarm and still_to_come(game) else None


def spare_figures(game: Game) -> list[str]:
    """Those that the next reinforcements would use."""
    names = [figure.name for figure in game.scenario.pieces if figure.side == DEFENDERS]
    spare = [
        name
        for out in _SPARE
        for name in names
        if game.pieces[name].out == out and (out == _IN_RESERVE or is_expendable(game, name))
    ]
    return spare[: still_to_come(game)]


def keep_time(ruling: Ruling, decide: Callable[[Ruling], None]) -> None:
    """Once, as each turn begins. `decide` ends a game in which no infiltrator is left."""
    game = ruling.game
    last, due = last_turn(game), arrival_turn(game)
    if game.outcome or not (last or due) or game.turn <= pressure_of(game).timed_turn:
        return
    change_pressure(ruling, timed_turn=game.turn)
    if last and game.turn > last:
        _dawn(ruling, decide)
    elif due and game.turn >= due:
        for name in spare_figures(game):
            _arrive(ruling, name)


def _dawn(ruling: Ruling, decide: Callable[[Ruling], None]) -> None:
    ruling.log("dawn", say("dawn", "Dawn breaks."), tone="danger")
    for name, state in ruling.game.pieces.items():
        if ruling.game.figure(name).side == INFILTRATORS and (state.place or state.out in _STILL_THERE):
            ruling.remove(name, "caught", say("caught-at-dawn", "{piece} is caught in the daylight.", name))
    decide(ruling)
    if outcome := ruling.game.outcome:
        ruling.change(outcome=outcome.but(why=say("at-dawn", "Dawn has broken. {text}", outcome.why)))
    else:
        ruling.finish(DEFENDERS, say("nobody-by-dawn", "Dawn has broken, and no raider has come."))


def _arrive(ruling: Ruling, name: str) -> None:
    game = ruling.game
    if game.pieces[name].out in (_IN_RESERVE, "spare"):
        news = say("reserve-arrives", "Reinforcement: {piece} arrives.", name)
    else:
        news = say("fresh-guard", "Reinforcement: a fresh guard arrives, with {piece}'s miniature.", name)
    ruling.change_piece(name, status=(), figures=game.figure(name).figures, floor=0.0, secret=False)
    ruling.send(name, arrival_place(game, name), news)
    ruling.log("reinforcement", news, name, tone="warning")
    change_raid(ruling, bodies=tuple(each for each in raid_of(game).bodies if each != name))
    change_pressure(ruling, arrived=pressure_of(game).arrived + 1)
