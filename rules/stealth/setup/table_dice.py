"""What the red and green dice on the table mean. Players roll dice there too, so play is never held up."""

import math
from collections.abc import Collection, Iterable, Iterator

from tableumpire.board.inputs.fields import Point
from tableumpire.board.pieces import Die
from tableumpire.board.wording import Message, say
from tableumpire.rules.engine.offers import Action, Option
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.mission import mission_of
from tableumpire.rules.stealth.raid import change_raid, first_raid, make_noise, points_of, raid_of
from tableumpire.rules.stealth.setup.checks import in_a_line
from tableumpire.rules.stealth.setup.keys import is_patroller, keys_of
from tableumpire.rules.stealth.state import PatrolPoint

# A die this near a point or a noise marks it.
MARKS = 1.0
# Three points whose triangle is no taller than this are in a line.
FLAT = 0.5


def place_of(die: Die) -> Point:
    return die.x, die.y


def _near(die: Die, at: Point) -> bool:
    return math.dist(place_of(die), at) <= MARKS


def _same(one: Die, other: Die) -> bool:
    """A red die that has been turned is news; a green one is not."""
    turned = one.colour == "red" and None not in (one.value, other.value) and one.value != other.value
    return one.colour == other.colour and _near(one, place_of(other)) and not turned


def dice_of(game: Game, colour: str) -> list[Die]:
    return [die for die in game.dice if die.colour == colour and game.scenario.table.holds(die.x, die.y)]


def _heeded(game: Game, colour: str) -> list[Die]:
    ignored = raid_of(game).ignored_dice
    return [die for die in dice_of(game, colour) if not any(_same(die, each) for each in ignored)]


def ignore(ruling: Ruling, dice: Iterable[Die]) -> None:
    change_raid(ruling, ignored_dice=(*raid_of(ruling.game).ignored_dice, *dice))


def where(at: Point) -> Message:
    return say("across-up", "{length} across, {length} up", at[0], at[1])


def set_points(ruling: Ruling, points: Iterable[PatrolPoint]) -> None:
    """Later ones take the place of earlier ones with the same number."""
    by_number = {point.number: point for point in points}
    change_raid(ruling, points=tuple(by_number[number] for number in sorted(by_number)))


def dice_changed(ruling: Ruling) -> None:
    game, raid = ruling.game, raid_of(ruling.game)
    if raid.phase == "combat":
        return
    change_raid(
        ruling, ignored_dice=tuple(d for d in raid.ignored_dice if any(_same(d, e) for e in game.dice))
    )
    # In a raid that was rolled, the dice are guided to the points.
    if raid.phase == "deployment" and not mission_of(game.scenario).rolled:
        _follow_the_red_dice(ruling)
    red = dice_of(game, "red")
    set_points(
        ruling,
        [
            point.but(has_die=True)
            if any(_near(die, point.at) and die.value == point.number for die in red)
            else point
            for point in raid_of(ruling.game).points
        ],
    )


def numbers_in_use(game: Game) -> set[int]:
    routes = [keys_of(figure).route or (1, 2, 3) for figure in game.scenario.pieces if is_patroller(figure)]
    return {number for route in routes for number in route}


def _follow_the_red_dice(ruling: Ruling) -> None:
    """Until the points lock, each goes where the one die with its number lies."""
    game = ruling.game
    written = {point.number: point for point in first_raid(game.scenario).points}
    points = {point.number: point for point in raid_of(game).points}
    numbered = [die for die in _heeded(game, "red") if die.value]
    # Those that are unread, or that the app numbered, hold their point whatever they show.
    holding = [die for die in dice_of(game, "red") if die not in numbered]
    for number in numbers_in_use(game) | {1, 2, 3} | points.keys():
        point, dice = points.get(number), [die for die in numbered if die.value == number]
        if point and point.has_die and any(_near(die, point.at) for die in holding):
            continue
        if point and len(dice) > 1:
            dice = [die for die in dice if _near(die, point.at)][:1]
        if len(dice) == 1:
            points[number] = PatrolPoint(number=number, at=place_of(dice[0]), has_die=True)
        elif point and point.has_die:
            del points[number]
    set_points(ruling, (written | points).values())


def strays(game: Game) -> list[Die]:
    """The red dice that mark no patrol point, or show another number than the point they lie on."""
    points = raid_of(game).points
    return [
        die
        for die in _heeded(game, "red")
        if not any(_near(die, point.at) and die.value in (None, point.number) for point in points)
    ]


def noises_asked_about(game: Game) -> Iterator[tuple[str, Message, Point]]:
    """For each green die that marks no noise: a key for actions' ids, the question, and the place."""
    noises = raid_of(game).noises
    for die in _heeded(game, "green"):
        if not any(_near(die, noise.at) for noise in noises):
            yield (
                _key(die),
                say("what-green-die", "What is the green die at {text}?", where(place_of(die))),
                place_of(die),
            )


def _key(die: Die) -> str:
    return f"{die.x:.1f},{die.y:.1f}"


