"""What a raid puts on show: the headline, notices and marks on the board."""

from collections.abc import Iterator
from functools import lru_cache

from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.commands import Act
from tableumpire.rules.engine.offers import Mark, Notice, Scene
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import foresight, mission
from tableumpire.rules.stealth.fight.shooting import targets_of
from tableumpire.rules.stealth.hunting.showing import clue_marks
from tableumpire.rules.stealth.notes import piece_notes
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.raid import activation_of, points_of, raid_of
from tableumpire.rules.stealth.raiders.activations import (
    activated,
    activations_allowed,
    faults_of,
    in_words,
)
from tableumpire.rules.stealth.raiders.moving import defenders_are_moving, faults_after_move
from tableumpire.rules.stealth.raiders.paces import needs_a_dash, stride_of, walking_allowance
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.spotting.sightings import who


def _move_notices(game: Game) -> Iterator[Notice]:
    movers = [name for name in game.on_table(INFILTRATORS) if game.pieces[name].move]
    yield from mission.near_misses(game, movers)
    for name in movers:
        stride = stride_of(game, name)
        if stride.faults:
            yield Notice(text=in_words(name, stride.faults), piece=name)
            continue
        limit: Text = ""
        if needs_a_dash(game, name, stride):
            limit = say(
                "needs-a-dash",
                ", which is more than {length} and needs a roll",
                walking_allowance(game, name),
            )
        elif stride.pace != "run" or activation_of(game, name).dash:
            limit = say("of-allowance", " of {length}", stride.allowance)
        noisy = stride.pace == "run" and raid_of(game).phase == "stealth"
        yield Notice(
            text=say(
                "striding",
                "{piece} {text}s {length}{text}.{text}",
                name,
                stride.pace,
                stride.length,
                limit,
                " It will make a noise." * noisy,
            ),
            tone="plain",
            piece=name,
        )


def watch_marks(game: Game) -> Iterator[Mark]:
    """The sentries' arcs, the dice, the bodies, and what is foretold."""
    raid, options, points = raid_of(game), options_of(game.scenario), points_of(game)
    still, moving = options.chart.open
    why = say(
        "why-arc",
        "In the open he spots a still figure at {length} and a moving one at {length}.",
        still,
        moving,
    )
    for name in game.on_table(DEFENDERS):
        post = game.place(name)
        for radius in (moving, still):
            yield _arc(name, post.point, post.facing, options.arc, radius, why, game.pieces[name].secret)
    for number, at in points.items():
        yield Mark(kind="point", points=(at,), label=str(number))
    for noise in raid.noises:
        yield Mark(kind="noise", points=(noise.at,), why="A distraction" if noise.lures else "A noise")
    for name in raid.bodies if options.bodies_raise_the_alarm else ():
        if (state := game.pieces.get(name)) and state.out and state.at:
            yield Mark(
                kind="spot",
                points=(state.at.point,),
                label="body",
                why=say("body", "{piece}'s body", name),
                tone="warning",
            )
    yield from foresight.marks(game)


@lru_cache(maxsize=4096)
def _arc(
    name: str, at: tuple[float, float], facing: float, spread: float, radius: float, why: Text, secret: bool
) -> Mark:
    return Mark(
        kind="arc",
        points=(at,),
        facing=facing,
        spread=spread,
        radius=radius,
        why=why,
        piece=name,
        secret=secret,
    )


def mission_marks(game: Game) -> Iterator[Mark]:
    return mission.marks(game)


def _is_their_turn(game: Game) -> bool:
    """The defenders' miniatures are being moved, or ending the turn has got as far as asking about them."""
    question = game.question
    if question and isinstance(question.command, Act) and question.command.action == "end-turn":
        piece = question.prompt.piece
        return piece is None or game.figure(piece).side == DEFENDERS
    return defenders_are_moving(game)


def _next_step(game: Game) -> Text:
    names = game.on_table(INFILTRATORS)
    return mission.next_step(game, may_move=not all(faults_of(game, name, "walk") for name in names))


def _stealth_headline(game: Game) -> Text:
    if defenders_are_moving(game):
        return "Move each sentry as shown."
    if (spotting := foresight.alarming(game)) is None:
        return _next_step(game)
    if game.pieces[spotting.target].move:
        return say(
            "would-seen-move",
            "{piece} would be seen. Move him, or confirm and raise the alarm.",
            spotting.target,
        )
    return say("is-seen", "{text} is seen. Ending the turn will raise the alarm.", who(game, spotting))


def ending(game: Game) -> Scene:
    return Scene(phase="The raid is over", headline="", marks=tuple(mission_marks(game)))


def stealth_scene(game: Game) -> Scene:
    return Scene(
        phase="Sentries' turn" if _is_their_turn(game) else "Infiltrators' turn",
        headline=_stealth_headline(game),
        tone="danger" if foresight.alarming(game) else "plain",
        notices=(*foresight.warnings(game), *_move_notices(game), *foresight.forecast(game)),
        marks=(*watch_marks(game), *mission_marks(game)),
        pieces=piece_notes(game),
        has_danger_map=not is_blind(game),
    )


def _combat_headline(game: Game) -> Text:
    opening = raid_of(game).opening
    if defenders_are_moving(game):
        return "Move each defender as shown."
    if opening is None:
        return "The alarm is up. Roll for the infiltrators' turn."
    if opening != "ordinary":
        return (
            "A scurry: all may move, and none may shoot."
            if opening == "scurry"
            else "A firefight: all may shoot, and none may move."
        )
    most = activations_allowed(game)
    left = most - len(activated(game))
    if left > 0:
        return say(
            "activations-left",
            "Move and shoot with {count} {text}, then end the turn.",
            left,
            "of your figures" if left == most else "more",
        )
    for name in activated(game):
        if game.pieces[name].place and not faults_after_move(game, name, "shoot") and targets_of(game, name):
            return say("may-still-shoot", "{piece} may still shoot. Then end the turn.", name)
    return "Nobody else may act. End the turn."


def combat_scene(game: Game) -> Scene:
    # In the infiltrators' own turn, a defender's miniature moves only because he bails.
    theirs = _is_their_turn(game) and (game.question is not None or raid_of(game).opening is None)
    return Scene(
        phase="Alarm: defenders' turn" if theirs else "Alarm: infiltrators' turn",
        headline=_combat_headline(game),
        tone="warning",
        notices=(
            *_move_notices(game),
            Notice(text=say("aim", "The infiltrators must {text}.", mission.aim(game)), tone="plain"),
        ),
        marks=(*mission_marks(game), *clue_marks(game)),
        has_suspicion_map=True,
        pieces=piece_notes(game),
    )
