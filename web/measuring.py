"""Routes that measure and change nothing: verdicts, their side view and picture, and the shaded maps."""

import math

import numpy as np
from flask import Blueprint, Response, abort, request
from numpy.typing import NDArray

from tableumpire.board.ground import Floats
from tableumpire.board.side_view import figures_between, side_view
from tableumpire.rules.engine.judge import scene_of
from tableumpire.rules.engine.offers import Verdict
from tableumpire.rules.engine.ruleset import rules_of
from tableumpire.rules.engine.state import Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.web.backend import Backend
from tableumpire.web.eye_picture import eye_picture
from tableumpire.web.gate import role
from tableumpire.web.units import units
from tableumpire.web.view import Curtain

Json = dict[str, object]

# Half-inch cells on a three-foot table.
_DANGER_CELLS = 72 * 72


def current_game(backend: Backend) -> Game:
    game = backend.snapshot().game
    if game is None:
        abort(409, "No game is open.")
    return game


def measuring(backend: Backend) -> Blueprint:
    routes = Blueprint("measuring", __name__, url_prefix="/api")

    @routes.get("/measure")
    def measure() -> Json:
        """From one piece to each enemy, and back; or, with `to`, to that piece, with the side view."""
        game = current_game(backend)
        known, ruleset = _known(game), rules_of(game)
        name = _piece("from", known)
        if "to" in request.args:
            others = [_piece("to", [each for each in known if each != name])]
        else:
            others = [each for each in known if game.figure(each).side != game.figure(name).side]
        return {
            "verdicts": [_worded(ruleset.verdict(game, name, other)) for other in others],
            "back": [_worded(ruleset.verdict(game, other, name)) for other in others],
            "side_view": _side_view(game, name, others[0], known) if "to" in request.args else None,
        }

    @routes.get("/sight.png")
    def sight() -> Response:
        """What `from` sees of `to`."""
        game = current_game(backend)
        known, pairs = _known(game), tape_of(game).pairs
        name = _piece("from", known)
        other = _piece("to", [each for each in known if each != name])
        return Response(eye_picture(pairs, pairs.index[name], pairs.index[other]), mimetype="image/png")

    @routes.get("/units")
    def unit_verdicts() -> Json:
        """From one piece's unit to each enemy unit."""
        game = current_game(backend)
        known = _known(game)
        return {"verdicts": rules_of(game).unit_verdicts(game, _piece("from", known), set(known))}

    @routes.get("/danger")
    def danger() -> Json:
        """One digit a cell, in rows from the near left: 0 safe, 1 safe only by sneaking, 2 spotted."""
        game = current_game(backend)
        curtain, name = Curtain(game, role()), _piece("piece", _known(game))
        later = request.args.get("later", "0") not in ("0", "false", "")
        if not scene_of(game).has_danger_map:
            abort(409, "There is no danger map just now.")
        if curtain.drawn and (later or curtain.hidden):
            abort(403, "That map would give away secrets. Ask the umpire.")
        columns, rows, points = _grid(game)
        return _digits(rules_of(game).danger(game, name, points, later).reshape(rows, columns))

    @routes.get("/suspicion")
    def suspicion() -> Json:
        """As the danger map is sent, from 0 to 3."""
        game = current_game(backend)
        if Curtain(game, role()).drawn:
            abort(403, "That map would give away secrets.")
        if not scene_of(game).has_suspicion_map:
            abort(409, "Nobody is searching just now.")
        return _digits(rules_of(game).suspicion(game))

    return routes


def _digits(cells: NDArray[np.uint8]) -> Json:
    rows, columns = cells.shape
    return {"columns": columns, "rows": rows, "cells": (cells + ord("0")).astype(np.uint8).tobytes().decode()}


def _worded(verdict: Verdict) -> Json:
    return verdict.model_dump(exclude={"reported"}, context=units())


def _known(game: Game) -> list[str]:
    hidden = Curtain(game, role()).hidden
    return [name for name in game.on_table() if name not in hidden]


def _piece(argument: str, known: list[str]) -> str:
    name = request.args.get(argument, "")
    if name not in known:
        abort(404, f'"{argument}" must name a piece that is on the table.')
    return name


def _side_view(game: Game, one: str, other: str, known: list[str]) -> Json:
    observer, target = game.standing(one), game.standing(other)
    bystanders = [each for each in tape_of(game).pairs.bystanders if each.piece.name in known]
    return {
        "length": observer.stance.gap(target.stance),
        "observer": {"feet": observer.feet, "top": observer.eye[2]},
        "target": {"feet": target.feet, "top": target.eye[2]},
        "stretches": [
            {"start": start, "end": end, "name": feature.name, "kind": feature.kind}
            | {"height": top, "bottom": bottom, "profile": profile}
            for start, end, feature, bottom, top, profile in side_view(game.board, observer, target)
        ]
        + [
            {"start": start, "end": end, "name": each.piece.name, "kind": "bystander"}
            | {"height": each.eye[2], "bottom": each.feet, "profile": ()}
            for start, end, each in figures_between(observer, target, bystanders)
        ],
    }


def _grid(game: Game) -> tuple[int, int, Floats]:
    table = game.scenario.table
    cell = math.sqrt(table.width * table.depth / _DANGER_CELLS)
    columns, rows = round(table.width / cell), round(table.depth / cell)
    xs = (np.arange(columns) + 0.5) * table.width / columns
    ys = (np.arange(rows) + 0.5) * table.depth / rows
    return columns, rows, np.stack(np.meshgrid(xs, ys), -1).reshape(-1, 2)
