"""The SF skirmish, as the core sees it, and as a raid that hands over to it does."""

from collections.abc import Sequence

from tableumpire.board.paths import Way
from tableumpire.rules.engine.commands import Act
from tableumpire.rules.engine.offers import Catalogue, Scene, Verdict
from tableumpire.rules.engine.ruleset import Handling, Ruleset
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.skirmish import automatic, scene
from tableumpire.rules.skirmish.battle import (
    acting,
    active_unit,
    battle_of,
    change_battle,
    ready_units,
    unit_of,
)
from tableumpire.rules.skirmish.moving import transport
from tableumpire.rules.skirmish.moving.movement import way_of
from tableumpire.rules.skirmish.moving.placing import line_up
from tableumpire.rules.skirmish.seeing import verdicts
from tableumpire.rules.skirmish.seeing.field import field_of
from tableumpire.rules.skirmish.seeing.scenery import clear_wreck
from tableumpire.rules.skirmish.seeing.spotting import keep_watch, look_about
from tableumpire.rules.skirmish.setup import catalogue
from tableumpire.rules.skirmish.setup.forces import Unit, forces_of
from tableumpire.rules.skirmish.state import Battle
from tableumpire.rules.skirmish.turn import activation, orders, turns


class Skirmish(Ruleset):
    def __init__(self, march: automatic.March | None = None, decide: turns.Decide | None = None) -> None:
        """In a battle that `take_over` began, `march` moves the automatic side and `decide` ends the game."""
        self._march, self._decide = march, decide

    def check(self, scenario: Scenario) -> None:
        forces_of(scenario)

    def catalogue(self, scenario: Scenario) -> Catalogue:
        return catalogue.catalogue(scenario)

    def begin(self, ruling: Ruling) -> None:
        ruling.change(battle=Battle(deploying=True))
        ruling.log("phase", "The forces deploy.")

    def take_over(self, ruling: Ruling, automatic: str, first: str, spotted: Sequence[str] = ()) -> None:
        """Starts a battle where the pieces stand. The app plays one side, and the caller ends the game.

        `first` has the first chit, and the automatic side has already seen the pieces in `spotted`.
        """
        ruling.change(battle=Battle(automatic=automatic, spotted={automatic: tuple(spotted)}))
        for name in ruling.game.on_table():
            ruling.confirm_move(name)
        keep_watch(ruling, quietly=True)
        turns.begin_turn(ruling)
        turns.take_chit(ruling, first)
        turns.carry_on(ruling, self._decide)

    def acting(self, game: Game) -> list[str]:
        return acting(game)

    def confirm_moves(self, ruling: Ruling) -> None:
        """The activation stays open, even if nothing is left of it."""
        activation.confirm_moves(ruling)

    def handling(self, game: Game, name: str) -> Handling:
        battle, unit = battle_of(game), unit_of(game, name)
        if battle.deploying or unit.side not in forces_of(game.scenario).sides:
            return "free"
        if unit.side == battle.automatic:
            return "ruled"
        if battle.activation:
            return "move" if unit == active_unit(game) and not battle.activation.moved else "nudge"
        # Players often move a unit first, and name it afterwards.
        return "move" if unit.side == battle.chit and name not in battle.acted else "nudge"

    def scene(self, game: Game) -> Scene:
        return scene.scene(field_of(game))

    def act(self, ruling: Ruling, act: Act) -> None:
        verb, _, word = act.action.partition(":")
        if verb == "concede":
            turns.concede(ruling, word)
        elif unit := active_unit(ruling.game):
            _act_with(ruling, unit, act)
        elif battle_of(ruling.game).deploying:
            _deploy(ruling, act)
        elif verb == "chit":
            turns.take_chit(ruling, word or None)
        elif verb == "play":
            automatic.play(ruling, ready_units(ruling.game, battle_of(ruling.game).chit)[0], self._march)
        else:
            activation.activate(ruling, unit_of(ruling.game, str(word or act.piece or act.target)))
        turns.carry_on(ruling, self._decide)

    def placed(self, ruling: Ruling, name: str) -> None:
        if forces_of(ruling.game.scenario).kits[name].armour:
            clear_wreck(ruling, name)
        # A unit that was moved before it was named, and is now put back, has yet to look about.
        if name in acting(ruling.game):
            look_about(ruling)
        self._go_on(ruling)

    def removed(self, ruling: Ruling, name: str) -> None:
        self._go_on(ruling)

    def amended(self, ruling: Ruling) -> None:
        game, battle = ruling.game, battle_of(ruling.game)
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
        self._go_on(ruling)

    def _go_on(self, ruling: Ruling) -> None:
        """After the players have changed the position by their own word."""
        transport.mend_passenger_lists(ruling)
        turns.carry_on(ruling, self._decide)

    def path(self, game: Game, name: str) -> Way:
        return way_of(game, name)

    def verdict(self, game: Game, observer: str, target: str) -> Verdict:
        return verdicts.verdict(field_of(game), observer, target)


def _deploy(ruling: Ruling, act: Act) -> None:
    game = ruling.game
    match act.action:
        case "line-up":
            line_up(ruling)
        case "start-aboard":
            team = [name for name in unit_of(game, str(act.piece)).members if not game.pieces[name].out]
            transport.embark(ruling, team, str(act.target))
        case "unload":
            transport.disembark(ruling, transport.passengers(game, str(act.piece)))
        case _:
            turns.start(ruling)


def _act_with(ruling: Ruling, unit: Unit, act: Act) -> None:
    verb, _, word = act.action.partition(":")
    match verb:
        case "order":
            orders.give(ruling, unit, word, act.target)
        case "overwatch":
            orders.set_overwatch(ruling, unit)
        case "fight":
            orders.fight(ruling)
        case "confirm":
            activation.confirm_moves(ruling)
        case "shoot":
            # The players may have ruled a secret piece spotted since the last look.
            keep_watch(ruling)
            activation.fire_at(ruling, str(act.target), word or None)
        case "smoke" if act.point:
            activation.throw_smoke(ruling, act.point)
        case _:
            activation.finish(ruling)


RULESET = Skirmish()
