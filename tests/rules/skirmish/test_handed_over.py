"""A battle that a raid hands over, with one side played by the app."""

from random import Random

from tableumpire.board.wording import say
from tableumpire.rules.engine.commands import Act, Answer
from tableumpire.rules.engine.offers import Prompt
from tableumpire.rules.engine.ruling import Ruling, Unanswered
from tableumpire.rules.engine.state import Reply, new_game
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.rules.skirmish.briefing import March
from tableumpire.rules.skirmish.ruleset import Skirmish
from tableumpire.rules.skirmish.turn.turns import join_battle
from tests.rules.skirmish.battles import black, box, red, scenario


class Marching(Skirmish):
    def march(self, game, name, allowance):
        x, y = game.place(name).point
        to = game.stance_at(name, (x, y + allowance), 90)
        return March(((x, y), to.point), to, say("north", "{piece} marches north.", name))


RULES = Marching()


def ruled(game, work, seed=0):
    """Gives the game, its log, and the prompts that players would have been asked."""
    random, replies = Random(seed), []
    asked: list[Prompt] = []
    while True:
        ruling = Ruling(game, replies)
        try:
            work(ruling)
        except Unanswered as stop:
            prompt = stop.prompt
            asked += [prompt] * (not prompt.by_app)
            dice = [random.randint(4, faces) if faces > 3 else 1 for faces in prompt.dice]
            replies.append(Reply(asked=prompt.text, answer=Answer(dice=dice)))
        else:
            return ruling.game, " ".join(str(event.text) for event in ruling.events), asked


def handed_over(*pieces, first="black", **more):
    game = new_game(scenario_from(scenario(*pieces, **more)))
    return ruled(game, lambda ruling: join_battle(ruling, automatic="black", first=first, spotted=()))[0]


def play(game):
    (offer,) = RULES.offers(game)

    def work(ruling):
        offer.take(ruling, Act(action="play"))
        RULES.carry_on(ruling)

    return ruled(game, work)


def test_it_shoots_and_the_players_roll_only_their_saves():
    _, told, asked = play(handed_over(red("far", 30, 10), red("near", 20, 10), black("b", 10, 10)))
    assert "b fires rifle at near" in told
    assert [str(prompt.text) for prompt in asked] == ["Roll 2 saves for near: 4+."]


def test_with_nothing_in_sight_it_goes_where_it_is_told():
    block = box("block", "building", 14, 0, 16, 48)
    game, told, asked = play(handed_over(red("r", 30, 10), black("b", 10, 10), terrain=[block]))
    assert "b marches north." in told and not asked
    assert game.errand_for("b").to == game.pieces["b"].at and game.place("b").y >= 14
    assert RULES.handling(game, "b") == "ruled"


def test_the_caller_alone_ends_the_game():
    game = handed_over(red("r", 20, 10, suit="light-vac"), black("b", 10, 10), turn_limit=1)
    game, _, _ = play(game)
    assert (game.pieces["r"].out, game.outcome, game.turn) == ("casualty", None, 2)


def test_the_side_named_first_has_the_first_chit():
    assert handed_over(red("r", 20, 10), black("b", 10, 10), first="red").states["sf-skirmish"].chit == "red"
