"""Plain measuring."""

from collections.abc import Collection, Iterator
from importlib import resources

from pydantic import JsonValue

from tableumpire.board.conventions import Conventions
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.ranges import within
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.catalogue import Catalogue, PieceField, Preset
from tableumpire.rules.engine.objectives import Objectives, check_objectives, laying_offers
from tableumpire.rules.engine.offers import Action, Scene, UnitVerdict, Verdict
from tableumpire.rules.engine.ruleset import Handling, Offer, Ruleset
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.measure import moves, objectives, tally, templates
from tableumpire.rules.measure.keys import Battlefield, ModelKeys, ranges_of
from tableumpire.rules.measure.options import SWITCHES, options_of
from tableumpire.rules.measure.scene import scene
from tableumpire.rules.measure.unit_verdicts import unit_rows, unit_verdicts
from tableumpire.rules.measure.units import has_units, units_of
from tableumpire.rules.measure.zones import zones_of
from tableumpire.rules.scenarios.scenario import Scenario

_PRESETS = (
    Preset(label="Figure", keys={}),
    Preset(label="Unit", keys={}, team=True),
    Preset(label="Large figure", keys={"base_mm": 40, "height_mm": 50}),
    Preset(label="Cavalry", keys={"base_mm": [25, 50], "height_mm": 50}),
    Preset(label="Vehicle", keys={"base_mm": [60, 100], "height_mm": 40, "mount": "top", "tag_mm": 30}),
    Preset(label="Objective marker", keys={"objective": 3, "base_mm": 40, "height_mm": 2, "mount": "top"}),
)


class Measure(Ruleset):
    title = "Your own rules"
    about = "Range, sight and distance moved, for any game."
    rank = 3
    state = tally.Tally
    piece_keys = (ModelKeys,)
    scenario_keys = (Battlefield, Objectives)
    convention_files = resources.files(__package__) / "conventions"

    def check(self, scenario: Scenario) -> None:
        options_of(scenario)
        check_objectives(scenario)

    def catalogue(self, scenario: Scenario) -> Catalogue:
        fields = (
            PieceField(key="team", label="Unit", kind="text", on_tile=True),
            PieceField(key="move", label="Move", kind="length", default=options_of(scenario).move),
            PieceField(key="wounds", label="Wounds", kind="count", default=1),
            PieceField(key="weapons", label="Weapons", kind="weapons"),
            PieceField(key="objective", label="If it marks an objective, the radius", kind="length"),
        )
        return Catalogue(presets=_PRESETS, fields=fields, switches=SWITCHES)

    def conventions(self, scenario: Scenario) -> Conventions:
        return options_of(scenario)

    def begin(self, ruling: Ruling) -> None:
        # A raid that hands over is past its deployment.
        if not ruling.game.turn and zones_of(ruling.game):
            tally.change_tally(ruling, deploying=True)
        ruling.change(turn=max(1, ruling.game.turn))
        ruling.log("phase", say("measuring-begins", "Measuring begins."))

    def handling(self, game: Game, name: str) -> Handling:
        return "free" if tally.tally_of(game).deploying or name not in units_of(game.scenario) else "move"

    def offers(self, game: Game) -> Iterator[Offer]:
        if tally.tally_of(game).deploying:
            yield Offer(Action(id="deployed", label="Begin the game", primary=True), _end_deployment)
        else:
            yield from moves.offers(game)
            yield from tally.offers(game)
        yield from templates.offers(game)
        yield from laying_offers(game, options_of(game.scenario).objective)

    def scene(self, game: Game) -> Scene:
        return scene(game)

    def unattended(self, scenario: Scenario) -> tuple[Scenario, str]:
        raise BadInput(
            "it is played by your own rules, so the app cannot tell who wins. "
            'Only a raid or a skirmish can be played for you: set ruleset to "stealth" or "sf-skirmish".'
        )

    def verdict(self, game: Game, observer: str, target: str) -> Verdict:
        """His weapons' ranges, or else the range rings, are the only limits that these rules know."""
        rings = ranges_of(game.scenario, observer)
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

    def unit_verdicts(self, game: Game, name: str, known: Collection[str]) -> list[UnitVerdict]:
        return unit_verdicts(game, name, known)

    def reported(self, game: Game) -> dict[str, list[dict[str, JsonValue]]]:
        return {
            "units": unit_rows(game) if has_units(game.scenario) else [],
            "objectives": objectives.rows(game),
        }


def _end_deployment(ruling: Ruling) -> None:
    tally.change_tally(ruling, deploying=False)
    ruling.log("phase", say("deployment-over", "The forces are deployed."))
