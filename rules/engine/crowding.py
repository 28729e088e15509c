"""Pieces that stand where two miniatures could not."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import numpy as np
import shapely

from tableumpire.board.ranges import Standing, all_ranges, footprint, range_error
from tableumpire.board.wording import say
from tableumpire.rules.engine.moves import NUDGE
from tableumpire.rules.engine.offers import Notice
from tableumpire.rules.engine.state import Game

# More are not read.
_MOST_NOTICES = 3


def overlaps(game: Game) -> Iterator[Notice]:
    names = game.on_table()
    standings = [game.standing(name) for name in names]
    touching = map(tuple, np.argwhere(np.triu(all_ranges(standings) == 0, 1)))
    for one, other in islice(
        (each for each in touching if _overlap(*(standings[n] for n in each))), _MOST_NOTICES
    ):
        if game.pieces[names[other]].move:
            one, other = other, one
        text = say("overlap", "{piece} is on top of {piece}. Move one of them.", names[one], names[other])
        yield Notice(text=text, piece=names[one])


@lru_cache(maxsize=256)
def _overlap(one: Standing, other: Standing) -> bool:
    """By more than a hand or the camera would put two bases that only touch."""
    if one.feet >= other.eye[2] or other.feet >= one.eye[2] or one.piece.elevation != other.piece.elevation:
        return False
    slack = (NUDGE + range_error(one.stance, other.stance)) / 2
    shapes = [shapely.buffer(core, radius - slack) for core, radius in map(footprint, (one, other))]
    return bool(shapely.intersects(*shapes))
