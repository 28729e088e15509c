"""The SF skirmish, as the engine sees it."""

from collections.abc import Iterator, Mapping, Sequence

from tableumpire.board.paths import Way
from tableumpire.board.wording import say
from tableumpire.rules.engine.amending import renamed_sides
from tableumpire.rules.engine.catalogue import Catalogue
from tableumpire.rules.engine.objectives import Objectives, check_objectives
from tableumpire.rules.engine.offers import Scene, Verdict
from tableumpire.rules.engine.ruleset import Handling, Offer, Ruleset
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.seat import Policy
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Figure, Scenario
from tableumpire.rules.skirmish import scene, unattended
from tableumpire.rules.skirmish.automatic.playing import Hooks
from tableumpire.rules.skirmish.battle import (
    able,
    acting,
    active_unit,
    automatic_sides,
    battle_of,
    change_battle,
    ready_units,
    unit_of,
)
from tableumpire.rules.skirmish.briefing import Briefing, Goal, March
from tableumpire.rules.skirmish.moving import transport
from tableumpire.rules.skirmish.moving.movement import way_of
from tableumpire.rules.skirmish.objectives import in_play
from tableumpire.rules.skirmish.seeing import verdicts
from tableumpire.rules.skirmish.seeing.field import field_of
from tableumpire.rules.skirmish.seeing.scenery import clear_wreck
from tableumpire.rules.skirmish.seeing.spotting import look_about
from tableumpire.rules.skirmish.setup import catalogue
from tableumpire.rules.skirmish.setup.forces import forces_of
from tableumpire.rules.skirmish.setup.keys import SkirmishData, SkirmishKeys
from tableumpire.rules.skirmish.state import Battle
from tableumpire.rules.skirmish.turn import offers, turns


class Skirmish(Ruleset):
    title = "SF skirmish"
    about = "Fireteams and vehicles, with the odds of every shot."
    rank = 2
    also = ("skirmish",)
    state = Battle
    piece_keys = (SkirmishKeys,)
    scenario_keys = (SkirmishData, Objectives)

    def check(self, scenario: Scenario) -> None:
        forces_of(scenario)
        check_objectives(scenario)

    def catalogue(self, scenario: Scenario) -> Catalogue:
        return catalogue.catalogue(scenario)

    def claim(self, figures: Sequence[Figure]) -> int:
        # Not weapons, which a player's own rules have too.
        return 2 * any(figure.keyed(SkirmishKeys).but(weapons=()) != SkirmishKeys() for figure in figures)

    def begin(self, ruling: Ruling) -> None:
        ruling.keep(Battle(deploying=True))
        ruling.log("phase", say("forces-deploy", "The forces deploy."))

    def offers(self, game: Game) -> Iterator[Offer]:
        return offers.offers(field_of(game), Hooks(self.briefing, self.march))

    def march(self, game: Game, name: str, allowance: float) -> March | None:
        """Where an automatic piece goes when it has nothing to shoot at, and why. None leaves that to it."""
        return None

    def briefing(self, game: Game, side: str) -> Briefing:
        """Where an automatic side is to search, and what it is to hold."""
        return Briefing(tuple(Goal("hold", each.at, each.name, each.radius) for each in in_play(game)))

    def decide(self, ruling: Ruling) -> None:
        """Before each chit is drawn, for a game that can be won in further ways."""

    def handling(self, game: Game, name: str) -> Handling:
        battle, unit = battle_of(game), unit_of(game, name)
        if battle.deploying or unit.side not in forces_of(game.scenario).sides:
            return "free"
        if unit.side in automatic_sides(game):
            return "move" if game.pieces[name].move else "ruled"
        if battle.activation:
            return "move" if unit == active_unit(game) and battle.activation.is_measured else "nudge"
        # Players often move a unit first, and name it afterwards.
        return "move" if unit.side == battle.chit and name not in battle.acted else "nudge"

    def scene(self, game: Game) -> Scene:
        return scene.scene(field_of(game))

    def active(self, game: Game) -> list[str]:
        battle = battle_of(game)
        if battle.activation or battle.chit in (None, *automatic_sides(game)):
            return acting(game)
        return [name for unit in ready_units(game, battle.chit) for name in able(game, unit)]

    def carry_on(self, ruling: Ruling) -> None:
        transport.mend_passenger_lists(ruling)
        turns.carry_on(ruling, self.decide)

    def placed(self, ruling: Ruling, name: str) -> None:
        if forces_of(ruling.game.scenario).kits[name].armour:
            clear_wreck(ruling, name)
        # A unit that was moved before it was named, and is now put back, has yet to look about.
        if name in acting(ruling.game):
            look_about(ruling)
        self.carry_on(ruling)

    def amended(self, ruling: Ruling, before: Scenario) -> None:
        game, renamed = ruling.game, renamed_sides(before, ruling.game.scenario)
        battle = battle_of(game).with_sides(renamed)
        ruling.keep(battle)
        for figure in game.scenario.pieces:
            # Losses stand, but no stand is larger than the roster now says.
            left = figure.figures if battle.deploying else game.pieces[figure.name].figures
            ruling.change_piece(figure.name, figures=min(left, figure.figures))
        change_battle(
            ruling,
            acted=tuple(name for name in battle.acted if name in game.pieces),
            damage={name: each for name, each in battle.damage.items() if name in game.pieces},
        )
        unit = active_unit(game)
        if battle.chit not in forces_of(game.scenario).sides or (
            battle.activation and (unit is None or unit.side != battle.chit)
        ):
            change_battle(ruling, activation=None, chit=None)

    def unattended(self, scenario: Scenario) -> tuple[Scenario, str]:
        return unattended.unattended(scenario)

    def policies(self) -> Mapping[str, Policy]:
        return unattended.POLICIES

    def path(self, game: Game, name: str) -> Way:
        return way_of(game, name)

    def verdict(self, game: Game, observer: str, target: str) -> Verdict:
        return verdicts.verdict(field_of(game), observer, target)
