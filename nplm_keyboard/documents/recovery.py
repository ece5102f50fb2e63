"""Copies of unsaved documents, which outlive a crash.

Each running editor has a folder and holds a lock on it. The system drops that lock however the
editor dies, which is how the next one tells leftovers from a neighbour's live copies.
"""

import os
import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from nplm_keyboard.documents.document import Document, Encoding, Stamp
from nplm_keyboard.system.atomic import (
    OWNER_ONLY,
    make_private_folder,
    remove_strays,
    write_atomically,
)
from nplm_keyboard.system.errors import DocumentError, reason
from nplm_keyboard.system.reading import ENCODINGS
from nplm_keyboard.system.translation import tr

_VERSION = 1
_SUFFIX = ".unsaved"


class _Header(msgspec.Struct):
    version: int
    encoding: Encoding
    path: bytes | None  # as the file system has it, which need not be Unicode
    stamp: Stamp | None


def _lock_of(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"), timeout=0, mode=OWNER_ONLY, thread_local=False)


class Recovery:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder = root / secrets.token_hex(8)
        self._lock = _lock_of(self._folder)
        self._is_written: dict[str, bool] = {}  # by name: whether its latest text was

    def _claim(self) -> None:
        make_private_folder(self._root)
        if not os.path.exists(self._lock.lock_file):  # the data folder may have been replaced
            self._lock.release()
        if not self._lock.is_locked:
            self._lock.acquire()
        make_private_folder(self._folder)

    def _path_of(self, name: str) -> Path:
        return self._folder / (name + _SUFFIX)

    def keep(self, name: str, document: Document) -> None:
        path = os.fsencode(document.path) if document.path else None
        header = msgspec.json.encode(_Header(_VERSION, document.encoding, path, document.stamp))
        data = header + b"\n" + document.text.encode(errors="surrogatepass")
        try:
            self._claim()
            write_atomically(self._path_of(name), data, OWNER_ONLY)
            self._is_written[name] = True
        except OSError as error:
            self._is_written[name] = False
            raise DocumentError(
                tr("Cannot keep a recovery copy in {0}: {1}.", self._root, reason(error))
            ) from error

    def lacking(self) -> set[str]:
        """The names whose copy could not be written, or has gone. Any thread may ask."""
        return {
            name
            for name, is_written in self._is_written.copy().items()
            if not (is_written and os.path.exists(self._path_of(name)))
        }

    def drop(self, name: str) -> None:
        self._is_written.pop(name, None)
        with suppress(OSError):
            self._path_of(name).unlink()

    def adopt(self, tell: Callable[[str], None]) -> dict[str, Document]:
        """Take over what dead editors left, by name. Each copy stays on disk until dropped."""
        adopted: dict[str, Document] = {}
        try:
            for folder in sorted(path for path in self._root.glob("*") if path.is_dir()):
                with suppress(Timeout):
                    adopted |= self._adopt_folder(folder, tell)
        except OSError as error:
            tell(tr("Cannot look for unsaved work in {0}: {1}.", self._root, reason(error)))
        self._is_written |= dict.fromkeys(adopted, True)
        return adopted

    def _adopt_folder(self, folder: Path, tell: Callable[[str], None]) -> dict[str, Document]:
        lock = _lock_of(folder)
        with lock:
            # It becomes ours, as a full disk has no room for another; but not if it has just gone.
            if not self._lock.is_locked and os.access(folder, os.W_OK):
                lock.acquire()  # once more, so that it outlasts this block
                self._folder, self._lock = folder, lock
                remove_strays(folder)
                return self._adopt_copies(folder, tell)
            adopted = self._adopt_copies(folder, tell)
            shutil.rmtree(folder, ignore_errors=True)
        folder.with_suffix(".lock").unlink(missing_ok=True)
        return adopted

    def _adopt_copies(self, folder: Path, tell: Callable[[str], None]) -> dict[str, Document]:
        adopted = {}
        for path in sorted(folder.glob(f"*{_SUFFIX}")):
            if document := _read(path):
                self._claim()
                name = path.stem
                # A backup may have brought back an earlier copy of the same document.
                if folder != self._folder and self._path_of(name).exists():
                    name += f"-{secrets.token_hex(4)}"
                path.replace(self._path_of(name))
                adopted[name] = document
            else:
                kept = path.replace(self._root / f"{path.stem}.unreadable.txt")
                tell(tr("A recovery copy could not be read, and was kept as {0}.", kept))
        return adopted

    def close(self) -> None:
        """Copies that were not dropped stay for the next start."""
        with suppress(OSError):
            self._folder.rmdir()
        self._lock.release()
        with suppress(OSError):
            self._folder.with_suffix(".lock").unlink()


def _read(path: Path) -> Document | None:
    first, _, text = path.read_bytes().partition(b"\n")
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        header = msgspec.json.decode(first, type=_Header)
        if header.version == _VERSION and header.encoding.codec in ENCODINGS:
            file = Path(os.fsdecode(header.path)) if header.path else None
            return Document(
                text.decode(errors="surrogatepass"), header.encoding, file, header.stamp
            )
    return None
