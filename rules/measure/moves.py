"""The moves in hand, and what the players' conventions have against them: a warning, never a lock."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from tableumpire.board.inputs.fields import ROUNDING
from tableumpire.board.ranges import all_ranges
from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.moves import NUDGE, allowed, climb_of, gone_round, length_moved, path_of
from tableumpire.rules.engine.offers import Action, Notice
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game, Move
from tableumpire.rules.measure.keys import profiles_of
from tableumpire.rules.measure.options import options_of
from tableumpire.rules.measure.units import Unit, counted, units_among, units_of


def moving(game: Game) -> list[str]:
    return [name for name in game.on_table() if game.pieces[name].move]


def offers(game: Game) -> Iterator[Offer]:
    moved = moving(game)
    for name in moved:
        yield Offer(Action(id="confirm", label="Confirm move", piece=name), _confirm, name)
        if (move := game.pieces[name].move) and (
            move.straight or gone_round(game, name, path_of(game, name))
        ):
            label = "Measure the way round" if move.straight else "Measure it straight"
            yield Offer(Action(id="straight", label=label, piece=name), _straighten, name, move)
    if moved or any(game.pieces[name].missing for name in game.on_table()):
        label = "Confirm moves" if moved else "Check missing pieces"
        yield Offer(Action(id="confirm-all", label=label, primary=True), _confirm_all)


def notices(game: Game) -> Iterator[Notice]:
    lengths = {name: length_moved(game, name, path_of(game, name)) for name in moving(game)}
    for unit in units_among(game.scenario, lengths):
        moved = {name: lengths[name] for name in unit.among(lengths)}
        furthest = max(moved, key=moved.__getitem__)
        yield Notice(text=_how_far(game, furthest, len(moved)), tone="plain", piece=furthest)
        yield from _too_far(game, moved)
        yield from out_of_coherency(game, unit)
        yield from _engaged(game, unit, list(moved))


def _too_far(game: Game, moved: dict[str, float]) -> Iterator[Notice]:
    may = {name: profiles_of(game.scenario)[name].move for name in moved}
    over = [name for name, length in moved.items() if not allowed(length, may[name])]
    if worst := max(over, key=lambda name: moved[name] - may[name], default=None):
        text = say(
            "past-its-move",
            "Too far: {piece} has gone {length} of {length}.",
            worst,
            moved[worst],
            may[worst],
        )
        more = say("more-too-far", "So have {count} more.", len(over) - 1)
        yield Notice(text=joined([text, more if len(over) > 1 else ""]), piece=worst)


def out_of_coherency(game: Game, unit: Unit) -> Iterator[Notice]:
    """A unit is one chain, with no link longer than the limit. Those outside its largest part are named."""
    widest, models = options_of(game.scenario).coherency, unit.among(set(game.on_table()))
    if not widest or len(models) < 2:
        return
    errors = np.array([game.place(name).error for name in models])
    gaps = all_ranges([game.standing(name) for name in models]) - np.hypot(errors[:, None], errors)
    linked = gaps <= widest + ROUNDING
    while not np.array_equal(further := linked @ linked, linked):
        linked = further
    body = linked[linked.sum(1).argmax()]
    if strays := tuple(name for name, within in zip(models, body, strict=True) if not within):
        form = "Out of coherency: {pieces}, over {length} from the rest of {text}."
        yield Notice(text=say("incoherent", form, strays, widest, unit.called), piece=strays[0])


def _engaged(game: Game, unit: Unit, moved: Sequence[str]) -> Iterator[Notice]:
    near, units = options_of(game.scenario).engagement, units_of(game.scenario)
    enemies = [name for name in game.on_table() if name in units and units[name].side != unit.side]
    if not near or not enemies:
        return
    gaps = all_ranges([game.standing(name) for name in (*moved, *enemies)])[: len(moved), len(moved) :]
    close = gaps <= near + ROUNDING
    if ours := [name for name, row in zip(moved, close, strict=True) if row.any()]:
        theirs = [name for name, column in zip(enemies, close.T, strict=True) if column.any()]
        sides = counted(game.scenario, ours), counted(game.scenario, theirs)
        text = say("engaged", "Within {length} of the enemy: {text}, by {text}.", near, *sides)
        yield Notice(text=text, piece=ours[0], secret=any(game.pieces[name].secret for name in ours + theirs))


def _how_far(game: Game, name: str, together: int) -> Text:
    """Of a unit's move, only the longest is told."""
    path = path_of(game, name)
    length, climb = length_moved(game, name, path), climb_of(game, name, path)
    said = say("has-moved", "{piece} has moved {length}.", name, length)
    if climb >= NUDGE:
        said = say(
            "has-climbed", "{piece} has moved {length}, of which {length} is climbing.", name, length, climb
        )
    if together > 1:
        said = say("furthest-of", "Of {count} models, the furthest: {text}", together, said)
    if not (obstacles := gone_round(game, name, path)):
        return said
    straight = math.dist(path[0], path[-1])
    return joined(
        [
            said,
            say("round-or-straight", "That is round {texts}; straight, it is {length}.", obstacles, straight),
        ]
    )


def _straighten(ruling: Ruling, name: str, move: Move) -> None:
    ruling.change_piece(name, move=move.but(straight=not move.straight, via=()))


def _confirm(ruling: Ruling, name: str) -> None:
    path = path_of(ruling.game, name)
    length = length_moved(ruling.game, name, path)
    ruling.confirm_move(name)
    ruling.log("move", say("moved", "{piece} moved {length}.", name, length), name, path=path)


def _confirm_all(ruling: Ruling) -> None:
    for name in moving(ruling.game):
        _confirm(ruling, name)
    ruling.ask_about_missing()
