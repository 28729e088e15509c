"""What the roster and the board say about each piece."""

from functools import lru_cache

from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.offers import PieceNote, Ring
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.raid import activation_of, raid_of
from tableumpire.rules.stealth.raiders.activations import (
    faults_of,
    may_move,
)
from tableumpire.rules.stealth.raiders.paces import DASH_DIE, walking_allowance
from tableumpire.rules.stealth.setup.keys import DEFENDERS, is_patroller, keys_of, unit_of
from tableumpire.rules.stealth.setup.options import options_of


@lru_cache(maxsize=256)
def _ring(moving: bool, label: Text, radius: float) -> Ring:
    return Ring(
        kind="move" if moving else "range", label=say("ring", "{text} {length}", label, radius), radius=radius
    )


def _infiltrator_note(game: Game, name: str) -> PieceNote:
    raid, options, state = raid_of(game), options_of(game.scenario), game.pieces[name]
    rings = []
    if may_move(game, name):
        walk, dash = walking_allowance(game, name), activation_of(game, name).dash
        if raid.phase == "stealth" and not faults_of(game, name, "sneak"):
            rings.append(_ring(True, "sneak", options.sneak))
        rings.append(_ring(True, "walk", walk))
        if not faults_of(game, name, "run"):
            rings.append(_ring(True, "run" if dash else "run up to", walk + (dash or DASH_DIE)))
    badges = (*mission.badges(game, name), *state.status, *(["suspected"] if name in raid.glimpsed else []))
    unit = unit_of(game.figure(name))
    return PieceNote(
        about="infiltrator" if unit == "troops" else f"infiltrators' {unit}",
        badges=badges,
        secret=state.secret,
        rings=tuple(rings),
    )


def _defender_note(game: Game, name: str) -> PieceNote:
    state, (still, moving) = game.pieces[name], options_of(game.scenario).chart.open
    if raid_of(game).phase == "combat":
        return PieceNote(
            about="defender", badges=(*mission.badges(game, name), *state.status), secret=state.secret
        )
    if keys_of(game.figure(name)).sentry == "reserve" and state.out:
        return PieceNote(about="reinforcement", secret=state.secret)
    return PieceNote(
        about="patrolling sentry" if is_patroller(game.figure(name)) else "static sentry",
        badges=mission.badges(game, name),
        rings=(_ring(False, "sees the still at", still), _ring(False, "sees the moving at", moving)),
        secret=state.secret,
    )


def piece_notes(game: Game) -> dict[str, PieceNote]:
    return {
        figure.name: (_defender_note if figure.side == DEFENDERS else _infiltrator_note)(game, figure.name)
        for figure in game.scenario.pieces
    }
