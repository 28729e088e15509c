"""Objectives, which decide a battle that has any. All of this is a house rule."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from tableumpire.board.ranges import within
from tableumpire.board.wording import Message, Text, joined, say
from tableumpire.rules.engine.objectives import (
    USUAL_RADIUS,
    Objective,
    add_objective,
    gaps_to,
    objectives_of,
)
from tableumpire.rules.engine.offers import Mark, Notice
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.skirmish.battle import battle_of, change_battle
from tableumpire.rules.skirmish.moving.placing import open_ground_between_sides
from tableumpire.rules.skirmish.setup.forces import forces_of
from tableumpire.rules.skirmish.words import check_with_a_tape


def in_play(game: Game) -> tuple[Objective, ...]:
    """A raid is decided by its mission."""
    return () if battle_of(game).automatic else objectives_of(game.scenario)


def last_turn(game: Game) -> int | None:
    options = forces_of(game.scenario).options
    if battle_of(game).automatic:
        return None
    return options.turn_limit or (options.objective_turns if in_play(game) else None)


def is_last_turn(game: Game) -> bool:
    last = last_turn(game)
    return last is not None and game.turn >= last


def set_out(ruling: Ruling) -> None:
    for point in open_ground_between_sides(ruling.game):
        add_objective(ruling, USUAL_RADIUS, point)


def near(game: Game, objective: Objective) -> tuple[list[str], dict[str, float]]:
    """The pieces that count for it, and with their ranges those for which that is too close to call."""
    forces = forces_of(game.scenario)
    able = [
        name
        for name in game.on_table()
        if forces.kits[name].kind != "flyer" and game.figure(name).side in forces.sides
    ]
    sure, doubtful = [], {}
    for (piece, stance), gap in gaps_to(game, objective, able):
        if (call := within(gap, objective.radius, stance.error)) is None:
            doubtful[piece.name] = gap
        elif call:
            sure.append(piece.name)
    return sure, doubtful


def models(game: Game, names: Iterable[str]) -> Counter[str]:
    """By side."""
    count = Counter[str]()
    for name in names:
        count[game.figure(name).side] += game.pieces[name].figures
    return count


def _holder(game: Game, names: Iterable[str]) -> str | None:
    (side, most), (_, second), *_ = *models(game, names).most_common(2), (None, 0), (None, 0)
    contested = second if forces_of(game.scenario).options.holding == "no-enemy" else second == most
    return None if contested else side


def _settled(ruling: Ruling, objective: Objective) -> list[str]:
    """The pieces that count. A close call is asked about only while it could change who holds it."""
    game = ruling.game
    sure, doubtful = near(game, objective)
    while doubtful:
        sides = [
            [name for name in doubtful if game.figure(name).side == side] for side in game.scenario.sides
        ]
        if len({_holder(game, [*sure, *more]) for more in ([], *sides)}) == 1:
            break
        name, gap = doubtful.popitem()
        form = "Too close to call: is {piece} within {length} of {text}?"
        text = say("within-objective", form, name, objective.radius, objective.name)
        line = Mark(kind="line", points=(game.place(name).point, objective.at))
        if ruling.agree(text, "Within", "Beyond", piece=name, why=check_with_a_tape(gap), marks=[line]):
            sure.append(name)
    return sure


def score(ruling: Ruling) -> None:
    """At the end of a turn: a point for each objective that a side holds."""
    game = ruling.game
    if forces_of(game.scenario).options.scoring == "last-turn" and not is_last_turn(game):
        return
    points = Counter(battle_of(game).points)
    for objective in in_play(game):
        there = _settled(ruling, objective)
        if side := _holder(game, there):
            points[side] += 1
            text = say("objective-scores", "{Text} holds {text}, and scores a point.", side, objective.name)
            ruling.log("objective", text, tone="good")
            # The point would give a secret piece away.
            for name in there:
                why = say(
                    "holder-revealed", "{piece} is at {text}. Put the miniature here.", name, objective.name
                )
                ruling.reveal(name, why)
    change_battle(ruling, points=dict(points))


def _points(game: Game) -> Message:
    points = battle_of(game).points
    each = (say("holders", "{text} {count}", s, points.get(s, 0)) for s in forces_of(game.scenario).sides)
    return say("points-of-sides", "Points: {texts:, }.", tuple(each))


def result(game: Game, sides: Sequence[str]) -> tuple[str | None, Message]:
    """Between the sides that are left after the last turn."""
    points = Counter(battle_of(game).points)
    best = [side for side in sides if points[side] == max(points[each] for each in sides)]
    if len(best) == 1:
        return best[0], say("won-on-points", "{Text} wins on objectives. {text}", best[0], _points(game))
    return None, say("level-on-points", "A draw on objectives. {text}", _points(game))


def terms(game: Game) -> Iterator[Message]:
    if in_play(game):
        options = forces_of(game.scenario).options
        yield say(
            "objective-terms",
            "After {text}, an objective scores a point for the side {text}. Turn {count} is the last.",
            "each turn" if options.scoring == "each-turn" else "the last turn",
            "with most models there" if options.holding == "most-models" else "that is alone there",
            last_turn(game),
        )


def notices(game: Game) -> Iterator[Notice]:
    if in_play(game):
        yield Notice(
            text=say("points-so-far", "{text} Turn {count} is the last.", _points(game), last_turn(game)),
            tone="plain",
        )


def marks(game: Game) -> Iterator[Mark]:
    for objective in in_play(game):
        spot = Mark(kind="spot", points=(objective.at,), tone="good")
        yield spot
        yield spot.but(kind="ring", radius=objective.radius, label=_label(game, objective), essential=True)


def _label(game: Game, objective: Objective) -> Text:
    sure, doubtful = ([n for n in names if not game.pieces[n].secret] for names in near(game, objective))
    counts: list[Text] = [
        say("holders", "{text} {count}", *each) for each in models(game, sure).most_common()
    ]
    if doubtful:
        counts.append(say("holders-in-doubt", "{count} too close to call", len(doubtful)))
    return joined([objective.name, joined(counts, ", ")], ": ")
