"""The stealth kill: a sentry silenced from behind."""

from collections.abc import Iterator

import numpy as np

from tableumpire.board.ranges import CONTACT, Standing, in_contact
from tableumpire.board.wording import say
from tableumpire.rules.engine.moves import in_place
from tableumpire.rules.engine.offers import Action
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.stealth import odds, turns
from tableumpire.rules.stealth.fight import alarm
from tableumpire.rules.stealth.fight.shooting import lose_a_figure
from tableumpire.rules.stealth.pressure import contacts
from tableumpire.rules.stealth.raid import change_raid, note_deed, raid_of
from tableumpire.rules.stealth.raiders.activations import faults_of
from tableumpire.rules.stealth.setup.keys import INFILTRATORS, unit_of
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.spotting.chart import Poses, arc_error, beyond_arc

# No tab is longer, so no contact is further off.
_MOST_CONTACT = 3.0


def _from_behind(game: Game, name: str, sentry: str) -> bool | None:
    """None when the arc is too close to call."""
    options, eye, spot = (
        options_of(game.scenario),
        Poses.of([game.standing(sentry)]),
        Poses.of([game.standing(name)]),
    )
    beyond, error = float(beyond_arc(eye, spot, options.arc)[0]), float(arc_error(eye, spot, options)[0])
    return None if 0 < error >= abs(beyond) else beyond > 1e-6


def _touches(game: Game, name: str, sentry: str) -> bool:
    """A hand may have put the sentry a little off his ruled place, so touching the miniature will do."""
    state = game.pieces[sentry]
    places = [
        game.place(sentry),
        *([state.seen] if state.seen and in_place(state.seen, game.place(sentry)) else []),
    ]
    return tape_of(game).range(name, sentry) <= CONTACT or any(
        in_contact(game.standing(name), Standing(game.figure(sentry), place)) for place in places
    )


def kill_offers(game: Game) -> Iterator[Offer]:
    pairs, score = tape_of(game).pairs, options_of(game.scenario).kill_on
    names = list(pairs.index)
    for one, other in np.argwhere(pairs.enemies & (pairs.ranges <= _MOST_CONTACT)).tolist():
        name, sentry = names[one], names[other]
        if (
            game.figure(name).side == INFILTRATORS
            and unit_of(game.figure(name)) == unit_of(game.figure(sentry)) == "troops"
            and not game.pieces[sentry].secret
            and _touches(game, name, sentry)
            and _from_behind(game, name, sentry) is not False
            and not faults_of(game, name, "kill")
        ):
            action = Action(
                id=f"kill:{sentry}",
                label=say("stealth-kill", "{piece}: stealth kill on {piece}", name, sentry),
                piece=name,
                odds=odds.at_least(score, "a silent kill"),
                why=say(
                    "why-kill",
                    "In contact, outside his arc. It needs {count} or more; a failure raises the alarm.",
                    score,
                ),
                primary=True,
            )
            yield Offer(action, _kill, name, sentry)


def _kill(ruling: Ruling, name: str, sentry: str) -> None:
    if not turns.confirm(ruling, name) or not contacts.is_a_guard(ruling, sentry):
        return
    if not _touches(ruling.game, name, sentry):
        return
    text = say("outside-his-arc", "Too close to call: is {piece} outside {piece}'s arc?", name, sentry)
    if _from_behind(ruling.game, name, sentry) is None and not ruling.agree(
        text, "Outside", "Inside", piece=name
    ):
        return
    score = options_of(ruling.game.scenario).kill_on
    why = say("kill-needs", "He needs {count} or more. A failure raises the alarm.", score)
    (die,) = ruling.roll(
        say("roll-kill", "Roll for {piece}'s stealth kill.", name),
        piece=name,
        why=why,
        odds=odds.at_least(score, "a silent kill"),
    )
    note_deed(ruling, name, "kill")
    if die < score:
        why = say(
            "kill-fails",
            "{piece} fails to silence {piece}: {count}, and he needs {count}.",
            name,
            sentry,
            die,
            score,
        )
        alarm.raise_alarm(ruling, why, name, ruling.game.place(name).point)
        return
    lose_a_figure(ruling, sentry, say("silences", "{piece} silences {piece}.", name, sentry))
    if ruling.game.pieces[sentry].out and sentry not in raid_of(ruling.game).bodies:
        change_raid(ruling, bodies=(*raid_of(ruling.game).bodies, sentry))
