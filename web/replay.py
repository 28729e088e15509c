"""The game so far, a step at a time."""

from collections.abc import Mapping

from flask import Blueprint, abort

from tableumpire.rules.engine.state import Event, Game
from tableumpire.web.backend import Backend
from tableumpire.web.gate import role
from tableumpire.web.measuring import current_game
from tableumpire.web.view import Curtain, GameView, Role, game_view


class Past:
    """A game's steps, as one role may see them. What is secret now was secret all along."""

    def __init__(self, backend: Backend, role: Role) -> None:
        self._now = current_game(backend)
        self._curtain = Curtain(self._now, role)
        self._backend, self._role = backend, role
        self.steps = backend.steps()

    def photos(self) -> Mapping[str, bytes]:
        return self._backend.photos() if self._role == "umpire" else {}

    def events(self, index: int) -> tuple[Event, ...]:
        return self._curtain.only_open(self.steps[index].events)

    def view(self, index: int) -> GameView:
        game = self._with_secrets_kept(self.steps[index].game)
        curtain = Curtain(game, self._role, self._now)
        return game_view(game, curtain).but(actions=(), prompt=None, errands=(), pause=None)

    def _with_secrets_kept(self, game: Game) -> Game:
        """A piece may have been put on the board first and made secret afterwards."""
        hidden = {
            name: game.pieces[name].but(secret=True) for name in self._curtain.hidden & set(game.pieces)
        }
        return game.but(pieces={**game.pieces, **hidden})


def replay(backend: Backend) -> Blueprint:
    routes = Blueprint("replay", __name__, url_prefix="/api/replay")

    @routes.get("")
    def contents() -> dict[str, object]:
        past = Past(backend, role())
        return {"steps": len(past.steps), "photos": sorted(past.photos())}

    @routes.get("/<int:index>")
    def step(index: int) -> dict[str, object]:
        past = Past(backend, role())
        if index >= len(past.steps):
            abort(404, f"The game has only {len(past.steps)} steps.")
        return {"index": index, "game": past.view(index), "events": past.events(index)}

    return routes
