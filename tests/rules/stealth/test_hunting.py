"""The defenders after the alarm. Their edge is the near one, at y = 0, so the raiders come from the north."""

import math

import pytest
import shapely

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.paths import length_of
from tableumpire.rules.engine.commands import Answer, Drag
from tableumpire.rules.engine.judge import legal_actions
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.seat import Seat
from tableumpire.rules.stealth.fight.defenders import march
from tableumpire.rules.stealth.hunting.knowledge import hear, hunt_of, in_view
from tableumpire.rules.stealth.raid import raid_of
from tests.rules.playing import survives_saving
from tests.rules.stealth.tables import STEALTH, box, fight, post, raid, raider, scenario

STORE = box("the store", "building", 22, 4, 26, 7, objective=True)
BARN = box("the barn", "building", 20, 22, 28, 25)
# Nobody outside can see into it, or get in.
YARD = [
    box("the yard's south wall", "wall", 38, 28, 48, 28.3, height=3),
    box("the yard's west wall", "wall", 38, 28, 38.3, 36, height=3),
]
OTHER_YARD = [
    box("the pen's south wall", "wall", 0, 28, 10, 28.3, height=3),
    box("the pen's east wall", "wall", 9.7, 28, 10, 36, height=3),
]
NO_GUARD = {"normal": {"guards": 0}}
SCURRY, ORDINARY, FIREFIGHT = 1, 3, 6


def squad(count):
    return [post(21 + 2 * n, 9, 90, f"Guard {n + 1}") for n in range(count)]


def their_turn(players, opening):
    """Every shot misses. Gives what they said and did."""
    if raid_of(players.game).opening is None:
        players.act("open-turn")
        players.roll(ORDINARY)
    start = len(players.log)
    players.act("end-turn")
    players.roll(opening)
    while players.prompt:
        players.tell(Answer(option="yes") if players.prompt.options else Answer(dice=(3, 3)))
    players.tidy()
    return [str(event.text) for event in players.log[start:] if event.kind in ("move", "shot")]


def fox_steps_behind_the_barn(*defenders, **options):
    players = fight(*defenders, raider(31, 26.2), terrain=[STORE, BARN], **options)
    players.drag("Fox", 26, 26.2)
    players.act("confirm", "Fox")
    assert "Fox" not in in_view(players.game)
    return players


def test_they_come_round_cover_from_both_sides_and_say_why():
    players = fox_steps_behind_the_barn(post(22, 15, name="Left"), post(26, 15, name="Right"), hunt=NO_GUARD)
    said = their_turn(players, SCURRY) + their_turn(players, SCURRY)
    assert players.at("Left")[0] < 21 and players.at("Right")[0] > 27
    assert "Fox" in in_view(players.game)
    assert any(
        " goes round the barn from the " in line and "Fox was last seen there, and " in line for line in said
    )


def test_the_bolder_they_are_the_fewer_stay_by_the_objective():
    def stay(aggression):
        players = fox_steps_behind_the_barn(*squad(5), aggression=aggression)
        for _ in range(3):
            their_turn(players, SCURRY)
        store = players.game.scenario.terrain[0].shape.buffer(6)
        return sum(
            shapely.contains_xy(store, *players.at(name)) for name in players.game.on_table("defenders")
        )

    assert stay("cautious") >= 3 > stay("normal") >= 1 >= stay("aggressive")


def test_they_shoot_whoever_could_reach_the_objective_rather_than_the_nearest():
    players = fight(post(40, 20), raider(42, 26), raider(27, 14, "Owl"), terrain=[STORE])
    assert their_turn(players, FIREFIGHT)[0].startswith("Post shoots at Owl")


def test_one_who_is_down_is_left_for_one_who_is_still_coming():
    players = fight(post(40, 20), raider(24, 17), raider(27, 12, "Owl"), terrain=[STORE])
    owl = players.game.pieces["Owl"].but(status=("down",))
    players.game = players.game.but(pieces={**players.game.pieces, "Owl": owl})
    assert their_turn(players, FIREFIGHT)[0].startswith("Post shoots at Fox")


