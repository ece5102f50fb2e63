"""All-or-nothing writing, for every file that must survive a crash or a full disk."""

import errno
import os
import re
import secrets
import shutil
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from nplm_keyboard.system.translation import tr

OWNER_ONLY = 0o600

_OUR_SUFFIX = ".nplm.tmp"
_TEMPORARY = re.compile(r"\.(?P<target>.+)\.[0-9a-f]{8}(\.nplm)?\.tmp", re.DOTALL)
_NAME_CHARACTERS = 40
_UNSUPPORTED = (errno.ENOTSUP, errno.EINVAL, errno.ENOSYS)
# On Windows a virus scanner or a sync program holds a file for a moment, and no swap can be made.
# The codes: the temporary file was taken for a stray, access denied, file shared, file locked.
_PASSING_WINDOWS_ERRORS = (2, 5, 32, 33)
_SECONDS_BETWEEN_TRIES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)


def make_private_folder(path: Path) -> None:
    path.mkdir(0o700, parents=True, exist_ok=True)
    if path.stat().st_mode & 0o077:
        with suppress(OSError):  # FAT and some shares have no modes
            path.chmod(0o700)


def write_atomically(path: Path, data: bytes, mode: int | None = None) -> None:
    """Write beside the target, flush to disk, then swap.

    Links are kept, and so are permissions unless a `mode` is given.
    """
    target = Path(os.path.realpath(path))
    old = target.stat() if target.exists() else None
    if old and not stat.S_ISREG(old.st_mode):
        raise OSError(errno.EINVAL, tr("It is not an ordinary file"))
    # A swap needs only the folder's permission, so the file's own is checked here.
    if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, tr("The file is read-only"))
    remove_strays(target.parent, target.name)
    for pause in (*_SECONDS_BETWEEN_TRIES, None):
        try:
            _write_and_swap(target, data, old, mode)
            break
        except OSError as error:
            if pause is None or getattr(error, "winerror", None) not in _PASSING_WINDOWS_ERRORS:
                raise
            time.sleep(pause)
    _flush_folder(target.parent)


def remove_strays(folder: Path, beside: str | None = None) -> int:
    """Delete the temporary files of writes that were killed, and return how many there were.

    In a folder that other programs use, name the file being written: one that lacks our suffix
    is then deleted only if it is named for that file.
    """
    removed = 0
    with suppress(OSError):
        for name in os.listdir(folder):
            match = _TEMPORARY.fullmatch(name)
            if match and (
                beside is None
                or name.endswith(_OUR_SUFFIX)
                or match["target"] == beside[:_NAME_CHARACTERS]
            ):
                with suppress(OSError):
                    removed += _remove_unless_in_use(folder / name)
    return removed


def _remove_unless_in_use(path: Path) -> bool:
    status = path.lstat()
    # A new and empty one may belong to a write that has yet to take its lock.
    just_made = status.st_size == 0 and time.time() - status.st_mtime < 60
    if just_made or not stat.S_ISREG(status.st_mode):
        return False
    with path.open("rb") as file:
        _lock(file)
    path.unlink()
    return True


def _lock(file: BinaryIO) -> None:
    """Mark a file as in use until it is closed; OSError if it is so already."""
    if sys.platform != "win32":  # where an open file cannot be deleted anyway
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _write_and_swap(
    target: Path, data: bytes, old: os.stat_result | None, mode: int | None
) -> None:
    name = f".{target.name[:_NAME_CHARACTERS]}.{secrets.token_hex(4)}{_OUR_SUFFIX}"
    temporary = target.with_name(name)
    first_mode = mode or (OWNER_ONLY if old else 0o666)
    try:
        with open(temporary, "xb", opener=lambda at, flags: os.open(at, flags, first_mode)) as file:
            with suppress(OSError):  # some shares have no locks
                _lock(file)
            if old:
                _copy_owner(old, temporary)
            if old and mode is None:
                with suppress(OSError):  # FAT and some shares have no modes
                    shutil.copystat(target, temporary)
                    os.utime(temporary)
            file.write(data)
            _flush(file)
            if sys.platform == "win32":  # which cannot rename an open file
                file.close()
            temporary.replace(target)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise


def _copy_owner(old: os.stat_result, path: Path) -> None:
    if hasattr(os, "chown"):
        # Anyone may keep a group that they belong to; only root may keep another owner.
        with suppress(OSError):
            os.chown(path, -1, old.st_gid)
            os.chown(path, old.st_uid, -1)


def _flush(file: BinaryIO) -> None:
    file.flush()
    try:
        os.fsync(file.fileno())
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
