"""The app's own dice."""

from random import Random

from tableumpire.rules.engine.commands import Answer, Command
from tableumpire.rules.engine.judge import Step, judge
from tableumpire.rules.engine.state import Game


def rolled_for(game: Game, command: Command, random: Random) -> Command:
    """Fills in an empty answer to a roll, so that the result is part of the command."""
    if command != Answer() or game.question is None:
        return command
    return Answer(dice=tuple(random.randint(1, faces) for faces in game.question.prompt.dice))


def judge_and_roll(game: Game, command: Command, random: Random) -> tuple[Step, list[Command]]:
    """Judges a command, then makes every roll that falls to the app. Also gives the commands as judged."""
    commands = [rolled_for(game, command, random)]
    game, events = judge(game, commands[0])
    while _falls_to_the_app(game):
        commands.append(rolled_for(game, Answer(), random))
        game, more = judge(game, commands[-1])
        events += more
    return (game, events), commands


def _falls_to_the_app(game: Game) -> bool:
    prompt = game.question.prompt if game.question and not game.pause else None
    return bool(prompt and prompt.dice and (prompt.by_app or game.app_rolls))
