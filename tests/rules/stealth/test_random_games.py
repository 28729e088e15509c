"""Seeded random raids: each ends, with no exception, no dead end, and states that survive saving."""

import math
from random import Random

import pytest

from tableumpire.board.pieces import Die, Stance
from tableumpire.rules.engine.commands import Act, DiceSeen, Drag, Overrule, Seen
from tableumpire.rules.engine.judge import legal_actions
from tableumpire.rules.engine.last_word import PREFIX
from tableumpire.rules.engine.ruleset import rules_of
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tests.rules.playing import Players, random_command, survives_saving
from tests.rules.stealth.tables import box

COMBATS = ["basic"] * 5 + ["sf-skirmish"] * 2 + ["manual"]
SWITCHES = ["carry_on", "noise_by_path", "bodies", "sneak_and_act", "sneak_no_vehicles_in_woods"]
TERRAIN = [
    box("the store", "building", 10, 13, 14, 16, objective=True),
    box("the copse", "woods", 3, 6, 10, 10),
    box("the ruin", "ruin", 15, 6, 20, 9, floors=[0, 2]),
    box("the hedge", "hedge", 16, 12, 22, 12.4),
]
# Random players dither. After so many commands they make for an edge, and so the game ends.
PATIENCE, MOST_COMMANDS = 30, 400


def random_raid(random, combat):
    pieces = [
        {
            "name": "Fox",
            "side": "infiltrators",
            "at": [6, 4],
            "aruco": 10,
            "maneuvers": random.choice([1, 2]),
        },
        {"name": "Owl", "side": "infiltrators", "at": [17, 4], "unit": random.choice(["troops", "recon"])},
        {"name": "Post", "side": "defenders", "at": [8, 17], "facing": random.uniform(0, 360), "aruco": 20},
        {"name": "Rover", "side": "defenders", "sentry": "patrol", "secret": random.random() < 0.2},
    ]
    options = {
        "combat": combat,
        "alarm": random.choice(["spotting", "suspicion"]),
        "aggression": random.choice(["cautious", "normal", "aggressive"]),
        "chart": {"open": [5, 10]},
        **{switch: random.random() < 0.5 for switch in SWITCHES},
    }
    table = {"width": 24, "depth": 24}
    return scenario_from(
        {"ruleset": "stealth", "table": table, "terrain": TERRAIN, "pieces": pieces, "options": options}
    )


def mishap(game, random):
    """What a camera and a contrary player add."""
    name, other = random.sample(game.on_table(), 2)
    (x, y), roll = game.place(name).point, random.random()
    if roll < 0.3:
        return DiceSeen(dice=(Die(random.choice(["red", "green"]), random.randint(1, 6), x + 1, y),))
    if roll < 0.45:
        return Seen(piece=name, at=None)
    if roll < 0.6:
        return Overrule(observer=name, target=other, spotted=random.random() < 0.5)
    if roll < 0.8 and "Fox" in game.on_table():
        place = game.pieces["Post"].at
        behind = math.radians(place.facing + 180)
        goal = random.choice([(12, 12.4), (place.x + math.cos(behind), place.y + math.sin(behind))])
        return Seen(piece="Fox", at=Stance(*goal, error=0.03))
    return Seen(piece=name, at=Stance(x + random.uniform(-1, 1), y + random.uniform(-1, 1), error=0.1))


def homeward(players):
    game, actions = players.game, legal_actions(players.game)
    if game.ruleset == "measure":
        return Act(action=f"{PREFIX}end")
    for action in actions:
        if action.id.endswith(("leave", "start")):
            return Act(action=action.id, piece=action.piece)
    for name in game.on_table("infiltrators"):
        if game.place(name).y > 0.5 and name in rules_of(game).active(game):
            return Drag(piece=name, to=(game.place(name).x, 0.5))
    return random_command(game, players.random)


def next_command(players, count):
    game, random = players.game, players.random
    if game.question:
        return random_command(game, random)
    if count > PATIENCE:
        return homeward(players)
    tasks = [action for action in legal_actions(game) if action.id.endswith("task")]
    if tasks and random.random() < 0.5:
        return Act(action=tasks[0].id, piece=tasks[0].piece)
    return (
        mishap(game, random)
        if random.random() < 0.2 and len(game.on_table()) > 1
        else random_command(game, random)
    )


def situation(game, events):
    """Scenes are half the cost of a game, so one is built only for each new one of these."""
    asked = game.question and game.question.prompt.text.id
    return game.states["stealth"].phase, asked, bool(game.errands), frozenset(e.text.id for e in events)


@pytest.mark.parametrize("first", range(0, 120, 40))
def test_random_raids_come_to_an_end(first):
    kinds, fights, shown = set(), set(), set()
    for seed in range(first, first + 40):
        combat = COMBATS[seed % len(COMBATS)]
        players = Players(random_raid(Random(seed), combat), seed)
        for count in range(MOST_COMMANDS):
            events = players.tell(next_command(players, count))
            if (now := situation(players.game, events)) not in shown:
                shown.add(now)
                assert str(players.scene.headline), seed
            assert count % 10 or survives_saving(players.game), seed
            if players.game.outcome:
                break
        assert players.game.outcome and survives_saving(players.game), seed
        kinds |= {event.kind for event in players.log}
        fights |= {combat for event in players.log if event.kind == "alarm"}
    assert fights == set(COMBATS)
    assert kinds >= {"route", "move", "noise", "shot", "task", "illegal", "removed"}
