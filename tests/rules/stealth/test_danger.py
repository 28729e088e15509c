"""The map of After they move, against really going there and ending the turn."""

import numpy as np
import shapely

from tableumpire.board.paths import standing_room
from tableumpire.rules.engine.commands import Drag
from tableumpire.rules.engine.judge import judge
from tableumpire.rules.engine.ruleset import SAFE, SPOTTED
from tableumpire.rules.stealth.raiders.paces import stride_of
from tableumpire.rules.stealth.spotting.sightings import foreseen, spottings_next
from tests.rules.stealth.tables import STEALTH, Raiders, post, raid, raider, sample


def going_to(game, point):
    game, _ = judge(game, Drag(piece="Fox", to=tuple(point)))
    caught = any(each.target == "Fox" and each.spotted for each in spottings_next(foreseen(game)))
    return stride_of(game, "Fox"), caught


def test_no_spot_that_takes_a_run_shows_as_safe_if_its_noise_gets_him_spotted():
    players = Raiders(sample("first-game"))
    players.act("start")
    players.end_turn()
    players.end_turn()
    game = players.game
    points = np.array(
        [(9.2, 12.5), *((x, y) for x in np.arange(0.7, 24, 1.1) for y in np.arange(0.7, 24, 1.1))]
    )
    gaps = np.hypot(*(points - players.at("Fox")).T)
    points = points[
        (gaps > 3) & (gaps < 12) & shapely.intersects_xy(standing_room(game.board, 0.5), *points.T)
    ]
    grades = STEALTH.danger(game, "Fox", points, True)
    runs = [(grade, *going_to(game, point)) for grade, point in zip(grades, points, strict=True)]
    runs = [(grade, caught) for grade, stride, caught in runs if stride.pace == "run"]
    assert grades[0] == SPOTTED
    assert not any(caught for grade, caught in runs if grade == SAFE)
    assert sum(grade == SAFE for grade, _ in runs) > 10
    assert sum(grade == SPOTTED and not caught for grade, caught in runs) < len(runs) / 10


def test_a_sentry_with_his_back_turned_faces_a_run_and_not_a_walk():
    players = raid(post(30, 20, facing=0), raider(15, 20))
    points = np.array([(15, 25.0), (15, 28.0)])
    assert STEALTH.danger(players.game, "Fox", points, True).tolist() == [SAFE, SPOTTED]
    # The run that he has tried has no bearing on the other spots.
    players.drag("Fox", 15, 28)
    assert STEALTH.danger(players.game, "Fox", points, True).tolist() == [SAFE, SPOTTED]
