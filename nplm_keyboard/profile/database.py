"""The profile's SQLite file: its transactions, and what happens when it is old or damaged."""

import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import TypeVar

from nplm_keyboard.profile.locking import locked, signature_of
from nplm_keyboard.profile.migration import migrate
from nplm_keyboard.profile.salvage import in_memory, is_cut_short, is_sound, salvage
from nplm_keyboard.profile.schema import NEWER_VERSIONS, SCHEMA_VERSION, note, schema_version
from nplm_keyboard.profile.screening import screen_stored_text
from nplm_keyboard.system.atomic import OWNER_ONLY, make_private_folder, write_atomically
from nplm_keyboard.system.errors import ProfileError, reason
from nplm_keyboard.system.translation import tr

_PRAGMAS = (
    "secure_delete = ON",
    "foreign_keys = ON",
    "temp_store = MEMORY",  # no copy of the text in the system's temporary folder
    "cache_spill = OFF",  # a long import locks readers out only while it commits
)
BUSY_SECONDS = 30.0
_COPY_PAUSE = 3.0  # seconds for which a slow drive may stall
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_DAMAGE_MESSAGES = ("no such ", "Could not decode", "unsupported file format")

T = TypeVar("T")
Work = Callable[[Connection], T]


class BusyError(ProfileError):
    """Another process kept the store locked for too long."""


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_damage(error: Exception) -> bool:
    return _code(error) in _DAMAGE_CODES or str(error).startswith(_DAMAGE_MESSAGES)


def _has_garbled_rows(path: Path, error: Exception) -> bool:
    """SQLite may hand those out without complaint, and the failure then looks like a bug."""
    if _code(error) not in (
        0,
        sqlite3.SQLITE_ERROR,
        sqlite3.SQLITE_CONSTRAINT,
        sqlite3.SQLITE_TOOBIG,
    ):
        return False
    with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
        return not is_sound(connection)


class Database:
    """Each transaction has its own connection, so any thread or process may use the file.

    It keeps SQLite's rollback journal: a write-ahead log would hold on to deleted text.
    """

    def __init__(self, folder: Path | None, tell: Callable[[str], None]) -> None:
        """With no folder the profile is always empty."""
        self.folder, self.tell = folder, tell
        self.path = folder / "profile.sqlite3" if folder else None

    def require_folder(self) -> Path:
        if self.folder is None:
            raise ProfileError("This assistant was opened without a profile, so it cannot learn.")
        return self.folder

    def set_aside_files(self) -> list[Path]:
        return sorted(self.folder.glob("profile.damaged-*")) if self.folder else []

    def read(self, work: Work[T], *, patience: float = BUSY_SECONDS) -> T:
        """Reading never creates the profile."""
        with self.blaming():
            if self.path and signature_of(self.path) != ():
                return self._run(self.path, work, "BEGIN", patience)
        with closing(in_memory()) as empty:
            return work(empty)

    def write(self, work: Work[T]) -> T:
        self.require_folder()
        assert self.path
        with self.blaming():
            if not self.path.exists():
                make_private_folder(self.path.parent)
                self._replace(self.path, None)
            return self._run(self.path, work, "BEGIN IMMEDIATE", BUSY_SECONDS)

    def compact(self) -> None:
        """Rebuild the file, which leaves no trace of what was deleted."""
        self.write(lambda connection: connection.executescript("VACUUM"))

    @contextmanager
    def blaming(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            if not (isinstance(error, sqlite3.OperationalError | OSError) or _is_damage(error)):
                raise
            kind = BusyError if _code(error) == sqlite3.SQLITE_BUSY else ProfileError
            raise kind(
                tr("Cannot use the profile in {0}: {1}.", self.folder, reason(error))
            ) from error

    def _run(self, path: Path, work: Work[T], begin: str, patience: float) -> T:
        opened = path.stat().st_ino
        for _ in range(2):  # a copy may have ended just after the first
            try:
                return self._transact(path, work, begin, patience)
            except (sqlite3.DatabaseError, TypeError, AttributeError, ValueError) as error:
                if not (_is_damage(error) or _has_garbled_rows(path, error)):
                    raise
            self._wait_for_copy(path, patience)
        self._replace(path, opened)
        return self._transact(path, work, begin, patience)

    def _wait_for_copy(self, path: Path, patience: float) -> None:
        """A backup that is being put back looks damaged, and to replace it would lose the rest."""
        deadline = time.monotonic() + patience
        while is_cut_short(path) and abs(time.time() - path.stat().st_mtime) < _COPY_PAUSE:
            if time.monotonic() >= deadline:
                why = tr("it is still being copied")
                raise BusyError(tr("Cannot use the profile in {0}: {1}.", self.folder, why))
            time.sleep(_COPY_PAUSE / 40)

    def _transact(self, path: Path, work: Work[T], begin: str, patience: float) -> T:
        with closing(sqlite3.connect(path, timeout=patience, isolation_level=None)) as connection:
            for pragma in _PRAGMAS if begin != "BEGIN" else ():
                connection.execute(f"PRAGMA {pragma}")
            connection.execute(begin)
            version = schema_version(connection)
            if version == SCHEMA_VERSION:
                result = work(connection)
                connection.commit()
                return result
            if version in NEWER_VERSIONS:
                raise ProfileError(
                    tr(
                        "The profile in {0} comes from a newer version and was left untouched; "
                        "upgrade NPLM Keyboard to use it.",
                        self.folder,
                    )
                )
            if version != 1:
                raise sqlite3.DatabaseError("no such schema version")
            if begin != "BEGIN":
                migrate(connection)
                connection.executescript("VACUUM")  # which commits first
        if begin == "BEGIN":
            self._transact(path, lambda _: None, "BEGIN IMMEDIATE", patience)
        return self._transact(path, work, begin, patience)

    def _replace(self, path: Path, damaged: int | None) -> None:
        """Begin a store, with what can be salvaged from the one that has the inode `damaged`."""
        with locked(path.with_suffix(".lock")):
            # Another process may have done so already.
            if (path.stat().st_ino if path.exists() else None) != damaged:
                return
            data = b"" if damaged is None else path.read_bytes()
            stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
            aside = path.with_name(f"profile.damaged-{stamp}.sqlite3")
            saved = salvage(data)
            with closing(saved.store if saved else in_memory()) as store:
                screen_stored_text(store)
                if data:
                    write_atomically(aside, data, OWNER_ONLY)
                    note(store, aside.name, "salvaged")
                Path(f"{path}-journal").unlink(missing_ok=True)
                write_atomically(path, store.serialize(), OWNER_ONLY)
        if saved:
            self.tell(
                tr(
                    "The profile was damaged. What could be read was kept, and the damaged file "
                    "was set aside as {0}.",
                    aside,
                )
            )
        elif data:
            self.tell(
                tr(
                    "The profile was damaged, so it was set aside as {0} and a new one begun.",
                    aside,
                )
            )
        elif damaged is not None:
            self.tell(tr("The profile's file {0} was empty, so a new one was begun.", path))
