"""A piece with no tag is followed from where the game has it, so the tracker is told."""

from tableumpire.board.pieces import Stance
from tableumpire.rules.engine.moves import whereabouts
from tableumpire.rules.engine.state import Game
from tableumpire.vision.tracks import Beliefs


def places_to_tell(game: Game, beliefs: Beliefs) -> dict[str, Stance | None]:
    """Of those that the camera has not found for itself; None for one that has no miniature on the table."""
    tracks = {track.name: track for track in beliefs.pieces}
    places: dict[str, Stance | None] = {}
    for name in (figure.name for figure in game.scenario.pieces if figure.code is None):
        track, state, errand = tracks.get(name), game.pieces[name], game.errand_for(name)
        if track and track.known_by != "player":
            continue
        # One that the rules have just deployed is expected where they sent it.
        place = None if state.secret else whereabouts(game, name) or (errand.to if errand else None)
        told = track.stance if track and track.state != "missing" else None
        if (place and place[:3]) != (told and told[:3]):
            places[name] = place
    return places


def errands_of(game: Game) -> dict[str, Stance]:
    return {errand.piece: errand.to for errand in game.errands if errand.to}
