"""Nobody touches the laptop during a game, so it would fall asleep."""

from contextlib import ExitStack

from wakepy import keep


class StayingAwake:
    """For one thread, as Windows ties the request to it. The screen may still go dark."""

    def __init__(self) -> None:
        self._held: ExitStack | None = None

    def set(self, wanted: bool) -> None:
        if wanted and self._held is None:
            self._held = ExitStack()
            self._held.enter_context(keep.running(on_fail="pass"))
        elif self._held and not wanted:
            self._held.close()
            self._held = None
