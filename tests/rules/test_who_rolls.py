"""The app may roll for the enemy only."""

from tests.rules.skirmish.battles import Battle, black, red
from tests.rules.stealth.tables import fight, post, raider


def test_the_app_rolls_for_the_enemys_turn_and_asks_for_ours():
    players = fight(post(10, 10), raider(20, 10))
    players.act("table:enemy-dice", target="defenders")
    players.act("shoot", "Fox", target="Post")
    assert players.prompt.dice == (6, 6)
    players.roll(3, 3)
    assert any("The defenders roll" in str(event.text) for event in players.act("end-turn"))


def test_in_a_fight_the_player_rolls_only_his_own_die():
    battle = Battle(red("r", 10, 10), black("b", 14, 10))
    battle.act("table:enemy-dice", target="black")
    battle.order("r", "advance", 3)
    battle.move("r", 13, 10)
    battle.choose("nobody")
    assert (battle.prompt.piece, battle.prompt.dice) == ("r", (6,))
    events = battle.roll(3) or battle.game.question.so_far
    assert any("r scores 3" in str(event.text) for event in events)


def test_the_players_take_their_dice_back():
    players = fight(post(10, 10), raider(20, 10))
    players.act("table:enemy-dice", target="defenders")
    assert "We roll our own dice" in [str(action.label) for action in players.scene.actions]
    players.act("table:dice")
    players.act("end-turn")
    assert "defenders" in str(players.prompt.text)
