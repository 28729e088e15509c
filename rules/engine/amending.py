"""A change of set-up in mid-game. It changes what was asked for, and as little else as it can."""

from tableumpire.board.pieces import Stance
from tableumpire.board.wording import say
from tableumpire.rules.engine.commands import Amend, Refusal
from tableumpire.rules.engine.ruleset import rules_of
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import first_state
from tableumpire.rules.scenarios.scenario import Scenario

# The id of the reason for a piece's errand, when a smaller table has left it outside.
STRANDED = "stranded"


def amend(ruling: Ruling, command: Amend) -> None:
    game, scenario = ruling.game, command.scenario
    if scenario.ruleset != game.scenario.ruleset:
        raise Refusal("other-ruleset", "A game keeps its ruleset. Start a new game to play other rules.")
    pieces = {f.name: game.pieces.get(f.name) or first_state(f, scenario.board) for f in scenario.pieces}
    ruling.change(
        scenario=scenario,
        pieces=pieces,
        errands=tuple(errand for errand in game.errands if errand.piece in pieces),
        overrulings=tuple(o for o in game.overrulings if {o.word.observer, o.word.target} <= pieces.keys()),
    )
    if game.outcome and (winner := renamed_sides(game.scenario, scenario).get(game.outcome.winner or "")):
        ruling.change(outcome=game.outcome.but(winner=winner))
    ruling.log("amend", say("amended", "The set-up was changed."))
    for name in pieces:
        _settle_on_the_ground(ruling, name)
        _keep_on_the_table(ruling, name)
    rules_of(game).amended(ruling, game.scenario)
    rules_of(game).carry_on(ruling)


def renamed_sides(before: Scenario, after: Scenario) -> dict[str, str]:
    """A side that is gone, and the new one that all of its pieces are now on."""
    renamed = {}
    for side in set(before.sides) - set(after.sides):
        now = {after.roster[f.name].side for f in before.pieces if f.side == side and f.name in after.roster}
        if len(now) == 1 and now.isdisjoint(before.sides):
            renamed[side] = now.pop()
    return renamed


def _settle_on_the_ground(ruling: Ruling, name: str) -> None:
    """Mends a piece's height after the terrain has changed."""
    game = ruling.game
    at, move = game.pieces[name].at, game.pieces[name].move
    if at:
        ruling.change_piece(name, at=at._replace(z=float(game.board.heights_from(at.z, *at.point))))
    if move:
        to = game.stance_at(name, move.to.point, move.to.facing, move.to.error)
        ruling.change_piece(name, move=move.but(to=to))


def _keep_on_the_table(ruling: Ruling, name: str) -> None:
    game, state = ruling.game, ruling.game.pieces[name]
    table, inset = game.scenario.table, game.figure(name).radius

    def within(at: Stance) -> Stance:
        if table.holds(*at.point):
            return at
        return game.stance_at(
            name, (min(at.x, table.width - inset), min(at.y, table.depth - inset)), at.facing
        )

    if state.place and not table.holds(*state.place.point):
        why = say(STRANDED, "The smaller table left {piece} outside, so its place is now by the edge.", name)
        ruling.send(name, within(state.place), why)
        ruling.log("amend", why, name, tone="warning")
    elif state.at:
        # Where its move began, or where it left play.
        ruling.change_piece(name, at=within(state.at))
