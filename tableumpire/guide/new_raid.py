"""A new raid for the page: rolled in the background, and then started."""

import logging
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.wording import Text
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.rolling import Difficulty, Progress, Roller
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.web.setup.guide import Json

_log = logging.getLogger(__name__)


@dataclass
class _Roll:
    number: int
    source: str  # the id of the draft or game that it is rolled from
    difficulty: Difficulty
    progress: Progress | None  # None once it is over
    started: bool = False
    trouble: Text | None = None


class _Stopped(Exception):
    pass


def roller_for(scenario: Scenario) -> Roller | None:
    return ruleset_named(scenario.ruleset).roller() if len(scenario.sides) > 1 else None


class NewRaid:
    """One roll at a time, which every screen sees."""

    def __init__(self, is_closing: Callable[[], bool]) -> None:
        self._is_closing, self._lock = is_closing, threading.Lock()
        self._roll: _Roll | None = None

    def state(self, source: str, scenario: Scenario) -> Json:
        with self._lock:
            roll = self._roll
            rolling = roll and roll.progress and {"difficulty": roll.difficulty, **roll.progress._asdict()}
            return {
                "offered": roller_for(scenario) is not None,
                "rolling": rolling,
                "number": roll.number if roll else 0,
                "started": bool(roll and roll.started),
                "trouble": roll.trouble if roll and roll.source == source else None,
            }

    def roll(
        self, source: str, scenario: Scenario, difficulty: Difficulty, start: Callable[[Scenario], None]
    ) -> None:
        """Returns at once. A second tap, or one on another screen, joins the roll that is under way."""
        if (roller := roller_for(scenario)) is None:
            raise BadInput("A new raid needs the stealth rules, and figures for both sides.")
        with self._lock:
            if self._roll and self._roll.progress:
                return
            number = self._roll.number + 1 if self._roll else 1
            roll = self._roll = _Roll(number, source, difficulty, Progress(0, 0))
        threading.Thread(target=self._work, args=(roll, roller, scenario, start), daemon=True).start()

    def stop(self) -> None:
        with self._lock:
            if self._roll:
                self._roll.progress = None

    def _work(
        self, roll: _Roll, roller: Roller, scenario: Scenario, start: Callable[[Scenario], None]
    ) -> None:
        def tell(progress: Progress) -> None:
            with self._lock:
                if roll.progress is None or self._is_closing():
                    raise _Stopped
                roll.progress = progress

        try:
            raid = roller(scenario, roll.difficulty, secrets.randbelow(1_000_000), tell)
            with self._lock:
                if roll.progress:
                    start(raid)
                    roll.started = True
        except _Stopped:
            pass
        except BadInput as error:
            roll.trouble = error.text
        except Exception:
            _log.exception("Rolling a raid failed")
            roll.trouble = "The raid could not be rolled. Try again."
        finally:
            with self._lock:
                roll.progress = None