def test_he_shoots_from_cover():
    players = fight(post(27, 19), raider(30, 32), terrain=[STORE, box("the copse", "woods", 29, 18, 33, 21)])
    move, shot = their_turn(players, ORDINARY)
    assert (move, shot[:18]) == ("Post moves into the copse for a shot at Fox.", "Post shoots at Fox")
    assert players.verdict("Fox", "Post").cover == "obscured"


def test_one_who_is_in_the_woods_already_is_not_said_to_move_into_them():
    terrain = [STORE, box("the wood", "woods", 26, 12, 36, 21), box("a hut", "building", 30, 19, 32, 20)]
    others = post(20, 19, name="Lookout"), post(22, 19, name="Third")
    players = fight(post(31, 18), *others, raider(31, 32), terrain=terrain)
    assert "Post moves for a shot at Fox." in their_turn(players, ORDINARY)
    assert players.game.board.features_at(*players.at("Post"))[0].name == "the wood"


def test_of_two_targets_as_good_he_shoots_the_one_that_he_moved_for():
    defenders = post(25, 21), post(40, 20, name="Lookout"), post(22, 21, name="Idle", movement=0)
    # Both are so far from this objective that neither is the more pressing.
    hut = box("the hut", "building", 0, 0, 2, 2, objective=True)
    players = fight(*defenders, raider(30.5, 35, "Ash"), raider(35, 32), terrain=[hut, BARN])
    lookout = players.game.pieces["Lookout"].but(status=("down",))
    players.game = players.game.but(pieces={**players.game.pieces, "Lookout": lookout})
    move, shot = their_turn(players, ORDINARY)
    assert move.endswith(f"for a shot at {shot.split()[3].rstrip(':')}.")


def test_the_roll_for_a_shot_shows_the_move_that_he_made_for_it():
    players = fight(post(27, 19), raider(30, 32), terrain=[STORE, box("the copse", "woods", 29, 18, 33, 21)])
    players.act("end-turn")
    players.roll(ORDINARY)
    line, arrow, ghost = players.prompt.marks
    assert (arrow.points[0], arrow.points[-1], ghost.points[0]) == ((27, 19), line.points[0], line.points[0])


def test_he_holds_his_fire_to_move_for_a_shot_that_matters_more():
    defenders = post(20.5, 5), post(40, 9, name="Lookout")
    players = fight(*defenders, raider(8, 34), raider(27.5, 4, "Owl"), terrain=[STORE])
    lookout = players.game.pieces["Lookout"].but(status=("down",))
    players.game = players.game.but(pieces={**players.game.pieces, "Lookout": lookout})
    move, shot = their_turn(players, ORDINARY)
    assert move == "Post moves for a shot at Owl, who is within a run of the store."
    assert shot.startswith("Post shoots at Owl")


def test_outnumbered_after_losses_they_fall_back_unless_aggressive():
    def said(aggression):
        guards = [post(10 + 3 * n, 22, name=f"Guard {n}") for n in range(3)]
        raiders = [raider(10 + 3 * n, 34, name) for n, name in enumerate(["Fox", "Owl", "Ash"])]
        players = fight(*guards, *raiders, terrain=[STORE], opening=FIREFIGHT, aggression=aggression)
        for name, target in (("Fox", "Guard 0"), ("Owl", "Guard 1")):
            players.act("shoot", name, target=target)
            players.roll(6, 3)
        return their_turn(players, SCURRY)

    assert said("normal") == ["Guard 2 falls back on the store: too few are left to hunt."]
    assert "falls back" not in " ".join(said("aggressive"))


def test_when_the_trail_is_cold_they_go_back_to_their_posts_and_stay():
    players = fight(*squad(2), raider(44, 33), terrain=[STORE, *YARD], hunt={"normal": {"patience": 2}})
    said = [their_turn(players, SCURRY) for _ in range(8)]
    assert said[0] and said[-1] == []
    assert any(line.endswith("goes back to his post: the trail is cold.") for turn in said for line in turn)
    assert math.dist(players.at("Guard 1"), (21, 9)) < 0.6 and math.dist(players.at("Guard 2"), (23, 9)) < 0.6


