"""The JSON that the page draws, and what the players' view leaves out of it."""

from collections.abc import Iterable, Mapping
from typing import Literal, TypeVar

from tableumpire.board.inputs.fields import Record
from tableumpire.board.pieces import Die, Stance
from tableumpire.board.table import Table
from tableumpire.board.terrain import Terrain
from tableumpire.board.wording import Message, Text
from tableumpire.rules.engine.judge import scene_of
from tableumpire.rules.engine.moves import IN_PLACE, IN_PLACE_DEGREES, in_place, length_moved
from tableumpire.rules.engine.offers import Action, Mark, Notice, PieceNote, Prompt, Ring, Spot, Tone
from tableumpire.rules.engine.ruleset import rules_of
from tableumpire.rules.engine.state import Event, Game
from tableumpire.vision.tracks import TrackState
from tableumpire.web.backend import CameraHealth, Snapshot, Throw
from tableumpire.web.looks import Look, initials_of, looks_of

Role = Literal["umpire", "player"]
Told = TypeVar("Told", Event, Notice, Mark)


class Place(Record):
    x: float
    y: float
    z: float
    facing: float
    error: float


class PieceView(Record):
    name: str
    initials: str
    side: str
    team: str | None
    notes: str
    round: bool
    width: float
    length: float
    height: float
    elevation: float
    tagged: bool
    place: Place | None  # None when it is out of play or not yet deployed
    out: str | None
    # Set while a move is provisional: where it began, the way it is taken to have gone, and how far.
    start: Place | None
    path: tuple[Spot, ...]
    moved: float | None
    seen: Place | None  # where the camera last saw the miniature
    in_place: bool  # the camera sees it where the game has it
    tracking: TrackState | Literal["unseen"] | None  # None: no camera, or no tag and not yet found
    figures: int
    status: tuple[str, ...]
    about: Text
    badges: tuple[Text, ...]
    harm: tuple[Text, ...]  # lasting damage and lost figures
    rings: tuple[Ring, ...]
    spent: bool  # marked as having acted
    active: bool
    secret: bool


class ErrandView(Record):
    piece: str
    start: Place | None
    to: Place | None  # None: take it off the table
    path: tuple[Spot, ...]
    why: Text


class Tolerance(Record):
    """How near its place and facing a miniature must be put."""

    length: float = IN_PLACE
    degrees: float = IN_PLACE_DEGREES


class DieView(Record):
    colour: str
    value: int | None
    x: float
    y: float


class GameView(Record):
    name: str
    notes: str
    ruleset: str
    table: Table
    terrain: tuple[Terrain, ...]
    sides: tuple[str, ...]
    looks: dict[str, Look]  # by side
    turn: int
    phase: Text
    headline: Text
    tone: Tone
    pause: Literal["paused", "resuming"] | None
    outcome: Text | None  # how it ended
    winner: str | None
    pieces: tuple[PieceView, ...]
    dice: tuple[DieView, ...]
    marks: tuple[Mark, ...]
    notices: tuple[Notice, ...]
    actions: tuple[Action, ...]
    prompt: Prompt | None
    so_far: tuple[Event, ...]  # what has happened in the command that the prompt holds up
    errands: tuple[ErrandView, ...]  # the first is the one to guide
    tolerance: Tolerance
    has_danger_map: bool
    has_suspicion_map: bool
    has_turns: bool
    has_units: bool
    blind: bool  # the umpire's view leaves out the secrets too


class View(Record):
    role: Role
    serial: int
    game_id: str
    revision: int
    moment: int
    game: GameView | None
    can_undo: bool
    can_redo: bool
    log: tuple[Event, ...]  # the latest lines, oldest first
    log_length: int  # of the whole log, so that a page can tell which lines are new
    camera: CameraHealth
    picture_shared: bool
    throw: Throw | None
    trouble: str | None


class Curtain:
    """Keeps a game's secrets from the players' view. For the umpire it hides nothing, except in blind play.

    For a step of the replay, `now` is the game as it stands.
    """

    def __init__(self, game: Game | None, role: Role, now: Game | None = None) -> None:
        now = now or game
        self.umpire, self.blind_to = role == "umpire", rules_of(now).blind_to(now) if now else None
        self.drawn = not self.umpire or self.blind_to is not None
        self.hidden: set[str] = set()
        if game and self.blind_to and self.umpire:
            theirs = (name for name in game.pieces if game.figure(name).side == self.blind_to)
            self.hidden = {name for name in theirs if game.pieces[name].secret}
        elif game and self.drawn:
            notes = scene_of(game).pieces
            self.hidden = {n for n, s in game.pieces.items() if s.secret or (n in notes and notes[n].secret)}

    def hides(self, *texts: Text) -> bool:
        """A team's name gives it away too, unless one of the team is in plain view."""
        return bool(self.hidden) and any(
            value in self.hidden if kind == "piece" else kind == "team" and self.hidden >= set(value.members)
            for text in texts
            if isinstance(text, Message)
            for kind, value in text.arguments()
        )

    def only_open(self, told: Iterable[Told]) -> tuple[Told, ...]:
        if not self.drawn:
            return tuple(told)
        return tuple(
            each
            for each in told
            if not (each.secret or each.piece in self.hidden)
            and not self.hides(*((each.label, each.why) if isinstance(each, Mark) else (each.text,)))
        )


