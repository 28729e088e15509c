"""The chances that nobody at the table rolls for, and the state that they leave."""

from random import Random
from typing import Any

from tableumpire.board.wording import say
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.raid import change_raid, raid_of
from tableumpire.rules.stealth.state import Pressure

_SEEDS = 1_000_000


def pressure_of(game: Game) -> Pressure:
    return raid_of(game).pressure


def change_pressure(ruling: Ruling, **fields: Any) -> None:
    change_raid(ruling, pressure=pressure_of(ruling.game).but(**fields))


def luck(ruling: Ruling, matter: str) -> Random:
    """The same for that matter and turn throughout a game, so that undo rerolls nothing."""
    if not pressure_of(ruling.game).seed:
        (seed,) = ruling.roll(say("roll-luck", "Roll for the night's luck."), [_SEEDS], by_app=True)
        change_pressure(ruling, seed=seed)
    return Random(f"{pressure_of(ruling.game).seed} {matter} {ruling.game.turn}")