def test_a_shot_gives_away_one_who_then_hides():
    players = fight(post(31, 12), raider(44, 33, "Owl"), raider(30, 26.2), terrain=[STORE, BARN, *YARD])
    players.act("shoot", "Fox", target="Post")
    players.roll(3, 3)
    trails = {trail.piece: (trail.clue, trail.at) for trail in hunt_of(players.game).trails if trail.piece}
    assert trails == {"Fox": ("heard", (30, 26.2))}


def test_the_map_is_wiped_where_they_look_and_spreads_where_they_cannot():
    players = fox_steps_behind_the_barn(*squad(2))
    their_turn(players, FIREFIGHT)
    shades = STEALTH.suspicion(players.game)
    rows, columns = shades.shape

    def shade(x, y):
        return shades[int(y / 36 * rows), int(x / 48 * columns)]

    assert (shade(26, 26.2), shade(22, 30) > 0, shade(31, 20), shade(8, 30)) == (3, True, 0, 0)
    assert survives_saving(players.game)


def test_the_officer_gets_out_of_sight():
    players = fight(post(30, 20, role="officer"), post(10, 5, name="Aide"), raider(32, 34), terrain=[BARN])
    assert "Post keeps his head down: the raiders have come for him." in their_turn(players, SCURRY)
    assert players.verdict("Fox", "Post").sight == "blocked"


def test_one_who_has_a_shot_from_a_roof_stays_there():
    roof = box("the roof", "floor", 25, 17, 28, 20, height=2)
    terrain = [STORE, roof, box("the copse", "woods", 29, 18, 33, 21)]
    players = fight(post(27, 19, z=2), raider(30, 32), terrain=terrain)
    assert [line[:18] for line in their_turn(players, ORDINARY)] == ["Post shoots at Fox"]


ROOM = [[28.25, 14.25], [33.75, 14.25], [33.75, 18.75], [28.25, 18.75]]
DOOR = {"at": [29.3, 14.1], "width": 1.5, "top": 1.8}
HOUSE = [
    box("the house", "wall", 28, 14, 34, 19, height=5, holes=[ROOM], openings=[DOOR]),
    {"name": "the attic", "kind": "floor", "height": 2.5, "outline": ROOM},
]
BLOCK = [
    box("the block", "building", 28, 14, 34, 19),
    box("the parapet", "wall", 28, 14, 34, 19, height=3.8, holes=[ROOM]),
]


def hunted_aloft(terrain, **options):
    """Fox has been heard up there, where nobody on the ground can see him."""
    pieces = post(29, 12), raider(33, 18, z=2.5, figures=9)
    seat = Seat(scenario(*pieces, terrain=terrain, **options), 2)
    seat.act("start")
    seat.act("alarm")
    ruling = Ruling(seat.game)
    hear(ruling, "Fox")
    seat.game = ruling.game
    assert not in_view(seat.game)
    while seat.game.turn < 8 and not in_view(seat.game):
        pass_a_turn(seat)
    return seat


@pytest.mark.parametrize(
    ("terrain", "combat", "top"),
    [(HOUSE, "basic", "the attic"), (HOUSE, "sf-skirmish", "the attic"), (BLOCK, "basic", "the block")],
)
def test_they_climb_after_a_raider_whom_nobody_below_can_see(terrain, combat, top):
    seat = hunted_aloft(terrain, combat=combat)
    assert f"Post climbs onto {top}: Fox fired from there." in [str(event.text) for event in seat.log]
    assert not [event for event in seat.log if event.kind == "warning"]
    climb = [event.path for event in seat.log if event.kind == "move" and event.piece == "Post"][-1]
    assert seat.game.pieces["Post"].at.z == 2.5 and length_of(climb) + 2.5 <= 6.25


def test_they_search_upstairs_for_one_who_went_up_unseen():
    players = fight(post(29, 9), raider(29.3, 15), terrain=HOUSE)
    players.drag("Fox", 32, 16)
    players.act("table:floor", "Fox")
    said = [line for _ in range(5) for line in their_turn(players, SCURRY)]
    assert any(line.startswith("Post climbs onto the attic") for line in said)
    assert "Fox" in in_view(players.game)


