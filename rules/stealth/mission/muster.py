"""Before a raid: the briefing, and setting out one that was rolled."""

import math
from collections.abc import Iterator

from tableumpire.board.inputs.fields import Point
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.offers import Mark, Notice
from tableumpire.rules.engine.rolling import AIMS
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Errand, Game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.mission.keys import mission_of, roles_of
from tableumpire.rules.stealth.mission.tasks import hold_back
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.setup.keys import DEFENDERS, is_patroller
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.setup.table_dice import MARKS, place_of, strays, where
from tableumpire.rules.stealth.state import PatrolPoint

_WIDE_OF_THE_AIM = 0.125
_TUNED = {
    "dawn": "dawn breaks after turn {count}",
    "arc": "a sentry watches {count}°",
    "task_on": "the task needs a roll of {count}+",
    "kill_on": "a stealth kill needs a roll of {count}+",
    "aggression": "the guards are {text}",
    "reinforcements": "up to {count} reinforcements follow the alarm",
}


def begin(ruling: Ruling) -> None:
    hold_back(ruling)
    game, mission = ruling.game, mission_of(ruling.game.scenario)
    for name in game.on_table() if mission.rolled else ():
        ruling.set_errand(Errand(piece=name, start=None, to=game.place(name), why=_duty(game, name)))


def log_the_briefing(ruling: Ruling) -> None:
    if briefing := mission_of(ruling.game.scenario).briefing:
        ruling.log("briefing", say("briefing", "{text}", " ".join(briefing.split())))


def _duty(game: Game, name: str) -> Text:
    figure = game.figure(name)
    if figure.side != DEFENDERS:
        duty = "He starts at"
    elif name in roles_of(game.scenario):
        duty = "He is the officer. His post is at"
    else:
        duty = "His patrol starts at" if is_patroller(figure) else "His post is at"
    return say("duty", "{text} {text}.", duty, where(game.place(name).point))


def trial_in_words(scenario: Scenario) -> Text:
    rolled = mission_of(scenario).rolled
    assert rolled
    share, aim = rolled.won / max(rolled.games, 1), AIMS[rolled.difficulty]
    missed = f" That is {'easier' if share > aim else 'harder'} than was asked for, and the nearest found."
    return say(
        "trial",
        "{Text}: as it was rolled, the automatic raiders won {count} of {count:trial game}{text}.{text}",
        rolled.difficulty,
        rolled.won,
        rolled.games,
        ", with basic combat" * (options_of(scenario).combat == "manual"),
        missed * (abs(share - aim) > _WIDE_OF_THE_AIM),
    )


def tuning_in_words(scenario: Scenario) -> Text:
    """The rules that are different for this raid."""
    rolled, options = mission_of(scenario).rolled, options_of(scenario)
    tuned = [key for key in _TUNED if rolled and key in rolled.tuned and getattr(options, key)]
    said = tuple(say(f"tuned-{key}", _TUNED[key], getattr(options, key)) for key in tuned)
    return say("tonight", "Tonight {texts}.", said) if said else ""


def notices(game: Game) -> Iterator[Notice]:
    mission = mission_of(game.scenario)
    for line in filter(str.strip, mission.briefing.splitlines()):
        yield Notice(text=line.strip(), tone="good")
    if not mission.rolled:
        return
    if bare := _without_a_die(game):
        dice = tuple(say("die-at", "{count} at {text}", point.number, where(point.at)) for point in bare)
        yield Notice(
            text=say("lay-dice", "Lay red dice on the patrol points: {texts:; }.", dice), tone="plain"
        )
    if mission.at:
        text = say(
            "lay-marker", "Put any token down for {text}, at {text}.", mission.marker, where(mission.at)
        )
        yield Notice(text=text, tone="plain")
    if aside := tuple(name for name, state in game.pieces.items() if state.out in ("captive", "spare")):
        yield Notice(text=say("set-aside", "Keep {pieces} off the table.", aside), tone="plain")
    if tuning := tuning_in_words(game.scenario):
        yield Notice(text=tuning, tone="plain")
    yield Notice(text=trial_in_words(game.scenario), tone="plain")


def marks(game: Game) -> Iterator[Mark]:
    """Where each red die goes, and from where if the last raid left it on the table."""
    if not mission_of(game.scenario).rolled:
        return
    lying = {die.value: place_of(die) for die in strays(game)}
    for point in _without_a_die(game):
        label = say("red-die", "red die: {count}", point.number)
        yield Mark(kind="ring", points=(point.at,), radius=MARKS, label=label, tone="danger", essential=True)
        if point.number in lying:
            yield Mark(kind="arrow", points=(lying[point.number], point.at), tone="danger")


def _without_a_die(game: Game) -> list[PatrolPoint]:
    def lies_on(at: Point, number: int) -> bool:
        red = (die for die in game.dice if die.colour == "red" and die.value in (None, number))
        return any(math.dist(place_of(die), at) <= MARKS for die in red)

    return [point for point in raid_of(game).points if not lies_on(point.at, point.number)]
