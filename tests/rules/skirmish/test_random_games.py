"""Whole games played at random, as untidily as the page and the camera allow."""

from importlib.resources import files
from random import Random

import pytest

from tableumpire.board.pieces import Stance
from tableumpire.rules.engine.commands import Act, Drag, Overrule, Seen
from tableumpire.rules.engine.judge import scene_of
from tableumpire.rules.engine.last_word import PREFIX
from tableumpire.rules.scenarios.scenario_file import parse_scenario
from tests.rules.playing import Players, random_command, survives_saving
from tests.rules.skirmish.battles import box

SIZE = 20
KINDS = ["building", "wall", "ruin", "hill", "hedge", "woods", "trench", "clutter", "impassable"]
PROFILES = [
    "imp",
    "imp",
    "paladin",
    "ferret",
    "gunship",
    "gunship",
    "drone",
    "gunbot",
    "missilebot",
    "dropship",
]
WEAPONS = ["pistol", "AR/UGL", "shotgun", "saw", "hsw", "rocket-launcher", "rocket-launcher"]
SUITS = ["light-vac", "work", "heavy-work", "combat", "power-armour"]
SWITCHES = {
    "own_cup": [False, False, True],
    "half_rof": ["up", "down"],
    "overwatch": ["anybody", "anybody", "power-armour"],
    "armour_save": ["faces", "under", "pool"],
    "ties": ["reroll", "stand"],
    "capture_overrides": [False, True],
    "crash_distance": [3, 24],
}


def random_scenario(random, turns):
    def spot():
        return [random.uniform(1, SIZE - 1), random.uniform(1, SIZE - 1)]

    pieces = []
    for side in ["red", "black", *random.choice([[], [], ["green"], ["civilians"]])]:
        kit = {"suit": random.choice(SUITS), "training": "civilian" if side == "civilians" else "marine"}
        for n in range(random.randint(1, 2)):
            keys = {"weapons": [random.choice(WEAPONS)], "figures": random.choice([1, 1, 2]), **kit}
            pieces.append({"name": f"{side}-{n}", "side": side, "team": "alpha", **keys})
        if side in ("red", "black"):
            profile = random.choice(PROFILES)
            pieces.append(
                {"name": f"{side}-{profile}", "side": side, "profile": profile, "base_mm": [40, 60]}
            )
    for each in pieces:
        each |= {"at": spot(), "secret": random.random() < 0.1} if random.random() < 0.95 else {}
    corners = [spot() for _ in range(random.randint(0, 4))]
    return {
        "ruleset": "sf-skirmish",
        "table": {"width": SIZE, "depth": SIZE},
        "options": {"turn_limit": turns} | {key: random.choice(words) for key, words in SWITCHES.items()},
        "profiles": {"dropship": {"like": "gunship", "carries": 4, "front": 4}},
        "terrain": [
            box(f"feature {n}", random.choice(KINDS), x, y, x + random.uniform(0.3, 5), y + 3)
            for n, (x, y) in enumerate(corners)
        ],
        "pieces": pieces,
    }


def tidy_command(game, random):
    command = random_command(game, random)
    gives_up = isinstance(command, Act) and command.action.startswith("concede")
    return tidy_command(game, random) if gives_up else command


def untidy_command(game, random):
    """Now and then a charge, a shaky reading, an overruling, or one of the table's own actions."""
    names, luck = game.on_table(), random.random()
    if game.question or len(names) < 2 or luck > 0.15:
        return random_command(game, random) if luck > 0.9 else tidy_command(game, random)
    scene = scene_of(game)
    one = random.choice([name for name in names if name in scene.active] or names)
    other = random.choice([name for name in names if name != one])
    x, y = game.place(other).point
    if luck < 0.06:
        return Drag(piece=one, to=(x + 1.1 if x < SIZE / 2 else x - 1.1, y))
    if luck < 0.1:
        return Seen(piece=other, at=random.choice([None, Stance(x, y, 0, 0, 2.0)]))
    if luck < 0.12:
        word = random.choice([{"sight": "clear"}, {"sight": "blocked"}, {"spotted": True}, {"range": 12}])
        return Overrule(observer=one, target=other, **word)
    spared = (PREFIX + "pause", PREFIX + "end")
    action = random.choice([a for a in scene.actions if a.id.startswith(PREFIX) and a.id not in spared])
    return Act(action=action.id, piece=action.piece, target=action.targets[0].id if action.targets else None)


def play_out(players, command=untidy_command):
    for step in range(3000):
        game = players.game
        if game.outcome:
            assert survives_saving(game)
            return
        own = [action for action in scene_of(game).actions if not action.id.startswith(PREFIX)]
        assert len({(action.id, action.piece) for action in own}) == len(own)
        if not game.question and not any(str(action.asks) for action in own):
            assert sum(action.primary for action in own) == 1
        assert step % 16 or survives_saving(game)
        players.tell(command(game, players.random))
    pytest.fail("the game does not end")


def test_random_games_end_with_no_dead_end():
    met = set()
    for seed in range(60):
        players = Players(random_scenario(Random(seed), turns=1 if seed % 10 else 3), seed)
        play_out(players)
        met |= {event.kind for event in players.log}
    assert met >= {"reason", "objective"}
    assert met >= {"shot", "save", "event", "fight", "spot", "move", "embark", "smoke", "overwatch", "damage"}


def test_the_sample_meeting_is_played_to_its_end():
    text = files("tableumpire").joinpath("samples/meeting.toml").read_text("utf-8")
    meeting = parse_scenario(text, "meeting.toml")
    players = Players(meeting.but(options={"turn_limit": 3}), seed=1)
    players.act("start")
    play_out(players, tidy_command)
    assert players.game.turn == 3 and "objectives" in players.ending