def test_one_who_comes_down_pays_for_the_drop_and_says_so():
    players = fight(post(24, 23, z=2.5), raider(44, 33), terrain=[STORE, BARN, *YARD])
    (said,) = their_turn(players, SCURRY)
    assert said.endswith("He climbs down to the ground.")
    assert players.game.place("Post").z == 0 and math.dist(players.at("Post"), (24, 23)) <= 3.75


def test_a_game_saved_with_no_hunt_starts_one_from_where_the_enemy_was_last_seen():
    players = fox_steps_behind_the_barn(post(24, 14))
    old = raid_of(players.game).but(hunt=None, last_seen=(26, 26.2))
    players.game = players.game.but(states={"stealth": old})
    (said,) = their_turn(players, SCURRY)
    assert "the barn" in said and said.endswith("the alarm came from there.")


def test_a_share_above_the_whole_is_refused():
    with pytest.raises(BadInput, match="guards"):
        raid(post(10, 10), raider(40, 30), hunt={"normal": {"guards": 2}})


def pass_a_turn(seat):
    """The raiders do nothing."""
    turn = seat.game.turn
    while seat.game.turn == turn and not seat.game.outcome:
        actions = [each for each in legal_actions(seat.game) if not each.id.startswith("raid:")]
        action = next((each for each in actions if each.primary), actions[0])
        seat.act(action.id, action.piece, target=action.targets[0].id if action.targets else None)


def spirit_away(seat, name, to):
    """As no move could, so that nothing is seen on the way."""
    game = seat.game
    seat.game = game.but(pieces={**game.pieces, name: game.pieces[name].but(at=game.stance_at(name, to, 0))})


def spotted_by_the_barn(*others, **options):
    terrain = [STORE, BARN, *YARD, *OTHER_YARD]
    seat = Seat(scenario(post(31, 14, 90), *squad(3), raider(33, 35), *others, terrain=terrain, **options), 1)
    seat.act("start")
    seat.tell(Drag(piece="Fox", to=(31, 30)))
    seat.act("confirm", "Fox")
    assert {trail.piece for trail in hunt_of(seat.game).trails} - {"Ash", None} == {"Fox"}
    return seat


def all_that_they_do(fox, owl, ash, **options):
    """Fox was seen, and is lost. Owl has never been seen. Ash is a large stand, and there for all to see."""
    seat = spotted_by_the_barn(raider(*owl[0], "Owl"), raider(*ash, "Ash", figures=9), **options)
    for turn in range(5):
        spirit_away(seat, "Fox", fox[turn % 2])
        spirit_away(seat, "Owl", owl[turn % 2])
        pass_a_turn(seat)
    theirs = seat.game.on_table("defenders")
    said = [(event.text, event.path) for event in seat.log if event.piece in theirs]
    return said, [seat.game.pieces[name] for name in theirs], hunt_of(seat.game)


@pytest.mark.parametrize(
    "options", [{"aggression": "cautious"}, {}, {"aggression": "aggressive"}, {"combat": "sf-skirmish"}]
)
def test_moving_an_unseen_raider_changes_nothing_that_they_do(options):
    east, west = [(40, 30), (46, 34)], [(2, 34), (8, 30)]
    done = all_that_they_do(east, west, (14, 35), **options)
    assert len(done[0]) >= 10 and any(path for _, path in done[0])
    assert all_that_they_do(west, east, (14, 35), **options) == done
    assert all_that_they_do(east, west, (16, 34), **options) != done


def test_a_low_roll_to_move_still_takes_a_hunter_on_his_way():
    players = fox_steps_behind_the_barn(post(24, 12))
    their_turn(players, FIREFIGHT)
    assert length_of(march(players.game, "Post", 1).way) == pytest.approx(1)
    assert str(march(players.game, "Post", 0).why) == "Post can get no further this turn, and keeps watch."


def test_under_the_skirmish_rules_they_search_too():
    seat = spotted_by_the_barn(combat="sf-skirmish")
    spirit_away(seat, "Fox", (24, 26.2))
    while not any(event.kind == "shot" for event in seat.log) and seat.game.turn < 10:
        pass_a_turn(seat)
    assert seat.game.turn < 10
    assert any("Fox was last seen there" in str(event.text) for event in seat.log)
