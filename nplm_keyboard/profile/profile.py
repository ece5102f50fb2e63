"""The whole profile, and what is done to all of it at once."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from nplm_keyboard.profile.checkpoints import (
    Checkpoints,
    TunedNetwork,
    insert_checkpoint,
    list_checkpoints,
)
from nplm_keyboard.profile.database import SCHEMA_VERSION, Database, Part, touch
from nplm_keyboard.profile.forgotten import Forgotten
from nplm_keyboard.profile.settings import LOCAL_SETTINGS, Settings
from nplm_keyboard.profile.settings_file import SettingsFile
from nplm_keyboard.profile.texts import GIVEN, TYPED, Texts, merge
from nplm_keyboard.profile.words import Words, has_seen, scrub_forgotten
from nplm_keyboard.system.atomic import OWNER_ONLY, write_atomically
from nplm_keyboard.system.errors import ProfileError, reason
from nplm_keyboard.system.reading import MEGABYTE, read_bytes
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.detection import LanguageCode
from nplm_keyboard.text.scrubbing import Scrubber
from nplm_keyboard.text.segmenting import has_unspaced

_MAX_EXPORT_BYTES = 1000 * MEGABYTE
_TABLES = ("sources", "words", "forgotten", "abbreviations", "checkpoints")


class Profile:
    def __init__(self, folder: Path | None, tell: Callable[[str], None]) -> None:
        """`tell` hears of trouble that was dealt with. With no folder, nothing can be stored."""
        self.database = Database(folder, tell)
        self.texts = Texts(self.database)
        self.words = Words(self.database)
        self.checkpoints = Checkpoints(self.database)
        self._settings = SettingsFile(folder) if folder else None

    def opening_language(self) -> LanguageCode:
        return LanguageCode(
            (self._settings.load() if self._settings else Settings()).opening_language
        )

    def has_chinese(self) -> bool:
        query = "SELECT text FROM sentences UNION ALL SELECT key FROM words"
        return self.database.read(lambda c: any(has_unspaced(text) for (text,) in c.execute(query)))

    def export(self, path: Path) -> None:
        """One file: a copy of the database, with the settings in a table of their own."""
        folder = self.database.folder
        if folder and folder.resolve() in path.resolve().parents:
            raise ProfileError(tr("Cannot export to {0}: it is inside the profile itself.", path))
        stored = self._settings.stored() if self._settings else {}
        rows = [(k, json.dumps(value)) for k, value in stored.items() if k not in LOCAL_SETTINGS]
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
            copy.deserialize(self.database.read(sqlite3.Connection.serialize))
            copy.execute("CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)")
            copy.executemany("INSERT INTO settings VALUES (?, ?)", rows)
            try:
                write_atomically(path, copy.serialize(), OWNER_ONLY)
            except OSError as error:
                raise ProfileError(tr("Cannot export to {0}: {1}.", path, reason(error))) from error

    def import_from(self, path: Path) -> None:
        """Add an exported profile to this one. A word forgotten in either stays forgotten."""
        with closing(sqlite3.connect(":memory:")) as other:
            # Everything is read first, so that a fault in that file is never blamed on this one.
            try:
                other.deserialize(read_bytes(path, _MAX_EXPORT_BYTES) or b"empty")
                if other.execute("PRAGMA user_version").fetchone()[0] > SCHEMA_VERSION:
                    raise ProfileError(tr("{0} comes from a newer version of NPLM Keyboard.", path))
                export = _Export(other)
            except (sqlite3.Error, ValueError, TypeError) as error:
                raise ProfileError(
                    tr("{0} is not an exported profile, or is damaged.", path)
                ) from error
        self.database.write(export.add_to, compact=True)
        if self._settings and export.settings:
            self._settings.change(**export.settings)

    def erase(self) -> None:
        """Everything learned or chosen, with the settings and any store that was set aside."""

        def work(connection: sqlite3.Connection) -> None:
            for table in _TABLES:
                connection.execute(f"DELETE FROM {table}")
            touch(connection, *Part)

        self.database.write(work, compact=True)
        settings = self._settings.path.parent.glob("settings.*") if self._settings else []
        try:
            for path in [*self.database.set_aside_files(), *settings]:
                path.unlink()
        except OSError as error:
            raise ProfileError(
                tr("Cannot erase {0}: {1}.", error.filename, reason(error))
            ) from error


class _Export:
    def __init__(self, other: sqlite3.Connection) -> None:
        if other.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            raise ValueError
        settings = other.execute("SELECT name, value FROM settings")
        self.settings = {k: json.loads(value) for k, value in settings if k not in LOCAL_SETTINGS}
        self._forgotten = other.execute("SELECT salt, hash FROM forgotten").fetchall()
        self._words = other.execute("SELECT key, added_spelling, hidden FROM words").fetchall()
        self._abbreviations = other.execute("SELECT key, expansion FROM abbreviations").fetchall()
        query = "SELECT text FROM sentences WHERE source = ? ORDER BY id"
        self._sources = [
            (name, [row[0] for row in other.execute(query, (number,))])
            for number, name in other.execute("SELECT id, name FROM sources").fetchall()
        ]
        query = "SELECT new_words, trained_words, network FROM checkpoint_data WHERE id = ?"
        self._checkpoints = [
            (info, TunedNetwork(json.loads(new), json.loads(trained), network))
            for info in list_checkpoints(other)
            for new, trained, network in other.execute(query, (info.id,))
            if info.active
        ]

    def add_to(self, connection: sqlite3.Connection) -> None:
        connection.executemany("REPLACE INTO forgotten VALUES (?, ?)", self._forgotten)
        connection.executemany("INSERT OR IGNORE INTO words VALUES (?, ?, ?)", self._words)
        query = "INSERT OR IGNORE INTO abbreviations VALUES (?, ?)"
        connection.executemany(query, self._abbreviations)
        forgotten = Forgotten(connection)
        blank = Scrubber(forgotten).without_forgotten if forgotten else str
        if forgotten:
            scrub_forgotten(connection)
        changed = False
        for name, sentences in self._sources:
            shown = name if name in (TYPED, GIVEN) else blank(name)
            kept = [*map(blank, sentences)]
            changed = changed or kept != sentences
            merge(connection, shown, kept, replace=False)
        # This profile's own checkpoints know its text, so they are never displaced.
        if not list_checkpoints(connection):
            last = connection.execute("SELECT max(id) FROM sentences").fetchone()[0] or 0
            for info, tuned in self._checkpoints:
                if not (forgotten and has_seen(tuned.trained_words, forgotten, changed)):
                    perplexities = info.perplexity_before, info.perplexity_after
                    insert_checkpoint(connection, info.base, tuned, last, perplexities)
        touch(connection, *Part)
