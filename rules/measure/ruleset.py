"""Plain measuring."""

import math
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from tableumpire.board.conventions import Conventions
from tableumpire.board.inputs.complaints import checked
from tableumpire.board.inputs.fields import Inches
from tableumpire.board.ranges import within
from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.caches import by_identity
from tableumpire.rules.engine.catalogue import Catalogue, Preset, Switch
from tableumpire.rules.engine.moves import NUDGE, climb_of, gone_round, length_moved, path_of
from tableumpire.rules.engine.offers import (
    Action,
    Notice,
    PieceNote,
    Ring,
    Scene,
    Verdict,
)
from tableumpire.rules.engine.ruleset import Handling, Offer, Ruleset
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game, Move
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.scenarios.scenario import Scenario


class Options(Conventions):
    move: Inches = 6
    rings: Annotated[tuple[Inches, ...], Field(max_length=12)] = (6, 12, 24)


@by_identity
def _options(scenario: Scenario) -> Options:
    # A raid that has handed over to plain measuring has options of its own.
    return checked(Options, scenario.options if scenario.ruleset == "measure" else {}, ("options",))


class Measure(Ruleset):
    title = "Your own rules"
    about = "Range, sight and distance moved, for any game."
    rank = 3

    def check(self, scenario: Scenario) -> None:
        _options(scenario)

    def catalogue(self, scenario: Scenario) -> Catalogue:
        return Catalogue(
            presets=(
                Preset(label="Figure", keys={}),
                Preset(label="Large figure", keys={"base_mm": 40, "height_mm": 50}),
                Preset(label="Cavalry", keys={"base_mm": [25, 50], "height_mm": 50}),
                Preset(
                    label="Vehicle",
                    keys={"base_mm": [60, 100], "height_mm": 40, "mount": "top", "tag_mm": 30},
                ),
            ),
            switches=(
                Switch(key="move", label="The usual move", default=Options().move, length=True),
                Switch(key="range", label="Range is measured in", default="plan", choices=("plan", "3d")),
                Switch(
                    key="sight_from", label="A figure sees from", default="head", choices=("head", "anywhere")
                ),
                Switch(key="models_block", label="Other figures block sight", default=False),
            ),
        )

    def conventions(self, scenario: Scenario) -> Conventions:
        return _options(scenario)

    def begin(self, ruling: Ruling) -> None:
        ruling.change(turn=max(1, ruling.game.turn))
        ruling.log("phase", say("measuring-begins", "Measuring begins."))

    def handling(self, game: Game, name: str) -> Handling:
        return "move"

    def offers(self, game: Game) -> Iterator[Offer]:
        moved = _moved(game)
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

    def scene(self, game: Game) -> Scene:
        options = _options(game.scenario)
        rings = (
            Ring(kind="move", label=say("move-ring", "move {length}", options.move), radius=options.move),
            *(
                Ring(kind="range", label=say("length", "{length}", radius), radius=radius)
                for radius in options.rings
            ),
        )
        moved = _moved(game)
        return Scene(
            phase="Measuring",
            headline="Confirm to measure afresh from here."
            if moved
            else "Tap a piece for its ranges, or move one to measure the move.",
            has_turns=False,
            notices=tuple(
                Notice(
                    text=_how_far(game, name),
                    tone="plain",
                    piece=name,
                )
                for name in moved
            ),
            pieces={name: PieceNote(rings=rings) for name in game.pieces},
        )

    def verdict(self, game: Game, observer: str, target: str) -> Verdict:
        """The range rings are the only limits that these rules know."""
        rings = _options(game.scenario).rings
        verdict = tape_of(game).verdict(observer, target, rings)
        doubts: list[Text] = [
            say("under-or-over", "under or over {length}", r)
            for r in rings
            if within(verdict.range, r, verdict.error) is None
        ]
        if len(sights := tape_of(game).possible_sights(observer, target)) > 1:
            doubts.append(f"{' or '.join(sorted(sights))} sight")
        if not doubts:
            return verdict
        return verdict.but(
            too_close=True,
            why=say("doubts", "{text}; too close to call: {texts:; }", verdict.why, tuple(doubts)),
        )


def _how_far(game: Game, name: str) -> Text:
    path = path_of(game, name)
    length, climb = length_moved(game, name, path), climb_of(game, name, path)
    said = say("has-moved", "{piece} has moved {length}.", name, length)
    if climb >= NUDGE:
        said = say(
            "has-climbed", "{piece} has moved {length}, of which {length} is climbing.", name, length, climb
        )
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
    for name in _moved(ruling.game):
        _confirm(ruling, name)
    ruling.ask_about_missing()


def _moved(game: Game) -> list[str]:
    return [name for name in game.on_table() if game.pieces[name].move]
