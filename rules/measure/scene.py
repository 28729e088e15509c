"""What plain measuring puts on show."""

from collections.abc import Iterator

from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.offers import Notice, PieceNote, Ring, Scene
from tableumpire.rules.engine.state import Game
from tableumpire.rules.measure import moves, objectives, tally, templates, zones
from tableumpire.rules.measure.keys import Profile, profiles_of, ranges_of
from tableumpire.rules.measure.options import options_of
from tableumpire.rules.measure.units import has_units, units_among


def scene(game: Game) -> Scene:
    deploying = tally.tally_of(game).deploying
    marks, notices = templates.shown(game)
    if deploying:
        marks += zones.marks(game)
        notices += zones.notices(game)
        for unit in units_among(game.scenario, game.on_table()):
            notices += moves.out_of_coherency(game, unit)
    if to_act := tally.still_to_act(game):
        notices.append(Notice(text=to_act, tone="plain"))
    return Scene(
        phase="Deployment" if deploying else tally.standing(game) or "Measuring",
        headline="Put each side in its zone." if deploying else _headline(game),
        has_turns=False,
        has_units=has_units(game.scenario),
        notices=(*notices, *moves.notices(game)),
        marks=(*marks, *objectives.marks(game)),
        pieces={name: _note(game, name) for name in game.pieces},
    )


def _headline(game: Game) -> str:
    if moves.moving(game):
        return "Confirm to measure afresh from here."
    if has_units(game.scenario):
        return "Tap a unit for its ranges, or move one to measure the move."
    return "Tap a piece for its ranges, or move one to measure the move."


def _note(game: Game, name: str) -> PieceNote:
    profile = profiles_of(game.scenario)[name]
    if profile.objective is not None:
        return PieceNote(about="objective")
    return PieceNote(
        about=joined(_about(game, name, profile), ", "),
        badges=tally.badges(game, name),
        rings=tuple(_rings(game, name, profile)),
        spent=name in tally.tally_of(game).activated,
    )


def _about(game: Game, name: str, profile: Profile) -> Iterator[Text]:
    if game.figure(name).team not in (None, name):
        yield str(game.figure(name).team)
    if profile.wounds > 1:
        yield say("wounds", "{count:wound}", profile.wounds)
    for weapon, reach in profile.weapons.items():
        if reach is None:
            yield say("no-range-given", "{text} (no range given)", weapon)
        else:
            yield say("weapon-range", "{text} {length}", weapon, reach) if reach else weapon


def _rings(game: Game, name: str, profile: Profile) -> Iterator[Ring]:
    yield Ring(kind="move", label=say("move-ring", "move {length}", profile.move), radius=profile.move)
    from_centre = options_of(game.scenario).range_from == "centre"
    for reach in ranges_of(game.scenario, name):
        weapon = next((weapon for weapon, its in profile.weapons.items() if its == reach), "")
        label = joined([weapon, say("length", "{length}", reach)])
        yield Ring(kind="range", label=label, radius=reach, from_centre=from_centre)
