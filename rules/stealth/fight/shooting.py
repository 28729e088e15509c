"""A shot in basic combat: one kill die and one shock die, at any range in sight."""

from tableumpire.board.paths import cut, length_of, shortest_path
from tableumpire.board.terrain import WOODED
from tableumpire.board.wording import Message, say
from tableumpire.rules.engine.offers import Mark, Option, Verdict
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.engine.tape import tape_of
from tableumpire.rules.stealth import odds
from tableumpire.rules.stealth.mission import home_edge, on_edge
from tableumpire.rules.stealth.raid import guide
from tableumpire.rules.stealth.raiders.activations import SHAKEN, shaken
from tableumpire.rules.stealth.sentries.crowd import Crowd
from tableumpire.rules.stealth.sentries.patrols import stance_after
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of

COVERING = WOODED | {"trench"}


def in_sight(game: Game, name: str) -> list[str]:
    """The enemies that he can see, nearest first."""
    tape = tape_of(game)
    enemies = game.on_table(INFILTRATORS if game.figure(name).side == DEFENDERS else DEFENDERS)
    seen = [enemy for enemy in enemies if tape.sight(name, enemy).verdict != "blocked"]
    return sorted(seen, key=lambda enemy: tape.range(name, enemy))


def is_a_close_call(game: Game, name: str, target: str) -> bool:
    sights = tape_of(game).possible_sights(name, target, options_of(game.scenario).doubt)
    return len(sights) > 1 and "blocked" in sights


def in_cover(game: Game, name: str, target: str) -> bool:
    tape = tape_of(game)
    if (word := tape.word(name, target)) and word.cover:
        return word.cover != "none"
    features = game.board.features_at(*game.place(target).point)
    return tape.sight(name, target).verdict != "clear" or any(each.kind in COVERING for each in features)


def shot_verdict(game: Game, name: str, target: str) -> Verdict:
    verdict = tape_of(game).verdict(name, target)
    if game.figure(name).side == game.figure(target).side:
        return verdict
    if is_a_close_call(game, name, target):
        verdict = verdict.but(too_close=True, why=say("doubtful", "{text}: too close to call", verdict.why))
    if verdict.sight == "blocked":
        return verdict
    return verdict.but(cover="obscured" if in_cover(game, name, target) else "none", odds=odds.shot_odds())


def targets_of(game: Game, name: str) -> tuple[Option, ...]:
    tape = tape_of(game)
    return tuple(
        Option(id=enemy, label=enemy, why=tape.verdict(name, enemy).why, odds=odds.shot_odds())
        for enemy in in_sight(game, name)
        if not game.pieces[enemy].secret
    )


def has_a_shot(ruling: Ruling, name: str, target: str) -> bool:
    """Asks the players when the camera cannot tell."""
    game = ruling.game
    if not is_a_close_call(game, name, target):
        return tape_of(game).sight(name, target).verdict != "blocked"
    text = say("can-he-see", "Too close to call: can {piece} see {piece}?", name, target)
    why = tape_of(game).verdict(name, target).why
    return ruling.agree(text, "He can", "He cannot", piece=name, why=why, marks=_picture(game, name, target))


def _line(game: Game, name: str, target: str) -> Mark:
    return Mark(kind="line", points=(game.place(name).point, game.place(target).point), tone="danger")


def _picture(game: Game, name: str, target: str) -> list[Mark]:
    """With the moves that led up to the shot, which the board does not show until the dice are in."""
    marks = [_line(game, name, target)]
    for errand in game.errands:
        if errand.path and errand.to:
            marks.append(Mark(kind="arrow", points=errand.path, piece=errand.piece))
            marks.append(
                Mark(kind="ghost", points=(errand.to.point,), facing=errand.to.facing, piece=errand.piece)
            )
    return marks


def shoot(ruling: Ruling, name: str, target: str) -> None:
    game, line = ruling.game, _line(ruling.game, name, target)
    kill, shock = ruling.roll(
        say("roll-shot", "{piece} shoots at {piece}: roll the kill die, then the shock die.", name, target),
        (6, 6),
        piece=name,
        why=say(
            "why-shot",
            "{text}. Kill: 1 knocks down, 6 removes. Shock: 1 pins, 6 bails.",
            tape_of(game).verdict(name, target).why,
        ),
        odds=odds.shot_odds(),
        marks=_picture(game, name, target),
    )
    ruling.reveal(name, say("opens-fire", "{piece} opens fire.", name))
    ruling.change_status(name, add=["fired"], drop=["sneaking"])
    hit = odds.hit_of(kill, shock)
    if hit == "bails" and shaken(game, target) == "down":
        hit = "nothing"
    text = say(
        "shoots",
        "{piece} shoots at {piece}: kill {count}, shock {count}{text}.",
        name,
        target,
        kill,
        shock,
        ", no effect" if hit == "nothing" else "",
    )
    ruling.log("shot", text, name, path=line.points)
    if hit == "removed":
        lose_a_figure(ruling, target, say("shot-by", "{piece} is shot by {piece}.", target, name))
    elif hit == "bails":
        _bail(ruling, target)
    elif hit in ("down", "pinned"):
        _shake(
            ruling,
            target,
            "down" if hit == "down" else "pinned" if in_cover(game, name, target) else "hunkered",
        )


def lose_a_figure(ruling: Ruling, name: str, why: Message) -> None:
    left = ruling.game.pieces[name].figures - 1
    if left > 0:
        ruling.change_piece(name, figures=left)
        ruling.log(
            "casualty",
            say("stand-loses-figure", "{text} The stand has {count} left.", why, left),
            name,
            tone="warning",
        )
    else:
        ruling.remove(name, "casualty", why)


def _shake(ruling: Ruling, name: str, word: str) -> None:
    worst = min(word, shaken(ruling.game, name) or word, key=SHAKEN.index)
    ruling.change_status(name, add=[worst], drop=SHAKEN[:-1])
    ruling.log("shock", say("shaken", "{piece} is {text}.", name, worst), name, tone="warning")


def _bail(ruling: Ruling, name: str) -> None:
    game, figure, here = ruling.game, ruling.game.figure(name), ruling.game.place(name)
    table, options = game.scenario.table, options_of(game.scenario)
    if not options.move_of(figure) or shaken(game, name) == "bogged":
        _shake(ruling, name, "hunkered")
        return
    edge = home_edge(table, figure.side)
    way = shortest_path(
        game.board, here.point, on_edge(table, here.point, edge), figure.radius, height=figure.height
    )
    if length_of(way) < options.bail and table.distance_to_edge(*way[-1], edge) < 0.01:
        ruling.remove(name, "fled", say("bails-off-table", "{piece} bails off the table.", name))
        return
    path, _ = Crowd(game).stop_short(name, cut(way, options.bail))
    why = say("bails", "{piece} bails {length} towards the {text} edge.", name, length_of(path), edge)
    ruling.change_status(name, drop=SHAKEN)
    ruling.log("move", why, name, path=path, tone="warning")
    guide(ruling, name, stance_after(game.board, path) if len(path) > 1 else here, why, path)
