"""What a side knows: its own pieces, the enemies that it has spotted, and where it last saw the others."""

from typing import NamedTuple

from tableumpire.board.ground import Board
from tableumpire.board.inputs.fields import Point
from tableumpire.board.pieces import Piece, Stance
from tableumpire.board.ranges import Standing
from tableumpire.rules.engine.state import Game
from tableumpire.rules.skirmish.battle import EMBARKED
from tableumpire.rules.skirmish.fighting.machines import damage_of
from tableumpire.rules.skirmish.seeing.field import Field
from tableumpire.rules.skirmish.setup.forces import Kit, Unit
from tableumpire.rules.skirmish.setup.options import Options
from tableumpire.rules.skirmish.setup.tables import Weapon


class Model(NamedTuple):
    piece: Piece
    stance: Stance
    unit: Unit
    kit: Kit
    figures: int
    weapons: tuple[Weapon, ...]  # those that still work
    prone: bool = False
    immobile: bool = False
    riders: tuple[Kit, ...] = ()
    remembered: bool = False  # it was last seen there, and may have gone

    @property
    def name(self) -> str:
        return self.piece.name

    @property
    def point(self) -> Point:
        return self.stance.point

    @property
    def standing(self) -> Standing:
        return Standing(self.piece, self.stance)


class Intel(NamedTuple):
    """All that a plan is made from. It can be hashed, as each die restarts the ruling that asks for it."""

    board: Board
    options: Options
    turn: int
    own: tuple[Model, ...]
    foes: tuple[Model, ...]
    bystanders: tuple[Model, ...]
    searched: tuple[Point, ...]

    def team(self, unit: Unit) -> tuple[Model, ...]:
        return tuple(model for model in self.own if model.unit == unit)


def intel_of(at: Field, side: str) -> Intel:
    game, spotted = at.game, at.known(side)
    foes = [_model(at, name) for name in at.names if name in spotted]
    foes += [
        _remembered(at, name, stance)
        for name, stance in at.battle.last_seen.get(side, {}).items()
        if name not in spotted and _may_still_fight(game, name, side)
    ]
    own = [
        _model(at, name)._replace(
            riders=tuple(at.kits[n] for n, by in at.battle.aboard.items() if by == name)
        )
        for name in game.on_table(side)
    ]
    bystanders = [
        _model(at, name)
        for name in at.names
        if game.figure(name).side not in at.forces.sides and not game.pieces[name].secret
    ]
    searched = at.battle.searched.get(side, ())
    return Intel(game.board, at.options, game.turn, tuple(own), tuple(foes), tuple(bystanders), searched)


def _may_still_fight(game: Game, name: str, side: str) -> bool:
    """Casualties are taken off in plain view. Getting into a vehicle may not be."""
    return (
        name in game.pieces and game.pieces[name].out in (None, EMBARKED) and game.figure(name).side != side
    )


def _model(at: Field, name: str) -> Model:
    game, kit, damage = at.game, at.kits[name], damage_of(at.game, name)
    return Model(
        game.figure(name),
        game.place(name),
        at.forces.unit_of[name],
        kit,
        game.pieces[name].figures,
        tuple(weapon for slot, weapon in enumerate(kit.weapons) if slot not in damage.weapons_lost),
        prone=at.has(name, "prone"),
        immobile=damage.immobile,
    )


def _remembered(at: Field, name: str, stance: Stance) -> Model:
    figure, kit = at.game.figure(name), at.kits[name]
    return Model(figure, stance, at.forces.unit_of[name], kit, figure.figures, kit.weapons, remembered=True)
