"""How the processes that share a profile take turns, and notice each other's writes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nplm_keyboard.system.atomic import OWNER_ONLY

Signature = tuple[int, ...] | None


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Raises TimeoutError if it may not wait, and another holds the lock."""
    from filelock import FileLock  # slow to import, and not needed for typing

    with FileLock(path, timeout=-1 if wait else 0, mode=OWNER_ONLY):
        yield


def signature_of(path: Path | None) -> Signature:
    """Cheap to take, and different after any write. None if it is too soon to be sure."""
    try:
        status = path.stat() if path else None
    except FileNotFoundError:
        status = None
    except OSError as error:
        return (error.errno or 0,)
    if status is None:
        return ()
    # A file's time is rounded, on FAT to two seconds, which could hide a second write.
    tick = 2.5 if status.st_mtime_ns % 10**7 == 0 else 0.025
    if abs(time.time() - status.st_mtime) < tick:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode
