"""The stealth ruleset: deployment, the turns before the alarm, and the fight after it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from pydantic import JsonValue

from tableumpire.board.ground import Floats
from tableumpire.board.paths import Way
from tableumpire.rules.engine.commands import Act
from tableumpire.rules.engine.offers import Catalogue, Scene, Verdict
from tableumpire.rules.engine.ruleset import Handling, Ruleset
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth import mission
from tableumpire.rules.stealth.fight import combat, handover
from tableumpire.rules.stealth.fight.handover import skirmish
from tableumpire.rules.stealth.fight.shooting import shot_verdict
from tableumpire.rules.stealth.raid import Offer, change_raid, first_raid, raid_of
from tableumpire.rules.stealth.raiders import infiltration
from tableumpire.rules.stealth.raiders.moving import forgive_a_knock
from tableumpire.rules.stealth.raiders.paces import way_of
from tableumpire.rules.stealth.scene import combat_scene, mission_marks, stealth_scene
from tableumpire.rules.stealth.sentries.patrols import next_moves
from tableumpire.rules.stealth.setup import deployment, table_dice
from tableumpire.rules.stealth.setup.catalogue import CATALOGUE
from tableumpire.rules.stealth.setup.checks import check_scenario
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.spotting import sightings

_OFFERS = {"deployment": deployment.offers, "stealth": infiltration.offers, "combat": combat.offers}
_SCENES = {"deployment": deployment.scene, "stealth": stealth_scene, "combat": combat_scene}


def _offers(game: Game) -> Iterator[Offer]:
    return _OFFERS[raid_of(game).phase](game)


class Stealth(Ruleset):
    """Once a game has a `battle`, the skirmish judges everything but the mission."""

    def check(self, scenario: Scenario) -> None:
        check_scenario(scenario)
        if options_of(scenario).combat == "sf-skirmish":
            skirmish().check(scenario)

    def catalogue(self, scenario: Scenario) -> Catalogue:
        return CATALOGUE

    def begin(self, ruling: Ruling) -> None:
        ruling.change(raid=first_raid(ruling.game.scenario))
        table_dice.dice_changed(ruling)
        ruling.log("phase", "Deployment begins.")

    def handling(self, game: Game, name: str) -> Handling:
        if game.battle:
            return skirmish().handling(game, name)
        if raid_of(game).phase == "deployment":
            return "free"
        return "ruled" if game.figure(name).side == DEFENDERS else "move"

    def scene(self, game: Game) -> Scene:
        if game.outcome:
            return Scene(phase="The raid is over", headline=game.outcome, marks=tuple(mission_marks(game)))
        if game.battle:
            return handover.scene(game)
        return _SCENES[raid_of(game).phase](game).but(actions=tuple(action for action, _ in _offers(game)))

    def act(self, ruling: Ruling, act: Act) -> None:
        if ruling.game.battle:
            handover.act(ruling, act)
        else:
            takes = {(action.id, action.piece): take for action, take in _offers(ruling.game)}
            takes[act.action, act.piece](ruling, act)
        self._decide(ruling)

    def _decide(self, ruling: Ruling) -> None:
        # Players who fight by their own rules decide the game themselves.
        if ruling.game.ruleset == "stealth":
            mission.decide(ruling)

    def moved(self, ruling: Ruling, name: str) -> None:
        if ruling.game.battle:
            skirmish().moved(ruling, name)
            self._decide(ruling)
        else:
            forgive_a_knock(ruling, name)

    def placed(self, ruling: Ruling, name: str) -> None:
        if ruling.game.battle:
            skirmish().placed(ruling, name)

    def removed(self, ruling: Ruling, name: str) -> None:
        if ruling.game.battle:
            skirmish().removed(ruling, name)
        self._decide(ruling)

    def dice_changed(self, ruling: Ruling) -> None:
        table_dice.dice_changed(ruling)

    def amended(self, ruling: Ruling) -> None:
        game, raid = ruling.game, raid_of(ruling.game)
        if game.battle:
            skirmish().amended(ruling)
        if raid.phase == "deployment":
            written = first_raid(game.scenario)
            table_dice.set_points(ruling, [*raid.points, *written.points])
            table_dice.dice_changed(ruling)
        if raid.phase != "combat":
            kept = {n: p for n, p in raid.patrols.items() if n in game.pieces and game.figure(n).patrols}
            # A route that the scenario gives outranks one that was rolled, or that it gave before.
            written_anew = {
                name: patrol
                for name, patrol in first_raid(game.scenario).patrols.items()
                if name not in kept or kept[name].route != patrol.route
            }
            change_raid(ruling, patrols=kept | written_anew)
        self._decide(ruling)

    def path(self, game: Game, name: str) -> Way:
        return skirmish().path(game, name) if game.battle else way_of(game, name)

    def verdict(self, game: Game, observer: str, target: str) -> Verdict:
        if game.battle:
            return skirmish().verdict(game, observer, target)
        if game.raid and game.raid.phase == "combat":
            return shot_verdict(game, observer, target)
        return sightings.verdict(game, observer, target)

    def sentry_moves(self, game: Game) -> list[dict[str, JsonValue]]:
        return [
            {
                "name": move.name,
                "to": [round(each, 3) for each in move.stance.point],
                "facing": round(move.stance.facing, 1),
                "path": [[round(x, 3), round(y, 3)] for x, y in move.path],
                "why": move.why,
            }
            for move in (() if raid_of(game).phase == "combat" else next_moves(game))
        ]

    def danger(self, game: Game, name: str, points: Floats, later: bool) -> NDArray[np.uint8]:
        if raid_of(game).phase == "combat" or game.figure(name).side != INFILTRATORS:
            return super().danger(game, name, points, later)
        return sightings.danger(game, name, points, later)


RULESET = Stealth()
