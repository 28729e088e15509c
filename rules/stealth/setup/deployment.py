"""Setting up: the patrol points, the routes, the sentries' places, and the start."""

import math
from collections.abc import Iterator

import shapely

from tableumpire.board.inputs.fields import Point
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.moves import GRACE
from tableumpire.rules.engine.offers import Action, Mark, Notice, Option, Scene
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth import foresight, odds
from tableumpire.rules.stealth import scene as shown
from tableumpire.rules.stealth.mission import aim, mission_of, muster
from tableumpire.rules.stealth.notes import piece_notes
from tableumpire.rules.stealth.pressure import contacts, setting
from tableumpire.rules.stealth.raid import change_raid, guide, points_of, raid_of
from tableumpire.rules.stealth.sentries import routes
from tableumpire.rules.stealth.setup.checks import in_a_line
from tableumpire.rules.stealth.setup.hidden import reveal_those_seen
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS, is_patroller
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.setup.table_dice import (
    FLAT,
    dice_of,
    dice_offers,
    ignore,
    numbers_in_use,
    place_of,
    set_points,
    strays,
)
from tableumpire.rules.stealth.state import PatrolPoint


def _unplaced(game: Game, side: str) -> list[str]:
    states = {figure.name: game.pieces[figure.name] for figure in game.scenario.pieces if figure.side == side}
    return [name for name, state in states.items() if state.at is None and not state.out]


def _to_deploy(game: Game) -> list[str]:
    """A patroller whose route is yet to be rolled is placed by it, unless the scenario places him."""
    waiting = [n for n in game.on_table(DEFENDERS) if routes.needs_a_route(game, n) and not game.figure(n).at]
    return [name for name in game.pieces if name in {*waiting, *_unplaced(game, DEFENDERS)}]


def _missing_points(game: Game) -> list[int]:
    return sorted((numbers_in_use(game) & {1, 2, 3}) - points_of(game).keys())


def _is_flat(game: Game) -> bool:
    return in_a_line(points_of(game), FLAT)


def _from_their_edge(game: Game, at: Point) -> float:
    return game.scenario.table.distance_to_edge(*at, game.scenario.table.defenders_edge)


def _first_is_not_nearest(game: Game) -> bool:
    gaps = {number: _from_their_edge(game, at) for number, at in points_of(game).items()}
    return 1 in gaps and gaps[1] > min(gaps.values()) + GRACE


def _corners_to_number(game: Game) -> list[Point]:
    if mission_of(game.scenario).rolled:
        return []
    red = dice_of(game, "red")
    if len(red) == 3 and (strays(game) or _missing_points(game)):
        return [place_of(die) for die in red]
    points = points_of(game)
    return list(points.values()) if points.keys() == {1, 2, 3} and _first_is_not_nearest(game) else []


def offers(game: Game) -> Iterator[Offer]:
    lacks_points, sentries = bool(_missing_points(game)) or _is_flat(game), _to_deploy(game)
    if corners := _corners_to_number(game):
        why = "The one nearest the defenders' edge is 1, and the rest follow clockwise."
        yield Offer(Action(id="number", label="Number the points for me", why=why), _number_points, corners)
    if numbers_in_use(game):
        action = Action(
            id="suggest", label="Use the suggested points", primary=lacks_points, minor=not lacks_points
        )
        yield Offer(action, _take_suggestion)
    if _unplaced(game, INFILTRATORS):
        yield Offer(Action(id="set-out", label="Set out the infiltrators for me"), _set_out_infiltrators)
    if not _is_flat(game):
        if sentries:
            rolls = any(routes.needs_a_route(game, name) for name in sentries)
            label = "Roll the routes and deploy the sentries" if rolls else "Deploy the sentries"
            action = Action(
                id="deploy", label=label, odds=odds.route_odds() if rolls else (), primary=not lacks_points
            )
            yield Offer(action, _deploy_sentries)
        nobody = not game.on_table(INFILTRATORS)
        yield Offer(
            Action(id="start", label="Start the raid", primary=not (sentries or nobody), minor=nobody), _start
        )
    yield setting.offer(game)
    yield from dice_offers(game)


def _number_points(ruling: Ruling, corners: list[Point]) -> None:
    game = ruling.game
    least = min(_from_their_edge(game, at) for at in corners)
    tied = [n for n, at in enumerate(corners) if _from_their_edge(game, at) <= least + GRACE]
    options = [Option(id=str(n), label=say("point-letter", "Point {text}", "ABC"[n])) for n in tied]
    marks = [Mark(kind="spot", points=(corners[n],), label="ABC"[n]) for n in tied]
    first = int(
        ruling.choose(
            say("first-point", "They are as near the defenders' edge. Which is point 1?"),
            options,
            marks=marks,
        )
    )
    _use_points(ruling, routes.numbered_clockwise(corners[first], corners[first - 1], corners[first - 2]))
    ruling.log(
        "points",
        say("patrol-points-numbered", "The patrol points are numbered clockwise from the defenders' edge."),
    )


def _use_points(ruling: Ruling, points: dict[int, Point]) -> None:
    """Red dice that say otherwise are ignored until they are lifted or turned."""
    red = {place_of(die) for die in dice_of(ruling.game, "red")}
    new = [PatrolPoint(number=number, at=at, has_die=at in red) for number, at in points.items()]
    set_points(ruling, [*raid_of(ruling.game).points, *new])
    ignore(ruling, strays(ruling.game))


def _take_suggestion(ruling: Ruling) -> None:
    _use_points(ruling, routes.suggested_points(ruling.game))
    ruling.log(
        "points", say("points-suggested", "The suggested patrol points are in use. Red dice may mark them.")
    )


