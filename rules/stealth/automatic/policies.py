"""The ways that raiders can be played."""

import numpy as np

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.spelling import slug
from tableumpire.rules.engine.judge import legal_actions
from tableumpire.rules.engine.last_word import PREFIX
from tableumpire.rules.engine.seat import Policy, Seat, at_random
from tableumpire.rules.engine.state import Game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.automatic.creeping import creep
from tableumpire.rules.stealth.automatic.fighting import fight, recover, shoot, targets
from tableumpire.rules.stealth.automatic.goals import GIVE_UP, carry_out, goal_of
from tableumpire.rules.stealth.automatic.skirmishing import skirmish
from tableumpire.rules.stealth.automatic.steps import first_allowed, put_down, steps_of
from tableumpire.rules.stealth.mission.keys import roles_of
from tableumpire.rules.stealth.mission.progress import HELD_BACK
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.stealth.raiders.activations import faults_of, may_move
from tableumpire.rules.stealth.raiders.paces import walking_allowance
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of


def unattended(scenario: Scenario) -> tuple[Scenario, str]:
    figures = [each for each in scenario.pieces if roles_of(scenario).get(each.name) not in HELD_BACK]
    for side in (INFILTRATORS, DEFENDERS):
        if all(figure.side != side for figure in figures):
            raise BadInput(f'it has no {side}, so there is no game. Add a piece with side = "{side}".')
    if options_of(scenario).combat != "manual":
        return scenario, ""
    others = {key: value for key, value in scenario.options.items() if slug(key) != "combat"}
    note = "the app does not know your own rules, so basic combat is played after the alarm."
    return scenario.but(options=others | {"combat": "basic"}), note


def _deploy(seat: Seat) -> None:
    offered = {action.id: action for action in legal_actions(seat.game)}
    seat.act("set-out" if "set-out" in offered else next(id for id, each in offered.items() if each.primary))


def _are_stranded(game: Game) -> bool:
    """Those who have no movement can never leave, so the players would take them off."""
    moves = [options_of(game.scenario).move_of(game.figure(name)) for name in game.on_table(INFILTRATORS)]
    return bool(moves) and not any(moves)


def careful(seat: Seat) -> None:
    raid = raid_of(seat.game)
    if raid.phase == "deployment":
        _deploy(seat)
    elif _are_stranded(seat.game):
        seat.act(f"{PREFIX}remove", seat.game.on_table(INFILTRATORS)[0])
    elif raid.phase == "stealth":
        creep(seat)
    elif raid.phase == "skirmish":
        skirmish(seat)
    elif raid.opening is None:
        seat.act("open-turn")
    else:
        fight(seat)


def loud(seat: Seat) -> None:
    """The careful raiders with no stealth: the alarm is up from the start."""
    if raid_of(seat.game).phase == "stealth":
        seat.act("alarm")
    else:
        careful(seat)


def stand_and_shoot(seat: Seat) -> None:
    """They raise the alarm and shoot whoever shows, until the raid is called off."""
    if raid_of(seat.game).phase == "skirmish" and seat.game.turn <= GIVE_UP:
        skirmish(seat, moving=False)
        return
    if raid_of(seat.game).opening is None or seat.game.turn > GIVE_UP:
        loud(seat)
        return
    for name in seat.game.on_table(INFILTRATORS):
        shoot(seat, name)
    for name in () if seat.game.outcome else seat.game.on_table(INFILTRATORS):
        recover(seat, name)
    if not seat.game.outcome:
        seat.act("end-turn")


def blundering(seat: Seat) -> None:
    """Lawful moves and shots at random. One who finds his goal within a move takes it."""
    raid, turn = raid_of(seat.game), seat.game.turn
    if raid.phase == "skirmish" and turn <= GIVE_UP:
        at_random(seat)
        return
    if (raid.phase != "stealth" and raid.opening is None) or turn > GIVE_UP:
        careful(seat)
        return
    names = seat.game.on_table(INFILTRATORS)
    for name in seat.random.sample(names, len(names)):
        for deed in (recover, _stray, _do_what_offers):
            if seat.game.outcome or raid_of(seat.game).phase != raid.phase:
                return
            deed(seat, name)
    if not seat.game.outcome and raid_of(seat.game).phase == raid.phase:
        seat.act("end-turn")


def _stray(seat: Seat, name: str) -> None:
    game = seat.game
    if may_move(game, name):
        steps = steps_of(game, name, goal_of(game, name), walking_allowance(game, name))
        order = np.random.default_rng(seat.random.getrandbits(32)).random(len(steps.cells)) - steps.arrives
        put_down(seat, first_allowed(game, name, steps.best_first(order)), name)


def _do_what_offers(seat: Seat, name: str) -> None:
    if not faults_of(seat.game, name, "task"):
        carry_out(seat, name, goal_of(seat.game, name))
    if raid_of(seat.game).opening and (seen := targets(seat.game, name)):
        seat.act("shoot", name, target=seat.random.choice(seen))


POLICIES: dict[str, Policy] = {
    "careful": careful,
    "loud": loud,
    "stand-and-shoot": stand_and_shoot,
    "random": blundering,
}
