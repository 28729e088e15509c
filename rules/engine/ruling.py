"""One command being judged.

Rules are written as straight-line code that asks for dice and choices as it goes. A question with no answer
yet stops the ruling and its draft is dropped; it runs again from the top once there is one. So a ruling must
depend on nothing but the game, the command and the answers.
"""

from collections.abc import Callable, Sequence
from typing import Any

from tableumpire.board.inputs.fields import Point
from tableumpire.board.pieces import Stance
from tableumpire.board.wording import Message, Text, say
from tableumpire.rules.engine.commands import Answer
from tableumpire.rules.engine.moves import whereabouts
from tableumpire.rules.engine.offers import Chance, Mark, Option, Prompt, Tone
from tableumpire.rules.engine.state import Errand, Event, Game, Outcome, Reply, State

# Answers on the spot, where nobody has to be waited for.
Answers = Callable[[Prompt], Answer]


class Unanswered(Exception):
    def __init__(self, prompt: Prompt) -> None:
        super().__init__(prompt.text)
        self.prompt = prompt


def fits(answer: Answer, prompt: Prompt) -> bool:
    if prompt.options:
        return any(option.id == answer.option for option in prompt.options)
    return len(answer.dice) == len(prompt.dice) and all(
        1 <= rolled <= faces for rolled, faces in zip(answer.dice, prompt.dice, strict=True)
    )


class Ruling:
    def __init__(self, game: Game, replies: Sequence[Reply] = (), answers: Answers | None = None) -> None:
        self.game = game
        self.events: list[Event] = []
        self.replies: list[Reply] = []
        self._unused, self._answers = iter(replies), answers

    def change(self, **fields: Any) -> None:
        self.game = self.game.but(**fields)

    def keep(self, state: State) -> None:
        self.change(states={**self.game.states, state.ruleset: state})

    def change_piece(self, name: str, **fields: Any) -> None:
        self.change(pieces={**self.game.pieces, name: self.game.pieces[name].but(**fields)})

    def change_status(self, name: str, add: Sequence[str] = (), drop: Sequence[str] = ()) -> None:
        kept = [word for word in self.game.pieces[name].status if word not in drop]
        self.change_piece(name, status=tuple(dict.fromkeys([*kept, *add])))

    def log(
        self,
        kind: str,
        text: Message,
        piece: str | None = None,
        *,
        path: Sequence[Point] = (),
        tone: Tone = "plain",
        secret: bool = False,
    ) -> None:
        turn = self.game.turn
        self.events.append(
            Event(kind=kind, text=text, turn=turn, piece=piece, path=tuple(path), tone=tone, secret=secret)
        )

    def ask(self, prompt: Prompt) -> Answer:
        # A question may have fallen away since it was answered, as when a missing piece is found again.
        for reply in self._unused:
            if reply.asked == prompt.text and fits(reply.answer, prompt):
                self.replies.append(reply)
                return reply.answer
        if self._answers:
            return self._answers(prompt)
        raise Unanswered(prompt)

    def roll(
        self,
        text: Message,
        dice: Sequence[int] = (6,),
        *,
        piece: str | None = None,
        why: Text = "",
        odds: Sequence[Chance] = (),
        marks: Sequence[Mark] = (),
        by_app: bool = False,
        side: str | None = None,
    ) -> tuple[int, ...]:
        """`dice` gives each die's faces. Chits and directions are dice too, rolled `by_app`.

        The roll is that `side`'s, or else the piece's.
        """
        if not dice:
            return ()
        if enemy := self.game.app_rolls_for:
            by_app |= enemy == (side or (piece and self.game.figure(piece).side))
        prompt = Prompt(text=text, dice=tuple(dice), piece=piece, why=why, odds=tuple(odds), by_app=by_app)
        return self.ask(prompt.but(marks=tuple(marks))).dice

    def choose(
        self,
        text: Message,
        options: Sequence[Option],
        *,
        piece: str | None = None,
        why: Text = "",
        marks: Sequence[Mark] = (),
    ) -> str:
        """The id of the option chosen. A lone option is taken without asking."""
        if len(options) == 1:
            return options[0].id
        prompt = Prompt(text=text, options=tuple(options), piece=piece, why=why, marks=tuple(marks))
        return str(self.ask(prompt).option)

    def agree(
        self,
        text: Message,
        yes: Text,
        no: Text,
        *,
        piece: str | None = None,
        why: Text = "",
        marks: Sequence[Mark] = (),
    ) -> bool:
        options = [Option(id="yes", label=yes), Option(id="no", label=no)]
        return self.choose(text, options, piece=piece, why=why, marks=marks) == "yes"

    def confirm_move(self, name: str) -> None:
        """Makes the provisional place the ruled one. Costs, spottings and the log are the ruleset's."""
        self.change_piece(name, at=self.game.place(name), move=None, nudged_from=None)

    def send(self, name: str, to: Stance, why: Text, path: Sequence[Point] = ()) -> None:
        """The rules put a piece somewhere, back on the table if need be. The page guides a hand there."""
        self.set_errand(
            Errand(piece=name, start=whereabouts(self.game, name), to=to, why=why, path=tuple(path))
        )
        self.change_piece(name, at=to, move=None, nudged_from=None, out=None)

    def remove(self, name: str, out: str, why: Message) -> None:
        """Takes a piece out of play. `out` is a word for the roster; `why` is logged."""
        state = self.game.pieces[name]
        start = whereabouts(self.game, name)
        self.drop_errand(name)
        if start and not state.missing:
            self.set_errand(Errand(piece=name, start=start, to=None, why=why))
        self.change_piece(name, at=state.place or state.at, move=None, nudged_from=None, out=out)
        self.log("removed", why, name, tone="warning")

    def set_errand(self, errand: Errand) -> None:
        self.drop_errand(errand.piece)
        # A secret piece has no miniature on the table to move.
        if not self.game.pieces[errand.piece].secret:
            self.change(errands=(*self.game.errands, errand))

    def drop_errand(self, name: str) -> None:
        self.change(errands=tuple(errand for errand in self.game.errands if errand.piece != name))

    def reveal(self, name: str, why: Text) -> None:
        """A secret piece becomes known, and its miniature is asked for."""
        if self.game.pieces[name].secret:
            self.change_piece(name, secret=False)
            self.set_errand(Errand(piece=name, start=None, to=self.game.place(name), why=why))

    def ask_about_missing(self) -> None:
        """For the end of a phase: only the rules or a tap remove a piece."""
        for name in self.game.on_table():
            if not self.game.pieces[name].missing:
                continue
            text = say(
                "still-in-game", "The camera sees {piece}'s place empty. Is it still in the game?", name
            )
            if self.agree(text, "Yes, it stays there", "No, remove it", piece=name):
                self.change_piece(name, missing=False, seen=None)
            else:
                self.remove(name, "removed", say("taken-off", "{piece} was taken off the table.", name))

    def finish(self, winner: str | None, why: Message, *, by_word: bool = False) -> None:
        # Nobody needs guiding once the game is over.
        self.change(outcome=Outcome(winner=winner, why=why, by_word=by_word), errands=())
        self.log("end", why, tone="good")
