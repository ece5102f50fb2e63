"""Giving the system back what a front end needed only for a moment."""

import ctypes
import platform
import time

from nplm_keyboard.system.reading import drop_encoding_tables

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8
_WORTH_SECONDS = 0.02


class Housekeeper:
    """Make it before any threads."""

    def __init__(self) -> None:
        self._tidied_at = 0.0
        if _GLIBC:  # each thread would have a heap of its own, whose end is never trimmed
            _GLIBC.mallopt(_M_ARENA_MAX, 1)

    def tidy(self) -> None:
        """Call it now and then. It does nothing unless the process has worked since."""
        if time.process_time() - self._tidied_at > _WORTH_SECONDS:
            drop_encoding_tables()
            if _GLIBC:
                _GLIBC.malloc_trim(0)
            self._tidied_at = time.process_time()