def _complete_the_triangle(ruling: Ruling) -> None:
    if missing := _missing_points(ruling.game):
        suggested = routes.suggested_points(ruling.game)
        _use_points(ruling, {number: suggested[number] for number in missing})
        ruling.log(
            "points",
            say(
                "points-completed",
                "Patrol points with no die go where suggested: {text}.",
                ", ".join(map(str, missing)),
            ),
        )
        if _is_flat(ruling.game):
            _take_suggestion(ruling)


def _deploy(ruling: Ruling, name: str) -> None:
    stance, why = routes.starting_place(ruling.game, name)
    # The reason tells of his route.
    guide(ruling, name, stance, "" if setting.is_blind(ruling.game) else why)
    ruling.log(
        "deploy",
        say("deploys", "{piece} deploys. {text}", name, why),
        name,
        secret=ruling.game.figure(name).side == DEFENDERS,
    )


def _deploy_sentries(ruling: Ruling) -> None:
    _complete_the_triangle(ruling)
    for name in _to_deploy(ruling.game):
        if routes.needs_a_route(ruling.game, name):
            routes.roll_route(ruling, name)
        _deploy(ruling, name)


def _set_out_infiltrators(ruling: Ruling) -> None:
    for name in _unplaced(ruling.game, INFILTRATORS):
        _deploy(ruling, name)


def _start(ruling: Ruling) -> None:
    _complete_the_triangle(ruling)
    routes.roll_missing_routes(ruling)
    ignore(ruling, strays(ruling.game))
    for name in ruling.game.on_table(DEFENDERS):
        # From here on his place is ruled, so it has no error.
        ruling.change_piece(name, at=ruling.game.place(name)._replace(error=0.0))
    change_raid(ruling, phase="stealth")
    muster.log_the_briefing(ruling)
    ruling.change(turn=1)
    ruling.log(
        "phase", say("raid-begins", "The raid begins. The infiltrators must {text}.", aim(ruling.game))
    )
    contacts.deal(ruling)
    reveal_those_seen(ruling)


def _headline(game: Game) -> Text:
    if _is_flat(game):
        return "The patrol points are in a line. Move one, so that they make a triangle."
    if missing := _missing_points(game):
        return say(
            "lay-points",
            "Lay a red die for each patrol point ({text}), or use those suggested.",
            ", ".join(map(str, missing)),
        )
    if _to_deploy(game):
        return "Deploy the sentries: the app shows where each one goes."
    if game.errands:
        return "Put each miniature where it is shown."
    if _unplaced(game, INFILTRATORS):
        return "Set out the infiltrators, out of the sentries' sight."
    return "Move anybody you like, then start the raid."


def _notices(game: Game) -> Iterator[Notice]:
    points, depth = points_of(game), options_of(game.scenario).deploy_within
    if 1 in points and (gap := _from_their_edge(game, points[1])) > depth + GRACE:
        yield Notice(
            text=say(
                "first-point-too-far",
                "Patrol point 1 is {length} from the defenders' edge: over {length}.",
                gap,
                depth,
            )
        )
    elif _first_is_not_nearest(game):
        yield Notice(text="Patrol point 1 should be the one nearest the defenders' edge.")
    for die in () if mission_of(game.scenario).rolled else strays(game):
        if die.value is None:
            yield Notice(text="A red die cannot be read. Tap it to give its number.")
        elif die.value in numbers_in_use(game):
            yield Notice(
                text=say(
                    "spare-die", "More than one red die shows {count}. Turn or lift the spare one.", die.value
                )
            )
    for number in sorted(numbers_in_use(game) - points.keys() - {1, 2, 3}):
        yield Notice(
            text=say(
                "point-missing",
                "Patrol point {count} is not on the table, so patrols will pass it by.",
                number,
            )
        )
    for name in game.on_table(DEFENDERS):
        gap, at = _from_their_edge(game, game.place(name).point), game.figure(name).at
        # A scenario that places him has its reasons.
        if (
            is_patroller(game.figure(name))
            and gap > depth + GRACE
            and not (at and math.dist(game.place(name).point, at) <= GRACE)
        ):
            text = say(
                "starts-too-far",
                "{piece} is {length} from the defenders' edge. Patrols start within {length}.",
                name,
                gap,
                depth,
            )
            yield Notice(text=text, piece=name, secret=game.pieces[name].secret)


def _marks(game: Game) -> Iterator[Mark]:
    if _missing_points(game) or _is_flat(game):
        suggested = routes.suggested_points(game)
        yield Mark(
            kind="route", points=(*suggested.values(), suggested[1]), why="The suggested patrol triangle"
        )
        for number, at in suggested.items():
            yield Mark(
                kind="spot",
                points=(at,),
                label=say("suggested-point", "point {count}?", number),
                why="A suggested patrol point",
            )
    if any(is_patroller(game.figure(name)) for name in _to_deploy(game)):
        table, depth = game.scenario.table, options_of(game.scenario).deploy_within
        corners = shapely.get_coordinates(routes.band(table, table.defenders_edge, depth))[:-1].tolist()
        yield Mark(kind="area", points=tuple((x, y) for x, y in corners), label="patrols start here")


def scene(game: Game) -> Scene:
    return Scene(
        phase="Deployment",
        headline=_headline(game),
        notices=(*muster.notices(game), *foresight.warnings(game), *_notices(game)),
        marks=(*_marks(game), *muster.marks(game), *shown.watch_marks(game), *shown.mission_marks(game)),
        pieces=piece_notes(game),
        has_danger_map=not setting.is_blind(game),
    )
