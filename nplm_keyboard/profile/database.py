"""The profile's SQLite file: its schema, its transactions, and what happens when it is damaged."""

import os
import secrets
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from nplm_keyboard.system.atomic import OWNER_ONLY, make_private_folder
from nplm_keyboard.system.errors import ProfileError, reason
from nplm_keyboard.system.translation import tr

SCHEMA_VERSION = 1
SCHEMA = """
CREATE TABLE revisions (part TEXT PRIMARY KEY, token TEXT NOT NULL);
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, added TEXT NOT NULL);
CREATE INDEX sources_by_name ON sources (name);
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    checksum INTEGER NOT NULL, words INTEGER NOT NULL, text TEXT NOT NULL);
CREATE INDEX sentences_by_source ON sentences (source, words);
CREATE INDEX sentences_by_checksum ON sentences (checksum);
CREATE TABLE words (key TEXT PRIMARY KEY, added_spelling TEXT, hidden INTEGER NOT NULL DEFAULT 0);
CREATE TABLE forgotten (salt BLOB NOT NULL, hash BLOB NOT NULL, PRIMARY KEY (salt, hash));
CREATE TABLE abbreviations (key TEXT PRIMARY KEY, expansion TEXT NOT NULL);
CREATE TABLE checkpoints (
    id INTEGER PRIMARY KEY AUTOINCREMENT, created TEXT NOT NULL, base TEXT NOT NULL,
    active INTEGER NOT NULL, last_sentence INTEGER NOT NULL,
    perplexity_before REAL NOT NULL, perplexity_after REAL NOT NULL);
CREATE TABLE checkpoint_data (
    id INTEGER PRIMARY KEY REFERENCES checkpoints ON DELETE CASCADE,
    new_words TEXT NOT NULL, trained_words TEXT NOT NULL, network BLOB NOT NULL)
"""
_PRAGMAS = (
    "secure_delete = ON",
    "foreign_keys = ON",
    "temp_store = MEMORY",  # no copy of the text in the system's temporary folder
    "cache_spill = OFF",  # a long import locks readers out only while it commits
)
_BUSY_SECONDS = 30
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

T = TypeVar("T")


class Part(StrEnum):
    TEXT = "text"
    WORDS = "words"
    CHECKPOINTS = "checkpoints"
    REMOVALS = "removals"  # text has gone that no checkpoint begun earlier may keep


def touch(connection: sqlite3.Connection, *parts: Part) -> None:
    """Tell every process that has loaded these parts of the profile to load them again."""
    rows = [(part, secrets.token_hex(8)) for part in parts]
    connection.executemany("REPLACE INTO revisions VALUES (?, ?)", rows)


def revisions(connection: sqlite3.Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT part, token FROM revisions").fetchall())


def create_schema(connection: sqlite3.Connection) -> None:
    for statement in SCHEMA.split(";"):
        connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _is_damage(error: sqlite3.Error) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in _DAMAGE_CODES or str(error).startswith(("no such ", "Could not decode"))


class Database:
    """Each transaction has its own connection, so any thread or process may use the file.

    It keeps SQLite's rollback journal: a write-ahead log would hold on to deleted text.
    """

    def __init__(self, folder: Path | None, tell: Callable[[str], None]) -> None:
        """With no folder the profile is always empty."""
        self.folder = folder
        self._path = folder / "profile.sqlite3" if folder else None
        self._tell = tell

    def signature(self) -> tuple[int, ...] | None:
        """Cheap to take, and different after any write. None if it is too soon to be sure."""
        try:
            status = self._path.stat() if self._path else None
        except OSError:
            status = None
        if status is None:
            return ()
        # Some file systems round times to two seconds, which could hide a second write.
        if abs(time.time() - status.st_mtime) < 2.5:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def require_folder(self) -> Path:
        if self.folder is None:
            raise ProfileError("This assistant was opened without a profile, so it cannot learn.")
        return self.folder

    def set_aside_files(self) -> list[Path]:
        return sorted(self.folder.glob("profile.damaged-*")) if self.folder else []

    def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Reading never creates the profile."""
        return self._run(work, writing=False)

    def write(self, work: Callable[[sqlite3.Connection], T], *, compact: bool = False) -> T:
        """`compact` rebuilds the file afterwards, leaving no trace of what was deleted."""
        return self._run(work, writing=True, compact=compact)

    def _run(
        self, work: Callable[[sqlite3.Connection], T], writing: bool, compact: bool = False
    ) -> T:
        if writing:
            self.require_folder()
        try:
            opened = self._inode()
            try:
                return self._transact(work, writing, compact)
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
                # Another process may have set it aside already, and begun a good one.
                if self._inode() == opened:
                    self._set_aside()
                return self._transact(work, writing, compact)
        except (sqlite3.OperationalError, OSError) as error:
            raise ProfileError(
                tr("Cannot use the profile in {0}: {1}.", self.folder, reason(error))
            ) from error

    def _inode(self) -> int | None:
        return self._path.stat().st_ino if self._path and self._path.exists() else None

    def _transact(self, work: Callable[[sqlite3.Connection], T], writing: bool, compact: bool) -> T:
        path = self._path
        if path and writing and not path.exists():
            make_private_folder(path.parent)
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, OWNER_ONLY))
        stored = path is not None and path.exists() and (writing or path.stat().st_size > 0)
        target = path if path and stored else ":memory:"
        with closing(sqlite3.connect(target, _BUSY_SECONDS, isolation_level=None)) as connection:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > SCHEMA_VERSION:
                raise ProfileError(
                    tr(
                        "The profile in {0} comes from a newer version and was left untouched; "
                        "upgrade NPLM Keyboard to use it.",
                        self.folder,
                    )
                )
            if version == 0:
                if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                    raise sqlite3.DatabaseError("no such schema version")
                create_schema(connection)
            result = work(connection)
            connection.execute("COMMIT" if writing else "ROLLBACK")
            if compact:
                connection.execute("VACUUM")
            return result

    def _set_aside(self) -> None:
        if not self._path:
            return
        stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
        aside = self._path.with_name(f"profile.damaged-{stamp}.sqlite3")
        self._path.rename(aside)
        if (journal := Path(f"{self._path}-journal")).exists():
            journal.rename(f"{aside}-journal")
        self._tell(
            tr("The profile was damaged, so it was set aside as {0} and a new one begun.", aside)
        )
