"""A player's own game: units, moves, objectives, templates and the tally."""

from random import Random

import pytest

from tableumpire.board.wording import worded
from tableumpire.rules.engine.commands import Drag, Overrule, Placing, Refusal
from tableumpire.rules.engine.report import report_of
from tableumpire.rules.measure.ruleset import Measure
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.web.view import Curtain, game_view
from tests.rules.playing import Players, random_command

WALL = {"name": "wall", "kind": "wall", "height": 3, "outline": [[14, 12], [17, 12], [17, 13], [14, 13]]}
WOOD = {"name": "wood", "kind": "woods", "height": 3, "outline": [[3, 15], [5, 15], [5, 17], [3, 17]]}


def club(options=None, more=(), **keys):
    """Inch bases. The Grunts stand 10″ from the Elders, but for the last, who is behind a wall."""
    model = {"base_mm": 25.4, "weapons": ["claws", "Long Gun"]}
    grunts = [
        {**model, "name": f"Grunt {n}", "side": "blue", "team": "Grunts", "at": at, "move": 4}
        for n, at in enumerate([[4, 5], [6, 5], [8, 5], [16.5, 11]], 1)
    ]
    elders = [
        {**model, "name": f"Elder {n}", "side": "red", "team": "Elders", "at": at, "wounds": 2, "weapons": []}
        for n, at in enumerate([[4, 16], [6, 16]], 1)
    ]
    wall = {**WALL, "outline": [[14, 9], [14.5, 9], [14.5, 20], [14, 20]]}
    data = {
        "table": {"width": 30, "depth": 22},
        "options": options or {},
        "weapons": {"claws": 0, "long-gun": {"range": 10}},
        "terrain": [wall, WOOD],
        "pieces": [*grunts, *elders, *more],
    }
    return Players(scenario_from(data | keys))


def answer(players, name="Grunt 1"):
    return Measure().unit_verdicts(players.game, name, players.game.on_table())[0]


def warnings(players):
    return [str(notice.text) for notice in players.scene.notices if notice.tone != "plain"]


def labels(players):
    return [str(mark.label) for mark in players.scene.marks if mark.label]


def on_show(players):
    return {action.id for action in players.scene.actions if not action.minor}


def test_one_line_says_how_many_of_a_unit_can_shoot():
    verdict = answer(club())
    assert str(verdict.line) == "2 of 4 in range and sight with long-gun, 1 target in cover, charge 10″"
    assert (verdict.able, verdict.doubtful, verdict.covered) == (("Grunt 1", "Grunt 2"), (), ("Elder 1",))
    assert str(answer(club(), "Elder 2").line) == "2 of 2 in sight, charge 10″"


def test_a_range_within_the_cameras_error_is_too_close_to_call():
    players = club()
    players.see("Grunt 1", 4, 5.01)
    verdict = answer(players)
    assert (verdict.able, verdict.doubtful) == (("Grunt 2",), ("Grunt 1",))
    assert "1 too close to call" in str(verdict.line)


def test_a_sight_within_the_cameras_error_is_too_close_to_call():
    players = club(weapons={"long-gun": 30}, terrain=[WALL])
    players.drag("Elder 1", 15.5, 18)
    players.drag("Elder 2", 15.5, 20)
    calls = []
    for step in range(40):
        players.see("Grunt 4", 16.9 + step / 50, 11.4, error=0.08)
        verdict = answer(players)
        calls.append("doubt" if "Grunt 4" in verdict.doubtful else "Grunt 4" in verdict.able)
    assert list(dict.fromkeys(calls)) == [False, "doubt", True]


def test_the_players_word_counts_in_a_units_answer():
    players = club()
    players.tell(Overrule(observer="Grunt 4", target="Elder 2", sight="clear", range=9))
    assert (answer(players).able, answer(players).range) == (("Grunt 1", "Grunt 2", "Grunt 4"), 9)


def test_ranges_may_be_taken_between_centres():
    assert answer(club({"range_from": "centre"})).range == pytest.approx(11)


def test_the_report_has_units_and_objectives():
    found = report_of(club(objectives=[{"name": "well", "at": [5, 5], "radius": 2.5}]).game)
    grunts = {"from": "Grunts", "to": "Elders", "range": 10, "in_sight": 3, "can_shoot": {"long-gun": 2}}
    assert found["units"][0] == grunts
    assert found["objectives"] == [{"name": "well", "models": {"blue": 3, "red": 0}}]


def test_each_model_has_rings_of_its_own():
    notes = club().scene.pieces
    assert [str(ring.label) for ring in notes["Grunt 1"].rings] == ["move 4″", "long-gun 10″"]
    assert [ring.radius for ring in notes["Elder 1"].rings] == [6, 6, 12, 24]


