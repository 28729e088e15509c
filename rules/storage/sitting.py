"""A game in progress with its journal: the one writer. Callers take turns."""

import shutil
from collections.abc import Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import replace_patiently
from tableumpire.rules.engine.commands import (
    Act,
    Amend,
    Answer,
    Begin,
    Command,
    DiceSeen,
    Redo,
    Refusal,
    Seen,
    Undo,
)
from tableumpire.rules.engine.dice import judge_and_roll
from tableumpire.rules.engine.judge import scene_of
from tableumpire.rules.engine.last_word import ASIDES, resuming
from tableumpire.rules.engine.moves import NUDGE
from tableumpire.rules.engine.ruleset import rules_of
from tableumpire.rules.engine.state import Event, Game, new_game
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.storage import format_1
from tableumpire.rules.storage.changes import changes_between
from tableumpire.rules.storage.history import HINDSIGHT, History, gone_back
from tableumpire.rules.storage.journal import Entry, Journal, Kind, NotSaved, Summary


class Sitting:
    """`revision` rises with every entry, undo too. `moment` names the choices that a screen is showing."""

    def __init__(self, journal: Journal, random: Random) -> None:
        self.journal, self.history = journal, History()
        self.revision = self.moment = 0
        self.warning: str | None = None
        self.game: Game
        self._random = random
        self._keys: dict[str, int] = {}

    @classmethod
    def begin(cls, scenario: Scenario, path: Path, random: Random) -> "Sitting":
        (game, events), commands = judge_and_roll(new_game(scenario), Begin(), random)
        sitting = cls(Journal(path, create=True), random)
        try:
            sitting._write("step", None, game, events, commands)
        except BadInput:
            sitting.journal.close()
            path.unlink(missing_ok=True)
            raise
        return sitting

    @classmethod
    def restore(cls, path: Path, random: Random) -> "Sitting":
        """A file that is damaged, or in an older format, is kept beside a new one with all that it held."""
        sitting = cls(Journal(path), random)
        try:
            entries = list(sitting.journal.entries())
            whole, old = sitting.journal.is_whole(len(entries)), format_1.is_format_1(entries)
            if old:
                entries = list(format_1.upgraded(entries))
            for entry in entries:
                sitting._add(entry)
            sitting.game = sitting.history.done[-1].game
            if not whole:
                kept = sitting._rebuild(entries, "damaged", "is damaged, and a mended copy")
                sitting.warning = (
                    f"This game's file was damaged. It is restored as far as turn {sitting.game.turn} "
                    f"({len(entries)} entries); check the last moves. "
                    f"The damaged file is kept as {kept.name}."
                )
            elif old:
                sitting._rebuild(entries, "original", "is from an earlier version, and an up-to-date copy")
        except BaseException:
            sitting.journal.close()
            raise
        return sitting

    def _rebuild(self, entries: list[Entry], suffix: str, wanted: str) -> Path:
        """Gives where the file is kept as it was."""
        path, photos = self.journal.path, self.journal.photos()
        kept = next(p for n in count(1) if not (p := path.with_suffix(f".{suffix}-{n}")).exists())
        draft = path.with_suffix(".recovering")
        draft.unlink(missing_ok=True)
        try:
            with closing(Journal(draft, create=True)) as fresh:
                fresh.append(entries, self.summary)
                for label, jpeg in photos.items():
                    fresh.keep_photo(label, jpeg)
            self.journal.close()
            shutil.copyfile(path, kept)
            replace_patiently(draft, path)
        except (OSError, NotSaved):
            draft.unlink(missing_ok=True)
            kept.unlink(missing_ok=True)
            raise NotSaved(
                f"{path}: {wanted} cannot be written beside it. The file has been left "
                "as it is. Free some space, or copy it to another disk."
            ) from None
        self.journal = Journal(path)
        return kept

    def tell(self, command: Command | Undo | Redo, key: str | None = None, moment: int | None = None) -> int:
        """Applies a command once, and gives its revision. When this returns, it is on the disk."""
        if key in self._keys:
            return self._keys[key]
        if moment not in (None, self.moment) and isinstance(command, Act | Answer | Undo | Redo):
            raise Refusal("stale", "The game moved on before that tap arrived. Look again.")
        if isinstance(command, Undo | Redo):
            self._step_along(command, key)
            return self.revision
        if isinstance(command, Amend) and (before := self._before_amendment(command.scenario)):
            self._write("undo", self.game, gone_back(self.game, before), [], [command], key)
            return self.revision
        asked = format_1.asked_again(self.game) if isinstance(command, Answer) else self.game
        (game, events), commands = judge_and_roll(asked, command, self._random)
        if key or events or game != self.game:
            kind: Kind = "step" if _can_be_undone(command, self.game, game) else "aside"
            self._write(kind, self.game, game, events, commands, key)
        return self.revision

    @property
    def summary(self) -> Summary:
        return _summary(self.game, played=bool(self._keys), moved=len(self.history.done) > 1)

    def check_the_table(self) -> None:
        """For a game that is opened again: counts no moves until the players tap Continue."""
        if not self.game.outcome:
            self._write("aside", self.game, resuming(self.game), [], [])
            self.moment = self.revision

    def _before_amendment(self, scenario: Scenario) -> Game | None:
        """The game before its last step, if that was a change of set-up which this scenario takes back."""
        steps = self.history.done[-2:]
        if len(steps) < 2 or all(event.kind != "amend" for event in steps[1].events):
            return None
        return before if (before := steps[0].game).scenario == scenario else None

    def _step_along(self, command: Undo | Redo, key: str | None) -> None:
        steps = self.history.done[-2:-1] if isinstance(command, Undo) else self.history.undone[-1:]
        if self.game.pause:
            raise Refusal("paused", "The game is paused. Continue it first.")
        if not steps:
            raise Refusal(f"nothing-to-{command.type}", f"There is nothing to {command.type}.")
        then, notes = steps[0].game, []
        undone = self.history.done[-1].events
        if isinstance(command, Undo) and (text := rules_of(then).hindsight(then, self.game, undone)):
            notes.append(Event(kind=HINDSIGHT, text=text, turn=then.turn, tone="warning"))
        self._write(command.type, self.game, gone_back(self.game, then), notes, [command], key)

    def _write(
        self,
        kind: Kind,
        before: Game | None,
        after: Game,
        events: Sequence[Event],
        commands: Sequence[Command | Undo | Redo],
        key: str | None = None,
    ) -> None:
        # A state that cannot be shown must not be stored: the game would never open again.
        scene_of(after)
        entry = Entry(
            revision=self.revision + 1,
            kind=kind,
            key=key,
            commands=[each.model_dump(mode="json", exclude={"scenario"}) for each in commands],
            events=tuple(events),
            changes=changes_between(before, after),
        )
        moved = before is not None and (kind == "step" or len(self.history.done) > 1)
        self.journal.append([entry], _summary(after, played=bool(key or self._keys), moved=moved))
        self._add(entry)
        self.game = after

    def _add(self, entry: Entry) -> None:
        self.history.add(entry)
        self.revision = entry.revision
        if entry.key:
            self._keys[entry.key] = entry.revision
        if entry.key or entry.kind != "aside":
            self.moment = entry.revision


def _summary(game: Game, played: bool, moved: bool) -> Summary:
    scenario = game.scenario
    return Summary(
        name=scenario.name,
        ruleset=scenario.ruleset,
        turn=game.turn,
        outcome=str(game.outcome.why) if game.outcome else None,
        played=played,
        moved=moved,
    )


def _can_be_undone(command: Command, before: Game, after: Game) -> bool:
    """Undo skips what only keeps up with the table, so that it always takes back something that matters."""
    if isinstance(command, Act):
        return command.action not in ASIDES
    if not isinstance(command, Seen | DiceSeen) or before.question != after.question:
        return True
    if isinstance(command, DiceSeen):
        return False
    was, now = before.pieces[command.piece].place, after.pieces[command.piece].place
    return bool(was and now and was.gap(now) >= NUDGE)
