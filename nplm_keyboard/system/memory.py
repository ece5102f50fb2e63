"""Keeping a front end small, since it runs all day."""

import ctypes
import platform
import sys
import time
from importlib.util import find_spec

from nplm_keyboard.system.reading import drop_encoding_tables

_M_ARENA_MAX = -8
_WORTH_SECONDS = 0.02


def do_without_openssl() -> None:
    """Call it before `hashlib` is imported, which then uses Python's own hashes and saves 4 MB."""
    if find_spec("_sha1"):  # a few builds have none
        sys.modules.setdefault("_hashlib", None)  # type: ignore[arg-type]


class Housekeeper:
    """Make it before any threads."""

    def __init__(self) -> None:
        self._tidied_at = 0.0
        self._glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
        if self._glibc:  # each thread would have a heap of its own, whose end is never trimmed
            self._glibc.mallopt(_M_ARENA_MAX, 1)

    def tidy(self) -> None:
        """Call it now and then. It does nothing unless the process has worked since."""
        if time.process_time() - self._tidied_at > _WORTH_SECONDS:
            drop_encoding_tables()
            if self._glibc:
                self._glibc.malloc_trim(0)
            self._tidied_at = time.process_time()
