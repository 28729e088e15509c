"""What a stealth scenario must get right beyond its format."""

import math

from tableumpire.board.inputs.complaints import Complaint
from tableumpire.board.inputs.fields import Point
from tableumpire.board.inputs.spelling import did_you_mean
from tableumpire.rules.scenarios.scenario import Figure, Scenario
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS, Markers, keys_of
from tableumpire.rules.stealth.setup.options import options_of


def check_scenario(scenario: Scenario) -> None:
    options_of(scenario)
    for index, figure in enumerate(scenario.pieces):
        if fault := _fault(figure):
            key, cause = fault
            raise Complaint(f'piece "{figure.name}", {key}: {cause}', ("pieces", index, key))
    markers = scenario.keyed(Markers)
    points: dict[int, Point] = {}
    for index, point in enumerate(markers.patrol_points):
        twin = (
            point.number in points and f"two patrol points are numbered {point.number}. Change one of them."
        )
        if wrong := twin or scenario.off_the_table(f"patrol point {point.number}", point.at):
            raise Complaint(wrong, ("patrol_points", index))
        points[point.number] = point.at
    for index, noise in enumerate(markers.noises):
        if wrong := scenario.off_the_table("a noise", noise.at):
            raise Complaint(wrong, ("noises", index))
    if in_a_line(points, 0.01):
        raise Complaint(
            "patrol points 1, 2 and 3 lie in a line. Move one, so that they make a triangle.",
            ("patrol_points", 0),
        )


def _fault(figure: Figure) -> tuple[str, str] | None:
    keys = keys_of(figure)
    if figure.side not in (DEFENDERS, INFILTRATORS):
        advice = did_you_mean(figure.side, (DEFENDERS, INFILTRATORS))
        return "side", f'"{figure.side}" is not a side in a stealth game. {advice}'
    if figure.side == INFILTRATORS and (keys.sentry or keys.route):
        return "sentry" if keys.sentry else "route", "is for defenders only. Remove it, or change the side."
    if keys.sentry in ("static", "reserve") and keys.route:
        return "route", f'a {keys.sentry} sentry walks no route. Remove it, or put sentry = "patrol".'
    if keys.next and not keys.route:
        return "next", "needs a route. Add one, such as route = [1, 2], or remove this to have both rolled."
    if keys.next and keys.next not in keys.route:
        return "next", f"point {keys.next} is not on his route. Use one of {list(keys.route)}."
    return None


def winding(one: Point, two: Point, three: Point) -> float:
    """Below zero when the three run clockwise, seen from above with y away from the players."""
    return (two[0] - one[0]) * (three[1] - one[1]) - (two[1] - one[1]) * (three[0] - one[0])


def in_a_line(points: dict[int, Point], within: float) -> bool:
    """Whether points 1, 2 and 3 are all there and make a triangle no taller than that."""
    if not points.keys() >= {1, 2, 3}:
        return False
    one, two, three = points[1], points[2], points[3]
    longest = max(math.dist(one, two), math.dist(two, three), math.dist(three, one))
    return abs(winding(one, two, three)) <= within * longest
