"""A blast, a cone or an aura, laid on the board to count what it touches."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tableumpire.board.inputs.fields import Point
from tableumpire.board.pieces import bearing
from tableumpire.board.ranges import footprint, range_to_shape, within
from tableumpire.board.wording import joined, say
from tableumpire.rules.engine.offers import Action, Mark, Notice
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.measure.options import options_of
from tableumpire.rules.measure.tally import Template, change_tally, tally_of
from tableumpire.rules.measure.units import counted, in_view

_STEP = 1.0


def _laid(game: Game) -> Template | None:
    template = tally_of(game).template
    return None if template and template.piece and template.piece not in game.on_table() else template


def offers(game: Game) -> Iterator[Offer]:
    template = _laid(game)
    again = bool(template and template.kind == "blast")
    label = "Move the blast" if again else "Lay a blast"
    yield Offer(Action(id="blast", label=label, needs="point", minor=not again), _lay, "blast", None)
    for name in in_view(game):
        yield Offer(
            Action(id="cone", label="Aim a cone", piece=name, needs="point", minor=True), _lay, "cone", name
        )
        yield Offer(Action(id="aura", label="Show an aura", piece=name, minor=True), _lay, "aura", name, None)
    if template:
        yield Offer(Action(id="larger", label="Larger"), _resize, template, _STEP)
        if template.size > _STEP:
            yield Offer(Action(id="smaller", label="Smaller"), _resize, template, -_STEP)
        yield Offer(
            Action(id="put-away", label=say("put-away", "Put the {text} away", template.kind)), _put_away
        )


def _lay(ruling: Ruling, kind: Literal["blast", "cone", "aura"], piece: str | None, at: Point | None) -> None:
    last = tally_of(ruling.game).template
    size = last.size if last and last.kind == kind else getattr(options_of(ruling.game.scenario), kind)
    change_tally(ruling, template=Template(kind=kind, size=size, piece=piece, at=at))


def _resize(ruling: Ruling, template: Template, by: float) -> None:
    change_tally(ruling, template=template.but(size=template.size + by))


def _put_away(ruling: Ruling) -> None:
    change_tally(ruling, template=None)


def _shape(game: Game, template: Template) -> tuple[BaseGeometry, float]:
    """A core and the radius to grow it by, so that circles stay exact."""
    if template.piece is None:
        assert template.at
        return shapely.Point(template.at), template.size / 2
    core, radius = footprint(game.standing(template.piece))
    if template.at is None:
        return core, radius + template.size
    middle = game.place(template.piece).point
    towards = math.radians(bearing(middle, template.at))
    ray = shapely.LineString([middle, middle + 100 * np.array([math.cos(towards), math.sin(towards)])])
    tip = shapely.get_coordinates(ray.interpolate(radius or ray.intersection(core).length))
    angles = towards + math.radians(options_of(game.scenario).cone_degrees) * np.linspace(-0.5, 0.5, 33)
    return shapely.Polygon([*tip, *(tip + template.size * np.c_[np.cos(angles), np.sin(angles)])]), 0.0


def shown(game: Game) -> tuple[list[Mark], list[Notice]]:
    template = _laid(game)
    if template is None:
        return [], []
    core, radius = _shape(game, template)
    calls = {
        name: within(range_to_shape(game.standing(name), core) or -math.inf, radius, game.place(name).error)
        for name in in_view(game)
        if name != template.piece
    }
    touched = [name for name, call in calls.items() if call]
    doubtful = [name for name, call in calls.items() if call is None]
    outline = tuple(map(tuple, shapely.get_coordinates(core.buffer(radius)).round(3).tolist()))
    marks = [Mark(kind="area", points=outline, tone="danger", piece=template.piece)] + [
        Mark(
            kind="ring", points=(game.place(name).point,), radius=max(game.figure(name).base) * 0.7, tone=tone
        )
        for names, tone in ((touched, "danger"), (doubtful, "warning"))
        for name in names
    ]
    what = say("template", "The {length} {text} touches {count}", template.size, template.kind, len(touched))
    doubts = doubtful and say("in-doubt", "too close to call: {text}", counted(game.scenario, doubtful))
    line = joined([joined([what, counted(game.scenario, touched)], ": "), doubts or ""], "; ")
    secret = bool(template.piece and game.pieces[template.piece].secret)
    return marks, [Notice(text=say("sentence", "{Text}.", line), tone="good", secret=secret)]
