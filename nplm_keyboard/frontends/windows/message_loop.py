"""The loop of the thread that Windows calls the hooks on. It draws nothing, so it stays free."""

import ctypes
import sched
import time
import traceback
from collections.abc import Callable
from ctypes.wintypes import HANDLE, MSG

from nplm_keyboard.frontends.windows.win32 import kernel32, user32

_FOR_EVER, _ANY_MESSAGE, _EVEN_IF_SEEN, _REMOVE = 0xFFFFFFFF, 0x4FF, 0x4, 0x1


class MessageLoop:
    def __init__(self) -> None:
        self._calls = sched.scheduler(time.perf_counter, lambda seconds: None)
        self._wake = HANDLE(kernel32.CreateEventW(None, False, False, None))
        self._stopping = False

    def call_soon_threadsafe(self, callback: Callable[[], object]) -> None:
        self.call_later(0, callback)

    def call_later(self, delay: float, callback: Callable[[], object]) -> None:
        self._calls.enter(delay, 0, callback)
        kernel32.SetEvent(self._wake)

    def stop(self) -> None:
        self._stopping = True
        kernel32.SetEvent(self._wake)

    def run(self) -> None:
        message = MSG()
        while not self._stopping:
            # Windows calls the hooks from inside this.
            while user32.PeekMessageW(ctypes.byref(message), None, 0, 0, _REMOVE):
                pass
            try:
                delay = self._calls.run(blocking=False)
            except Exception:  # a bug in one call must not end the assistant
                traceback.print_exc()
                continue
            wait = _FOR_EVER if delay is None else int(delay * 1000) + 1
            user32.MsgWaitForMultipleObjectsEx(
                1, ctypes.byref(self._wake), wait, _ANY_MESSAGE, _EVEN_IF_SEEN
            )