def test_a_move_is_warned_of_when_too_far_out_of_coherency_or_near_an_enemy():
    players = club({"coherency": 2, "engagement": 1})
    players.drag("Elder 2", 7, 16)
    assert warnings(players) == []
    players.drag("Elder 2", 8, 6.5)
    assert warnings(players) == [
        "Too far: Elder 2 has gone 9.7″ of 6″.",
        "Out of coherency: Elder 2, over 2″ from the rest of Elders.",
        "Within 1″ of the enemy: 1 of Elders, by 1 of Grunts.",
    ]


def test_a_unit_is_dragged_in_one_step_or_not_at_all():
    players = club()
    with pytest.raises(Refusal, match="off the table"):
        players.tell(Drag(piece="Grunt 1", to=(4, 8), along=(Placing(piece="Grunt 2", to=(6, 40)),)))
    players.tell(Drag(piece="Grunt 1", to=(4, 8), along=(Placing(piece="Grunt 2", to=(6, 8.5)),)))
    assert [str(notice.text) for notice in players.scene.notices] == [
        "Of 2 models, the furthest: Grunt 2 has moved 3.5″."
    ]


def test_rounds_activations_and_the_score_are_absent_until_used():
    players = club()
    assert not on_show(players) & {"round", "activate", "score:blue", "blast"}
    players.act("round")
    players.act("activate", "Grunt 2")
    players.act("score:red")
    assert on_show(players) >= {"round", "activate", "score:blue"}
    assert str(players.scene.phase) == "Round 1 · blue 0, red 1"
    assert [name for name, note in players.scene.pieces.items() if note.spent] == players.game.on_table(
        "blue"
    )
    players.act("round")
    assert not any(note.spent for note in players.scene.pieces.values())
    assert players.game.turn == 2


def test_the_last_wound_makes_a_casualty():
    players = club()
    players.act("wound", "Elder 1")
    assert list(map(str, players.scene.pieces["Elder 1"].badges)) == ["1 of 2 wounds"]
    players.act("heal", "Elder 1")
    players.act("wound", "Elder 1")
    players.act("wound", "Elder 1")
    assert answer(players).targets == ("Elder 2",)


def test_an_objective_is_tapped_or_carried_by_a_tag_and_counts_who_holds_it():
    players = club(more=[{"name": "Relic", "side": "blue", "objective": 1, "aruco": 20}])
    players.act("objective", point=(6, 8.4))
    players.see("Relic", 5, 16)
    assert labels(players) == ["Objective 1: blue 1", "Relic: red 2"]
    assert answer(players, "Elder 1").target == "Grunts"
    players.act("no-objective", target="Objective 1")
    assert labels(players) == ["Relic: red 2"]


def test_templates_count_what_they_touch():
    players = club()
    players.act("blast", point=(5, 5))
    assert warnings(players) == ["The 3″ blast touches 2: 2 of Grunts."]
    for _ in range(2):
        players.act("larger")
    assert warnings(players) == ["The 5″ blast touches 3: 3 of Grunts."]
    players.act("cone", "Grunt 2", point=(20, 5))
    assert warnings(players) == ["The 8″ cone touches 1: 1 of Grunts."]
    players.act("aura", "Elder 1")
    assert warnings(players) == ["The 6″ aura touches 1: 1 of Elders."]
    players.act("put-away")
    assert warnings(players) == []


def test_deployment_is_free_and_warns_of_those_outside_their_zone():
    players = club({"deployment": 7})
    assert warnings(players) == ["Not wholly in the zone of blue: 1 of Grunts."]
    players.drag("Grunt 4", 25, 3)
    assert (warnings(players), labels(players)) == ([], ["blue", "red"])
    players.act("deployed")
    assert labels(players) == []


def test_no_count_or_warning_gives_a_secret_model_away():
    spy = {"name": "Spy", "side": "red", "at": [4, 9.5], "secret": True}
    seen = []
    for more in ([], [spy]):
        players = club({"engagement": 1}, more, objectives=[{"name": "well", "at": [4, 9]}])
        players.drag("Grunt 1", 4, 8)
        players.act("blast", point=(4, 9))
        players.act("activate", "Grunt 1")
        view = game_view(players.game, Curtain(players.game, "player"))
        seen.append(
            [worded(each.text) for each in view.notices] + [worded(each.label) for each in view.marks]
        )
    assert seen[0] == seen[1]


def test_random_play_never_breaks_the_scene():
    players, random = club({"coherency": 2, "engagement": 1, "deployment": 7}), Random(3)
    for _ in range(150):
        players.tell(random_command(players.game, random))
        assert str(players.scene.phase)
