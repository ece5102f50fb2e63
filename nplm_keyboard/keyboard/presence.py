"""Letting the front ends for other programs know that our own editor has the focus.

It holds a file lock meanwhile, which works under every desktop and dies with the process.
"""

import os
from contextlib import suppress

from filelock import FileLock, Timeout

from nplm_keyboard.assistant.preferences import focus_lock_path
from nplm_keyboard.system.atomic import OWNER_ONLY, make_private_folder


class Presence:
    def __init__(self, name: str = "") -> None:
        """A lock of another `name` tells of something other than the focus."""
        self._path = focus_lock_path().with_stem(name) if name else focus_lock_path()
        self._lock = FileLock(self._path, mode=OWNER_ONLY, thread_local=False)

    def claim(self) -> None:
        # If another editor still has it, or it cannot be made, two lists show and no more.
        with suppress(OSError):
            make_private_folder(self._path.parent)
            if not self._lock.is_locked:
                self._lock.acquire(timeout=0.05, poll_interval=0.002)

    def release(self) -> None:
        self._lock.release(force=True)

    @property
    def is_claimed(self) -> bool:
        if not os.path.exists(self._path):
            return False
        try:
            with self._lock.acquire(blocking=False):
                return False
        except OSError as error:
            return isinstance(error, Timeout)
