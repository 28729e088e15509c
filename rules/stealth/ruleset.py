"""The stealth ruleset: deployment, the turns before the alarm, and the fight after it."""

from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray
from pydantic import JsonValue

from tableumpire.board.ground import Floats
from tableumpire.board.paths import Way
from tableumpire.board.pieces import Die
from tableumpire.board.wording import Message, say
from tableumpire.rules.engine.catalogue import Catalogue
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.offers import Scene, Verdict
from tableumpire.rules.engine.rolling import Roller
from tableumpire.rules.engine.ruleset import Handling, Offer, Ruleset
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.seat import Policy
from tableumpire.rules.engine.state import Event, Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.scenarios.scenario import Figure, Scenario
from tableumpire.rules.skirmish.setup.keys import SkirmishData, SkirmishKeys
from tableumpire.rules.stealth import mission, turns
from tableumpire.rules.stealth.fight import combat
from tableumpire.rules.stealth.fight.shooting import shot_verdict
from tableumpire.rules.stealth.hunting.showing import suspicion_map
from tableumpire.rules.stealth.mission import muster
from tableumpire.rules.stealth.mission.keys import MissionKeys, RoleKeys, check_mission
from tableumpire.rules.stealth.pressure import clock
from tableumpire.rules.stealth.pressure.hindsight import hindsight
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.pressure.shown import with_pressure
from tableumpire.rules.stealth.raid import change_raid, first_raid, raid_of
from tableumpire.rules.stealth.raiders import infiltration
from tableumpire.rules.stealth.raiders.activations import may_act
from tableumpire.rules.stealth.raiders.moving import forgive_a_knock
from tableumpire.rules.stealth.raiders.paces import way_of
from tableumpire.rules.stealth.scene import combat_scene, ending, stealth_scene
from tableumpire.rules.stealth.sentries.patrols import next_moves
from tableumpire.rules.stealth.setup import deployment, table_dice
from tableumpire.rules.stealth.setup.catalogue import catalogue
from tableumpire.rules.stealth.setup.checks import check_scenario
from tableumpire.rules.stealth.setup.keys import (
    DEFENDERS,
    INFILTRATORS,
    Markers,
    StealthKeys,
    is_patroller,
    keys_of,
)
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.spotting import sightings
from tableumpire.rules.stealth.spotting.danger import danger
from tableumpire.rules.stealth.state import Raid

_OFFERS = {"deployment": deployment.offers, "stealth": infiltration.offers, "combat": combat.offers}
_SCENES = {"deployment": deployment.scene, "stealth": stealth_scene, "combat": combat_scene}


class Stealth(Ruleset):
    title = "Stealth"
    about = "Sentries walk their rounds while raiders creep past."
    rank = 1
    state = Raid
    # The skirmish's are for the fight after the alarm.
    piece_keys = (StealthKeys, RoleKeys, SkirmishKeys)
    scenario_keys = (Markers, MissionKeys, SkirmishData)
    fixed_sides = MappingProxyType({INFILTRATORS: "blue", DEFENDERS: "red"})

    def check(self, scenario: Scenario) -> None:
        check_scenario(scenario)
        check_mission(scenario)
        if options_of(scenario).combat == "sf-skirmish":
            ruleset_named("sf-skirmish").check(scenario)

    def catalogue(self, scenario: Scenario) -> Catalogue:
        return catalogue(scenario)

    def claim(self, figures: Sequence[Figure]) -> int:
        if any(keys.sentry or keys.route for keys in map(keys_of, figures)):
            return 3
        return int(all(figure.side.casefold() in self.fixed_sides for figure in figures))

    def begin(self, ruling: Ruling) -> None:
        ruling.keep(first_raid(ruling.game.scenario))
        clock.hold_back_reserves(ruling)
        table_dice.dice_changed(ruling)
        ruling.log("phase", say("deployment-begins", "Deployment begins."))
        muster.begin(ruling)

    def in_force(self, game: Game) -> Ruleset:
        if raid_of(game).phase == "manual":
            from tableumpire.rules.stealth.pressure import own_rules

            return own_rules.RULES
        if raid_of(game).phase != "skirmish":
            return self
        # Most raids never need the skirmish, and `report` starts faster without.
        from tableumpire.rules.stealth.fight import handover

        return handover.RULES

    def offers(self, game: Game) -> Iterator[Offer]:
        return _OFFERS[raid_of(game).phase](game)

    def handling(self, game: Game, name: str) -> Handling:
        if raid_of(game).phase == "deployment":
            return "free"
        return "ruled" if game.figure(name).side == DEFENDERS else "move"

    def scene(self, game: Game) -> Scene:
        return ending(game) if game.outcome else with_pressure(game, _SCENES[raid_of(game).phase](game))

    def blind_to(self, game: Game) -> str | None:
        return DEFENDERS if is_blind(game) else None

    def hindsight(self, then: Game, now: Game, events: Sequence[Event]) -> Message | None:
        return hindsight(then, now, events)

    def active(self, game: Game) -> list[str]:
        return [name for name in game.on_table(INFILTRATORS) if may_act(game, name)]

    def carry_on(self, ruling: Ruling) -> None:
        mission.decide(ruling)
        clock.keep_time(ruling, mission.decide)

    def moved(self, ruling: Ruling, name: str) -> None:
        forgive_a_knock(ruling, name)

    def put_down(self, ruling: Ruling, names: Sequence[str]) -> None:
        if is_blind(ruling.game) and turns.is_quiet(ruling):
            turns.let_them_stand(ruling, [name for name in names if ruling.game.pieces[name].move])

    def dice_changed(self, ruling: Ruling) -> None:
        table_dice.dice_changed(ruling)

    def amended(self, ruling: Ruling, before: Scenario) -> None:
        clock.hold_back_reserves(ruling, before)
        game, raid, written = ruling.game, raid_of(ruling.game), first_raid(ruling.game.scenario)
        if game.scenario.table != before.table:
            table_dice.keep_on_the_table(ruling)
            raid = raid_of(ruling.game)
        if raid.phase == "deployment":
            mission.hold_back(ruling)
            table_dice.set_points(ruling, [*raid.points, *written.points])
            table_dice.dice_changed(ruling)
        if raid.phase != "combat":
            kept = {
                n: p for n, p in raid.patrols.items() if n in game.pieces and is_patroller(game.figure(n))
            }
            # A route that the scenario now gives outranks one that was rolled, or that it gave before.
            earlier = {name: patrol.route for name, patrol in first_raid(before).patrols.items()}
            written_anew = {
                name: patrol
                for name, patrol in written.patrols.items()
                if name not in kept or earlier.get(name) != patrol.route
            }
            change_raid(ruling, patrols=kept | written_anew)

    def unattended(self, scenario: Scenario) -> tuple[Scenario, str]:
        from tableumpire.rules.stealth.automatic.policies import unattended

        return unattended(scenario)

    def policies(self) -> Mapping[str, Policy]:
        # A game with players never needs them.
        from tableumpire.rules.stealth.automatic.policies import POLICIES

        return POLICIES

    def roller(self) -> Roller:
        from tableumpire.rules.stealth.rolling.trials import roll_raid

        return roll_raid

    def path(self, game: Game, name: str) -> Way:
        return way_of(game, name)

    def verdict(self, game: Game, observer: str, target: str) -> Verdict:
        if raid_of(game).phase == "combat":
            return shot_verdict(game, observer, target)
        if is_blind(game):
            return tape_of(game).verdict(observer, target)
        return sightings.verdict(game, observer, target)

    def danger(self, game: Game, name: str, points: Floats, later: bool) -> NDArray[np.uint8]:
        if raid_of(game).phase == "combat" or game.figure(name).side != INFILTRATORS:
            return super().danger(game, name, points, later)
        return danger(game, name, points, later)

    def suspicion(self, game: Game) -> NDArray[np.uint8]:
        return suspicion_map(game)

    def with_dice(self, scenario: Scenario, dice: Sequence[Die]) -> Scenario:
        return scenario.with_keys(scenario.keyed(Markers).with_dice(dice))

    def reported(self, game: Game) -> dict[str, list[dict[str, JsonValue]]]:
        moves: list[dict[str, JsonValue]] = [
            {
                "name": move.name,
                "to": [round(each, 3) for each in move.stance.point],
                "facing": round(move.stance.facing, 1),
                "path": [[round(x, 3), round(y, 3)] for x, y in move.path],
                "why": str(move.why),
            }
            for move in (() if raid_of(game).phase == "combat" else next_moves(game))
        ]
        return {"sentry_moves": moves}
