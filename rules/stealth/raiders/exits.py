"""Infiltrators leaving the table under the raid's own movement rules."""

from collections.abc import Callable, Iterator
from functools import partial

from tableumpire.board.inputs.fields import Point
from tableumpire.board.wording import say
from tableumpire.rules.engine.moves import GRACE
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game, Move
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.foresight import spotting_line
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.raid import activation_of, raid_of
from tableumpire.rules.stealth.raiders.activations import faults_of
from tableumpire.rules.stealth.raiders.paces import DASH_DIE, stride_of, walking_allowance
from tableumpire.rules.stealth.setup.keys import INFILTRATORS
from tableumpire.rules.stealth.spotting.sightings import going_of, raises_the_alarm, spottings

Confirm = Callable[[Ruling, str], object]


def _exit(game: Game, name: str, *, at_a_run: bool = False) -> Point | None:
    """The edge that what is left of his move reaches. One whose base touches it needs no move."""
    dash = activation_of(game, name).dash or (DASH_DIE if at_a_run else 0)
    gone = stride_of(game, name).length if game.pieces[name].move else 0
    left = 0 if faults_of(game, name, "walk") else walking_allowance(game, name) + dash - gone
    return mission.way_out(game, name, max(left, game.figure(name).radius) + GRACE)


def exit_offers(game: Game, confirm: Confirm) -> Iterator[Offer]:
    edges = {
        name: _exit(game, name, at_a_run=game.pieces[name].missing) for name in game.on_table(INFILTRATORS)
    }
    return mission.leave_offers(game, edges, partial(_leave, confirm=confirm))


def _leave(ruling: Ruling, name: str, edge: Point, confirm: Confirm) -> None:
    game, place = ruling.game, ruling.game.place(name)
    earlier = game.pieces[name].move
    to = game.stance_at(name, edge, place.facing)
    if place.gap(to) > game.figure(name).radius + GRACE:
        ruling.change_piece(name, move=Move(to=to, via=(*earlier.via, place.point) if earlier else ()))
        if not _risks_it(ruling, name):
            ruling.game = game
            return
    if ruling.game.pieces[name].move:
        confirm(ruling, name)
    # A run that fell short leaves him on the table.
    if ruling.game.place(name).gap(to) <= game.figure(name).radius + GRACE:
        mission.take_off(ruling, name, edge)


def _risks_it(ruling: Ruling, name: str) -> bool:
    """The way to the edge is never a provisional move, so this is its only warning."""
    game = ruling.game
    if raid_of(game).phase != "stealth" or is_blind(game):
        return True
    for spotting in spottings(game, [going_of(game, name)]):
        if raises_the_alarm(game, spotting) and not game.pieces[spotting.sentry].secret:
            text = say(
                "risk-exit", "{piece} would spot {piece} on his way off the table.", spotting.sentry, name
            )
            marks = [spotting_line(game, spotting)]
            return ruling.agree(
                text, "Go, and raise the alarm", "Stay", piece=name, why=spotting.why, marks=marks
            )
    return True


def ask_about_missing(ruling: Ruling, confirm: Confirm) -> None:
    """A miniature that is lifted near an edge has most likely been walked off it."""
    for name in ruling.game.on_table(INFILTRATORS):
        edge = _exit(ruling.game, name, at_a_run=True) if ruling.game.pieces[name].missing else None
        text = say("left-the-table", "The camera sees {piece}'s place empty. Did he leave the table?", name)
        if edge and ruling.agree(text, "Yes, by the nearest edge", "No", piece=name):
            _leave(ruling, name, edge, confirm)
    # If one of them raised the alarm on his way out, a skirmish has begun, and asks for itself.
    if raid_of(ruling.game).phase != "skirmish":
        ruling.ask_about_missing()