def dice_offers(game: Game) -> Iterator[Offer]:
    for key, asks, at in noises_asked_about(game):
        yield Offer(Action(id=f"noise:{key}", label="A noise", asks=asks), _add_noise, at)
        yield Offer(
            Action(id=f"ignore:{key}", label="Ignore it", asks=asks), ignore, [Die("green", None, *at)]
        )
    if raid_of(game).phase == "stealth":
        yield from _red_questions(game)
    yield Offer(Action(id="noise", label="Place a noise", needs="point", minor=True), _add_noise)
    if noises := raid_of(game).noises:
        targets = tuple(Option(id=str(noise.number), label=where(noise.at)) for noise in noises)
        action = Action(id="lift-noise", label="Lift a noise", needs="target", targets=targets, minor=True)
        yield Offer(
            action,
            lambda ruling, number: lift_noises(
                ruling, [int(number)], say("players-lift-noise", "The players lift a noise.")
            ),
        )
    # Those on no route too, or the menu would tell of the routes in blind play.
    for number in sorted(numbers_in_use(game) | points_of(game).keys()):
        action = Action(
            id=f"point:{number}",
            label=say("move-patrol-point", "Move patrol point {count}", number),
            needs="point",
            minor=True,
        )
        yield Offer(action, _put_point, number)


def _red_questions(game: Game) -> Iterator[Offer]:
    points, stray = points_of(game), [die for die in strays(game) if die.value]
    for die in stray:
        under = next((number for number, at in points.items() if _near(die, at)), None)
        if under:
            asks, label = (
                say("die-turned", "The die on patrol point {count} now shows {count}.", under, die.value),
                say("make-point", "Make it point {count}", die.value),
            )
        else:
            asks = say("stray-die", "A red die shows {count} at {text}.", die.value, where(place_of(die)))
            label = (
                say("move-point-there", "Move point {count} there", die.value)
                if die.value in points
                else say("add-as-point", "Add it as point {count}", die.value)
            )
        yield Offer(Action(id=f"point:{_key(die)}", label=label, asks=asks), _take_die, die, under)
        yield Offer(Action(id=f"ignore:{_key(die)}", label="Ignore it", asks=asks), ignore, [die])
    red = dice_of(game, "red")
    for point in raid_of(game).points:
        number = point.number
        if (
            point.has_die
            and not any(_near(d, point.at) for d in red)
            and all(d.value != number for d in stray)
        ):
            asks = say("die-gone", "The die of patrol point {count} has gone.", number)
            kept = [*raid_of(game).points, point.but(has_die=False)]
            yield Offer(Action(id=f"keep:{number}", label="Keep the point", asks=asks), set_points, kept)
            yield Offer(Action(id=f"drop:{number}", label="Drop the point", asks=asks), _drop_point, number)


def _add_noise(ruling: Ruling, at: Point) -> None:
    make_noise(ruling, at)
    ruling.log("noise", say("noise-added", "There is a noise at {text}.", where(at)))


def lift_noises(ruling: Ruling, numbers: Collection[int], why: Message) -> None:
    """Their dice are ignored until they are lifted too."""
    game, raid = ruling.game, raid_of(ruling.game)
    gone = [noise.at for noise in raid.noises if noise.number in numbers]
    spent = [die for die in _heeded(game, "green") if any(_near(die, at) for at in gone)]
    patrols = {
        n: patrol.but(noise=None) if patrol.noise in numbers else patrol for n, patrol in raid.patrols.items()
    }
    change_raid(
        ruling, noises=tuple(each for each in raid.noises if each.number not in numbers), patrols=patrols
    )
    ignore(ruling, spent)
    ruling.log("noise", say("take-green-die", "{text} Take its green die off.", why) if spent else why)


def _take_die(ruling: Ruling, die: Die, under: int | None) -> None:
    """A turned die swaps numbers with the point that had its new one."""
    assert die.value
    points = {point.number: point for point in raid_of(ruling.game).points}
    if under:
        del points[under]
        if die.value in points:
            points[under] = points[die.value].but(number=under)
    points[die.value] = PatrolPoint(number=die.value, at=place_of(die), has_die=True)
    _change_points(
        ruling,
        points.values(),
        say("point-moved", "Patrol point {count} is now at {text}.", die.value, where(place_of(die))),
    )


def _put_point(ruling: Ruling, number: int, at: Point) -> None:
    # Or its die, which still lies at the old place, would take the point back there.
    ignore(ruling, [die for die in _heeded(ruling.game, "red") if die.value == number])
    points = [*raid_of(ruling.game).points, PatrolPoint(number=number, at=at)]
    _change_points(
        ruling, points, say("point-moved", "Patrol point {count} is now at {text}.", number, where(at))
    )


def _drop_point(ruling: Ruling, number: int) -> None:
    points = [point for point in raid_of(ruling.game).points if point.number != number]
    _change_points(ruling, points, say("patrol-point-dropped", "Patrol point {count} is dropped.", number))


def keep_on_the_table(ruling: Ruling) -> None:
    """After it has been made smaller."""
    raid, holds = raid_of(ruling.game), ruling.game.scenario.table.holds
    for point in raid.points:
        if not holds(*point.at):
            _drop_point(ruling, point.number)
    if numbers := [noise.number for noise in raid.noises if not holds(*noise.at)]:
        lift_noises(ruling, numbers, say("noise-off-table", "A noise is now off the table, and is lifted."))


def _change_points(ruling: Ruling, points: Iterable[PatrolPoint], text: Message) -> None:
    set_points(ruling, points)
    flat = in_a_line(points_of(ruling.game), FLAT)
    ruling.log(
        "points",
        say("points-line", "{text} The points are in a line.", text) if flat else text,
        tone="warning" if flat else "plain",
    )
