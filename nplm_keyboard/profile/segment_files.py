"""A segment of the index on disk: its arrays end to end, in a file that is mapped, not read."""

import json
import mmap
import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np

from nplm_keyboard.model.memory import Segment
from nplm_keyboard.system.atomic import OWNER_ONLY

PATTERN = "index-*.bin"
_ALIGNMENT = 8
_BLOCK = 1 << 20
_ZEROED = 10**9  # as its time of change, marks a file that only waits to be deleted


class SegmentFile(NamedTuple):
    """A row of the table `segments`."""

    file: str
    first: int  # it holds every sentence that teaches from this id
    last: int  # to this one
    words: int
    checksum: int
    written: int  # the file's time of change, in nanoseconds
    layout: str  # in JSON, each array's type, length and offset

    @classmethod
    def write(cls, folder: Path, segment: Segment, first: int, last: int, words: int) -> Self:
        path = folder / PATTERN.replace("*", secrets.token_hex(8))
        layout, checksum = {}, 0
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, OWNER_ONLY)) as file:
            for name, values in segment.arrays.items():
                layout[name] = values.dtype.str, len(values), file.tell()
                for data in (np.ascontiguousarray(values).data, bytes(-values.nbytes % _ALIGNMENT)):
                    checksum = crc32(data, checksum)
                    file.write(data)
            file.flush()
            os.fsync(file.fileno())
        written = path.stat().st_mtime_ns
        return cls(path.name, first, last, words, checksum, written, json.dumps(layout))

    def is_sound(self, folder: Path, *, thoroughly: bool = False) -> bool:
        """Unless asked `thoroughly`, a file that has not been written to since is trusted."""
        path, checksum = folder / self.file, 0
        try:
            if not thoroughly and path.stat().st_mtime_ns == self.written:
                return True
            with path.open("rb") as file:
                while block := file.read(_BLOCK):
                    checksum = crc32(block, checksum)
        except FileNotFoundError:
            return False
        return checksum == self.checksum

    def map(self, folder: Path) -> Segment | None:
        """None if the file is missing or damaged."""
        with suppress(OSError, ValueError, KeyError, TypeError, ZeroDivisionError):
            if self.is_sound(folder):
                with (folder / self.file).open("rb") as file:
                    data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                places = json.loads(self.layout).items()
                return Segment({name: np.frombuffer(data, *place) for name, place in places})
        return None


def list_segments(connection: Connection) -> list[SegmentFile]:
    return [
        SegmentFile(*row) for row in connection.execute("SELECT * FROM segments ORDER BY first")
    ]


def destroy(path: Path) -> None:
    """It is overwritten, since Windows cannot delete a file that another process has mapped."""
    with suppress(FileNotFoundError):
        status = path.stat()
        if status.st_mtime != _ZEROED:
            if not status.st_mode & stat.S_IWUSR:  # as a backup may give it back
                path.chmod(OWNER_ONLY)
            with path.open("r+b") as file:
                for start in range(0, status.st_size, _BLOCK):
                    file.write(bytes(min(_BLOCK, status.st_size - start)))
                file.flush()
                os.fsync(file.fileno())
        try:
            path.unlink()
        except PermissionError:
            with suppress(OSError):
                os.utime(path, (_ZEROED, _ZEROED))
