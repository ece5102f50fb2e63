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
from nplm_keyboard.system.atomic import OWNER_ONLY, make_private_folder, write_atomically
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

    def _claim(self) -> None:
        make_private_folder(self._root)
        if not self._lock.is_locked:
            self._lock.acquire()
        make_private_folder(self._folder)

    def keep(self, name: str, document: Document) -> None:
        path = os.fsencode(document.path) if document.path else None
        header = msgspec.json.encode(_Header(_VERSION, document.encoding, path, document.stamp))
        data = header + b"\n" + document.text.encode(errors="surrogatepass")
        try:
            self._claim()
            write_atomically(self._folder / (name + _SUFFIX), data, OWNER_ONLY)
        except OSError as error:
            raise DocumentError(
                tr("Cannot keep a recovery copy in {0}: {1}.", self._root, reason(error))
            ) from error

    def drop(self, name: str) -> None:
        with suppress(OSError):
            (self._folder / (name + _SUFFIX)).unlink()

    def adopt(self, tell: Callable[[str], None]) -> dict[str, Document]:
        """Take over what dead editors left, by name. Each copy stays on disk until dropped."""
        adopted: dict[str, Document] = {}
        try:
            folders = sorted(path for path in self._root.glob("*") if path.is_dir())
            for folder in folders:
                with suppress(Timeout), _lock_of(folder):
                    adopted |= self._adopt_folder(folder, tell)
                if not folder.exists():
                    folder.with_suffix(".lock").unlink(missing_ok=True)
        except OSError as error:
            tell(tr("Cannot look for unsaved work in {0}: {1}.", self._root, reason(error)))
        return adopted

    def _adopt_folder(self, folder: Path, tell: Callable[[str], None]) -> dict[str, Document]:
        adopted = {}
        for path in sorted(folder.glob(f"*{_SUFFIX}")):
            if document := _read(path):
                self._claim()
                path.replace(self._folder / path.name)
                adopted[path.stem] = document
            else:
                kept = path.replace(self._root / f"{path.stem}.unreadable.txt")
                tell(tr("A recovery copy could not be read, and was kept as {0}.", kept))
        shutil.rmtree(folder, ignore_errors=True)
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