def view_of(snapshot: Snapshot, role: Role) -> View:
    curtain, camera, umpire = Curtain(snapshot.game, role), snapshot.camera, role == "umpire"
    picture = camera.table_picture if snapshot.picture_shared else None
    return View(
        role=role,
        serial=snapshot.serial,
        game_id=snapshot.game_id,
        revision=snapshot.revision,
        moment=snapshot.moment,
        game=game_view(snapshot.game, curtain, snapshot) if snapshot.game else None,
        can_undo=snapshot.can_undo and umpire,
        can_redo=snapshot.can_redo and umpire,
        log=curtain.only_open(snapshot.log),
        log_length=snapshot.log_length,
        camera=camera
        if umpire
        else CameraHealth(state=camera.state, rate=camera.rate, table_picture=picture),
        picture_shared=snapshot.picture_shared,
        throw=snapshot.throw if umpire else None,
        trouble=snapshot.trouble if umpire else None,
    )


def game_view(game: Game, curtain: Curtain, snapshot: Snapshot | None = None) -> GameView:
    """With no snapshot, as for a step of the replay, nothing is said of the camera."""
    scene, scenario, question = scene_of(game), game.scenario, game.question
    umpire = curtain.umpire
    prompt = question.prompt if question and umpire and not game.pause else None
    watching = snapshot is not None and snapshot.camera.state != "none"
    tracks = snapshot.tracks if snapshot else {}
    followed = snapshot.camera.followed if snapshot else ()
    by_looks = {each.name for each in followed if each.known_by == "figure"}
    return GameView(
        name=scenario.name,
        notes=scenario.notes if umpire else "",
        ruleset=game.ruleset,
        table=scenario.table,
        terrain=scenario.terrain,
        sides=tuple(scenario.sides),
        looks=looks_of(scenario),
        turn=game.turn,
        phase="" if curtain.hides(scene.phase) else scene.phase,
        headline="The umpire is busy." if curtain.hides(scene.headline) and not prompt else scene.headline,
        tone=scene.tone,
        pause=game.pause,
        outcome=game.outcome.why if game.outcome else None,
        winner=game.outcome.winner if game.outcome else None,
        pieces=tuple(
            _piece(game, figure.name, scene.pieces.get(figure.name, _NO_NOTE), umpire).but(
                tracking=_tracking(game, figure.name, tracks, by_looks) if watching else None
            )
            for figure in scenario.pieces
            if figure.name not in curtain.hidden
        ),
        dice=tuple(map(_die, game.dice)),
        marks=curtain.only_open(scene.marks),
        notices=curtain.only_open(scene.notices),
        actions=tuple(each for each in scene.actions if each.piece not in curtain.hidden) if umpire else (),
        prompt=prompt,
        so_far=curtain.only_open(question.so_far) if question else (),
        errands=tuple(
            ErrandView(
                piece=each.piece,
                start=_place(each.start),
                to=_place(each.to),
                path=each.path,
                # The reason for a sentry's move gives his route away.
                why=each.why if umpire else "",
            )
            for each in game.errands
            if each.piece not in curtain.hidden
        ),
        tolerance=Tolerance(),
        has_danger_map=scene.has_danger_map,
        has_suspicion_map=scene.has_suspicion_map and not curtain.drawn,
        has_turns=scene.has_turns,
        has_units=scene.has_units,
        blind=curtain.blind_to is not None,
    )


_NO_NOTE = PieceNote()


def _tracking(
    game: Game, name: str, tracks: Mapping[str, TrackState], by_looks: set[str]
) -> TrackState | Literal["unseen"] | None:
    state = game.pieces[name]
    if game.figure(name).code is None and name not in by_looks:
        return None
    if name not in tracks:
        return "unseen"
    # Once the players have said where it stands, an empty spot only means that it is out of sight.
    return "covered" if tracks[name] == "missing" and not state.missing else tracks[name]


def _piece(game: Game, name: str, note: PieceNote, umpire: bool) -> PieceView:
    figure, state = game.figure(name), game.pieces[name]
    path = rules_of(game).path(game, name) if state.move and state.place else ()
    seen = None if state.missing else state.seen
    return PieceView(
        name=name,
        initials=initials_of(game.scenario)[name],
        side=figure.side,
        team=figure.team,
        notes=figure.notes if umpire else "",
        round=figure.is_round,
        width=figure.base[0],
        length=figure.base[1],
        height=figure.height,
        elevation=figure.elevation,
        tagged=figure.code is not None,
        place=_place(state.place),
        out=state.out,
        start=_place(state.at) if path else None,
        path=path,
        moved=length_moved(game, name, path) if path else None,
        seen=_place(seen),
        in_place=bool(seen and state.place and in_place(seen, state.place)),
        tracking=None,
        figures=state.figures,
        status=state.status,
        about=note.about,
        badges=note.badges,
        harm=note.harm
        if state.out or state.figures >= figure.figures
        else (*note.harm, f"{state.figures} of {figure.figures} left"),
        rings=note.rings,
        spent=note.spent,
        active=name in scene_of(game).active,
        secret=state.secret or note.secret,
    )


def _place(stance: Stance | None) -> Place | None:
    return Place(**{key: round(value, 3) for key, value in stance._asdict().items()}) if stance else None


def _die(die: Die) -> DieView:
    return DieView(colour=die.colour, value=die.value, x=round(die.x, 2), y=round(die.y, 2))
