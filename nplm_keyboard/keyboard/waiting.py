"""A pick made before its list has come, and the keys that wait behind it."""

from collections import deque
from collections.abc import Callable

from nplm_keyboard.assistant.events import Delay, Loop
from nplm_keyboard.keyboard.keys import Key
from nplm_keyboard.keyboard.offers import Offers

# How long a pick may hold back the keys behind it. Only a stalled predictor gets near this.
_PATIENCE_SECONDS = 5


class Waiting:
    def __init__(self, loop: Loop, offers: Offers, press: Callable[[Key], bool]) -> None:
        self._offers, self._press = offers, press
        self._pick: Callable[[], None] | None = None
        self._keys: deque[Key] = deque()
        self._patience = Delay(loop, lambda: offers.finish(0))

    def __bool__(self) -> bool:
        return self._pick is not None

    def begin(self, pick: Callable[[], None]) -> None:
        self._pick = pick
        self._patience.start(_PATIENCE_SECONDS)

    def holds(self, key: Key) -> bool:
        """A key that cannot be sent later goes through, and the pick is dropped."""
        if self._pick and key.resend:
            self._keys.append(key)
            return True
        if not key.repeat:
            self._pick = None
        return False

    def resume(self) -> None:
        """Go on, if the list has come."""
        if self._pick and not self._offers.pending:
            pick, self._pick = self._pick, None
            pick()
            self._send_keys()

    def drop_pick(self) -> None:
        self._pick = None
        self._send_keys()

    def _send_keys(self) -> None:
        self._patience.stop()
        while self._keys and not self._pick:
            key = self._keys.popleft()
            if not self._press(key) and key.resend:
                key.resend()

    def settle(self) -> None:
        while self._pick:
            self._offers.finish(_PATIENCE_SECONDS)
            self.resume()

    def clear(self) -> None:
        self._pick = None
        self._keys.clear()
