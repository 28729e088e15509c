"""The battle report: one HTML file that needs nothing else, with a chapter for each turn."""

import base64
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from flask import Blueprint, Response, render_template, send_file

from tableumpire.board.inputs.file_names import file_stem
from tableumpire.board.pieces import Stance
from tableumpire.board.wording import joined, worded
from tableumpire.rules.engine.offers import Mark, Spot
from tableumpire.rules.engine.state import TURN_BEGINS, Event
from tableumpire.web.backend import Backend
from tableumpire.web.gate import role
from tableumpire.web.replay import Past
from tableumpire.web.units import units
from tableumpire.web.view import GameView

# Keeping up with the table, and with whose go it is, is no part of the story.
_LEFT_OUT = frozenset({"pause", "nudge", "deploy", "amend", "chit", "activation", "roll"})


@dataclass(frozen=True)
class Caption:
    """`number` ties it to its arrow on the map."""

    event: Event
    number: int | None
    reason: Event | None = None


@dataclass(frozen=True)
class Chapter:
    turn: int
    game: GameView  # as the turn ended
    captions: list[Caption]
    arrows: list[Caption]  # shots along the same line share one
    gone: dict[str, Stance]  # where pieces left play in this turn
    photo: str | None  # in base 64

    @property
    def dice(self) -> list[Mark]:
        return [mark for mark in self.game.marks if mark.kind in ("point", "noise")]


def chapters_of(past: Past) -> Iterator[Chapter]:
    told: dict[int, list[Event]] = {}
    ends: dict[int, int] = {}
    gone: dict[int, dict[str, Stance]] = {}
    for index, step in enumerate(past.steps):
        # The step that ends one turn also begins the next, so it may belong to both.
        for turn in (step.data["turn"], *(event.turn for event in step.events)):
            ends[turn] = index
        for event in past.events(index):
            if event.kind not in _LEFT_OUT and event.text.id != TURN_BEGINS:
                told.setdefault(event.turn, []).append(event)
            if event.kind == "removed" and event.piece and (place := _left_from(past, index, event.piece)):
                gone.setdefault(event.turn, {})[event.piece] = place
    photos = past.photos()
    for turn, index in sorted(ends.items()):
        photo = photos.get(f"turn-{turn}")
        encoded = base64.b64encode(photo).decode() if photo else None
        captions = _captions(told.get(turn, []))
        arrows = list({each.number: each for each in captions if each.number}.values())
        yield Chapter(turn, past.view(index), captions, arrows, gone.get(turn, {}), encoded)


def _left_from(past: Past, index: int, name: str) -> Stance | None:
    """None for a passenger, and for a stand that has only lost some of its figures."""
    before, after = (past.steps[n].game.pieces[name] for n in (index - 1, index))
    return after.at if before.place and after.out else None


def _captions(events: list[Event]) -> list[Caption]:
    numbers: dict[tuple[Spot, ...], int] = {}
    captions: list[Caption] = []
    for event in events:
        has_arrow = len(set(event.path)) > 1
        if event.kind == "route" and captions and captions[-1].event.piece == event.piece:
            captions[-1] = replace(captions[-1], reason=event)
        else:
            number = numbers.setdefault(event.path, len(numbers) + 1) if has_arrow else None
            captions.append(Caption(event, number))
    return captions


def battle_report(backend: Backend) -> Blueprint:
    routes = Blueprint("battle_report", __name__)

    @routes.get("/api/battle-report")
    def download() -> Response:
        """With `units=cm`, lengths are in centimetres."""
        past = Past(backend, role())
        game = past.view(-1)
        chapters = list(chapters_of(past))
        page = render_template(
            "battle_report.html",
            game=game,
            chapters=chapters,
            joined=joined,
            worded=partial(worded, units=units()),
        )
        name = f"{file_stem(game.name, 'battle')}-report.html"
        return send_file(io.BytesIO(page.encode()), "text/html", as_attachment=True, download_name=name)

    return routes
