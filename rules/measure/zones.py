"""Deployment zones. They are on show, and moves are free, until the players begin."""

from collections.abc import Iterator

import shapely

from tableumpire.board.inputs.spelling import slug
from tableumpire.board.ranges import footprint
from tableumpire.board.wording import say
from tableumpire.rules.engine.moves import NUDGE
from tableumpire.rules.engine.offers import Mark, Notice
from tableumpire.rules.engine.state import Game
from tableumpire.rules.measure.keys import Zone, battlefield_of
from tableumpire.rules.measure.options import options_of
from tableumpire.rules.measure.tally import sides_of
from tableumpire.rules.measure.units import counted, in_view


def zones_of(game: Game) -> tuple[Zone, ...]:
    """Those that the scenario draws, or else strips along the near and far edges."""
    table, deep = game.scenario.table, options_of(game.scenario).deployment
    if (drawn := battlefield_of(game.scenario).zones) or not deep:
        return drawn
    deep = min(deep, table.depth)
    return tuple(
        Zone(side=side, outline=((0, near), (table.width, near), (table.width, far), (0, far)))
        for side, (near, far) in zip(
            sides_of(game), [(0, deep), (table.depth - deep, table.depth)], strict=False
        )
    )


def marks(game: Game) -> Iterator[Mark]:
    for zone in zones_of(game):
        yield Mark(kind="area", points=zone.outline, label=zone.side)


def notices(game: Game) -> Iterator[Notice]:
    for side in sides_of(game):
        own = [shapely.Polygon(each.outline) for each in zones_of(game) if slug(each.side) == slug(side)]
        ground = shapely.union_all(shapely.make_valid(own)).buffer(NUDGE) if own else None
        models = (name for name in in_view(game) if game.figure(name).side == side)
        if ground and (strays := [name for name in models if not ground.contains(_base(game, name))]):
            who = counted(game.scenario, strays)
            yield Notice(text=say("outside-zone", "Not wholly in the zone of {text}: {text}.", side, who))


def _base(game: Game, name: str) -> shapely.Geometry:
    core, radius = footprint(game.standing(name))
    return core.buffer(radius) if radius else core
