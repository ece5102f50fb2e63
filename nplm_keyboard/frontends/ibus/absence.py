"""At each click, Chromium gives up the focus and takes it back. Its text is not settled by that."""

import time

from nplm_keyboard.frontends.ibus.programs import Program

_BLINK_SECONDS = 0.3
_BURST_SECONDS = 0.04  # less than between the two halves of a double click


class Absence:
    """What the next sitting takes over, if the focus only blinked. It holds no text."""

    def __init__(self, program: Program, unsettled: list[str]) -> None:
        self._program, self.unsettled = program, unsettled
        self.selecting = False
        self._since = time.monotonic()

    def begin_again(self) -> bool:
        """Returns whether the field may be the same. Blinks in a burst are the sign of another."""
        last, self._since = self._since, time.monotonic()
        return self.selecting or self._since - last > _BURST_SECONDS

    def clicked(self, selecting: bool) -> None:
        self.selecting = selecting

    def was_a_blink(self, focused: Program) -> bool:
        return focused == self._program and time.monotonic() - self._since < _BLINK_SECONDS
