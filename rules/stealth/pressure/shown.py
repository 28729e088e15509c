"""The clock and the contacts, added to the scene of whichever rules are in force."""

import math
from collections.abc import Iterator

from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.moves import whereabouts
from tableumpire.rules.engine.offers import Mark, Notice, Scene
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.pressure import clock
from tableumpire.rules.stealth.pressure.contacts import contacts_of
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.sentries.routes import gate_of
from tableumpire.rules.stealth.setup.options import options_of

# A notice of something this many turns off, or fewer, is a warning.
_SOON = 2


def with_pressure(game: Game, scene: Scene) -> Scene:
    if game.outcome:
        return scene
    notes = {name: scene.pieces[name] for name in contacts_of(game)}
    return scene.but(
        phase=joined([scene.phase, _dawn(game)], " · ") if clock.last_turn(game) else scene.phase,
        notices=(*scene.notices, *_notices(game)),
        marks=(*scene.marks, *_marks(game)),
        pieces=scene.pieces
        | {name: note.but(badges=(*note.badges, "may be nothing")) for name, note in notes.items()},
    )


def _turns_of_darkness(game: Game) -> int:
    """This one included."""
    return max(1, (clock.last_turn(game) or 0) - max(1, game.turn) + 1)


def _dawn(game: Game) -> Text:
    left = _turns_of_darkness(game)
    return say("dawn-in", "Dawn in {count} turns", left) if left > 1 else "Last turn before dawn"


def _when(turns: int) -> Text:
    return say("in-turns", "in {count} turns", turns) if turns > 1 else "as this turn ends"


def _notices(game: Game) -> Iterator[Notice]:
    phase, every = raid_of(game).phase, options_of(game.scenario).guard_change
    dark = _turns_of_darkness(game) if clock.last_turn(game) else math.inf
    if dark <= _SOON:
        form = "Dawn breaks {text}. Whoever is still on the table is caught."
        text = say("dawn-soon", form, _when(_turns_of_darkness(game)))
        yield Notice(text=text, tone="danger")
    if every and phase == "stealth" and (left := -game.turn % every + 1) <= dark:
        what = ": posts face about, patrols take new routes, and a missing sentry raises the alarm"
        text = say(
            "guard-changes-soon", "The guard changes {text}{text}.", _when(left), what * (left <= _SOON)
        )
        yield Notice(text=text, tone="warning" if left <= _SOON else "plain")
    if (due := clock.arrival_turn(game)) and due - game.turn < dark:
        yield _reinforcements(game, due - game.turn)
    if is_blind(game) and phase in ("deployment", "stealth") and game.turn <= 1:
        how = "Blind play: a move stands once it is put down. To turn a corner, put him down there first."
        yield Notice(text=how, tone="plain")


def _reinforcements(game: Game, turns: int) -> Notice:
    if ready := len(clock.spare_figures(game)):
        text = say("reinforcements-due", "{count:reinforcement} will arrive {text}.", ready, _when(turns))
        return Notice(text=text)
    form = "Guards who fall will be replaced, {count} at most, and at the soonest {text}."
    text = say("replacements-due", form, clock.still_to_come(game), _when(turns))
    return Notice(text=text, tone="plain")


def _marks(game: Game) -> Iterator[Mark]:
    reach = options_of(game.scenario).contact_range
    why = say("why-contact", "A guard, or nothing? A raider can tell from {length}, if in sight.", reach)
    for name in contacts_of(game):
        # Round the miniature, which may not have been moved yet.
        at, radius = (whereabouts(game, name) or game.place(name)).point, game.figure(name).radius + 0.6
        yield Mark(kind="ring", points=(at,), radius=radius, label="?", why=why, tone="warning", piece=name)
    if clock.arrival_turn(game):
        for gate in dict.fromkeys(gate_of(game, name) for name in clock.spare_figures(game)):
            yield Mark(kind="spot", points=(gate,), label="reinforcements", tone="warning")
