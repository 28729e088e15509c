"""Who gets in: a device pairs by a link or a short code, and is then known by a cookie."""

import hmac
import secrets
import threading
from collections import deque
from dataclasses import dataclass, field

from tableumpire.web.view import Role

# Eight digits. At the overall limit, a whole day of guessing has under 1 chance in 1,000.
_CODE_DIGITS = 8
_WINDOW = 60.0
_GUESSES_EACH, _GUESSES_IN_ALL = 5, 20


def _code() -> str:
    return f"{secrets.randbelow(10**_CODE_DIGITS):0{_CODE_DIGITS}}"


@dataclass(frozen=True)
class Pass:
    """`token` goes in the link and the cookie; `code` is typed by hand."""

    token: str = field(default_factory=lambda: secrets.token_urlsafe(18))
    code: str = field(default_factory=_code)

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:4]} {self.code[4:]}"


class TooManyGuesses(Exception):
    pass


class Pairing:
    """Passes last until the program stops. The two are unrelated, so neither leads to the other."""

    def __init__(self) -> None:
        self.passes: dict[Role, Pass] = {"player": Pass(), "umpire": Pass()}
        self._wrong: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def role_of(self, token: str) -> Role | None:
        return next((role for role, each in self.passes.items() if _same(each.token, token)), None)

    def role_for_code(self, typed: str, device: str, now: float) -> Role | None:
        """A right code clears no count: a player could otherwise use his own to keep guessing."""
        with self._lock:
            while self._wrong and self._wrong[0][0] <= now - _WINDOW:
                self._wrong.popleft()
            own = sum(who == device for _, who in self._wrong)
            if own >= _GUESSES_EACH or len(self._wrong) >= _GUESSES_IN_ALL:
                raise TooManyGuesses
            digits = "".join(filter(str.isdigit, typed))
            role = next((role for role, each in self.passes.items() if _same(each.code, digits)), None)
            if role is None:
                self._wrong.append((now, device))
            return role


def _same(secret: str, given: str) -> bool:
    return hmac.compare_digest(secret.encode(), given.encode(errors="replace"))
