"""The SF skirmish, as the core sees it."""

from rules.commands import Act
from rules.offers import Catalogue, Scene, Verdict
from rules.ruleset import Handling, Ruleset
from rules.ruling import Ruling
from rules.scenario import Scenario
from rules.skirmish import catalogue, verdicts
from rules.skirmish.field import field_of
from rules.skirmish.forces import forces_of
from rules.skirmish.state import Battle
from rules.state import Game


class Skirmish(Ruleset):
    def check(self, scenario: Scenario) -> None:
        forces_of(scenario)

    def catalogue(self, scenario: Scenario) -> Catalogue:
        return catalogue.catalogue(scenario)

    def begin(self, ruling: Ruling) -> None:
        ruling.change(battle=Battle(deploying=True))

    def handling(self, game: Game, name: str) -> Handling:
        return "free"

    def scene(self, game: Game) -> Scene:
        return Scene(phase="Deployment", headline="Set out the forces.")

    def act(self, ruling: Ruling, act: Act) -> None:
        return

    def verdict(self, game: Game, observer: str, target: str) -> Verdict:
        return verdicts.verdict(field_of(game), observer, target)


RULESET = Skirmish()
