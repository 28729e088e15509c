"""The app's own dice."""

from random import Random

from tableumpire.rules.engine.commands import Answer, Command
from tableumpire.rules.engine.judge import Step, judge
from tableumpire.rules.engine.state import Game


def judge_and_roll(game: Game, command: Command, random: Random) -> tuple[Step, list[Command]]:
    """Judges a command, then makes every roll that falls to the app. Also gives the commands as judged."""
    game, command = _rolled_for(game, command, random)
    commands = [command]
    game, events = judge(game, command)
    while _falls_to_the_app(game):
        game, command = _rolled_for(game, Answer(), random)
        commands.append(command)
        game, more = judge(game, command)
        events += more
    return (game, events), commands


def _rolled_for(game: Game, command: Command, random: Random) -> tuple[Game, Command]:
    """Fills in an empty answer to a roll, so that the result is part of the command.

    The nth roll of each kind is fixed for the whole game, so undoing one does not get another.
    """
    if command != Answer() or game.question is None:
        return game, command
    prompt, seed = game.question.prompt, game.seed or random.getrandbits(48)
    kind, count = prompt.text.id, game.rolled.get(prompt.text.id, 0) + 1
    dice = Random(f"{seed} {kind} {count}")
    answer = Answer(dice=tuple(dice.randint(1, faces) for faces in prompt.dice))
    return game.but(seed=seed, rolled={**game.rolled, kind: count}), answer


def _falls_to_the_app(game: Game) -> bool:
    prompt = game.question.prompt if game.question and not game.pause else None
    return bool(prompt and prompt.dice and (prompt.by_app or game.app_rolls))
