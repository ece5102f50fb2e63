"""All-or-nothing writing, for every file that must survive a crash or a full disk."""

import contextlib
import errno
import os
import secrets
import shutil
import stat
from pathlib import Path

from nplm_keyboard.system.translation import tr

OWNER_ONLY = 0o600


def make_private_folder(path: Path) -> None:
    path.mkdir(0o700, parents=True, exist_ok=True)
    if path.stat().st_mode & 0o077:
        with contextlib.suppress(PermissionError):  # FAT and some shares have no modes
            path.chmod(0o700)


def write_atomically(path: Path, data: bytes, new_file_mode: int = 0o666) -> None:
    """Write beside the target, flush to disk, then swap. Links and permissions are kept."""
    target = Path(os.path.realpath(path))
    old = target.stat() if target.exists() else None
    if old and not stat.S_ISREG(old.st_mode):
        raise OSError(errno.EINVAL, tr("It is not an ordinary file"))
    # A swap needs only the folder's permission, so the file's own is checked here.
    if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, tr("The file is read-only"))
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    mode = OWNER_ONLY if old else new_file_mode
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old:
                _copy_owner(old, temporary)
                with contextlib.suppress(PermissionError):  # FAT and some shares have no modes
                    shutil.copystat(target, temporary)
                    os.utime(temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except BaseException:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise
    _flush_folder(target.parent)


def _copy_owner(old: os.stat_result, path: Path) -> None:
    if hasattr(os, "chown"):
        # Anyone may keep a group that they belong to; only root may keep another owner.
        with contextlib.suppress(OSError):
            os.chown(path, -1, old.st_gid)
            os.chown(path, old.st_uid, -1)


def _flush_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
